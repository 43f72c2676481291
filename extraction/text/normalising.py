"""Plain text: what a reader would see, and the forms in which texts are compared."""

import re
import unicodedata

HAN = "\u3400-\u9fff"
# With kana, Hangul, and the rare and privately encoded characters that names have.
CJK = f"{HAN}\u3005\u3041-\u30fa\u30fc\uac00-\ud7af\ue000-\uf8ff\uf900-\ufaff\U00020000-\U000323af"
LETTER = "a-zA-Z\u00c0-\u024f\u0370-\u052f\u1e00-\u1eff"  # of the scripts that put spaces between words
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff"  # and the scripts whose vowels `\w` misses
CJK_CHARACTER = re.compile(f"[{CJK}]")
LETTER_CHARACTER = re.compile(f"[{LETTER}]")
HAN_CHARACTER = re.compile(f"[{HAN}]")
NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ＠．＿]")
_UNACCENTED = re.compile(f"[ -~、。{HAN}]*")


def visible(text: str) -> str:
    """Return the text without invisible characters, with composed accents and plain-width letters and digits."""
    if text.isascii() and text.isprintable():
        return text
    composed = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return _FULL_WIDTH.sub(lambda match: chr(ord(match[0]) - 0xFEE0), composed)


def plain(text: str) -> str:
    """Return the visible text with single spaces."""
    return " ".join(visible(text).split())


def fold(text: str) -> str:
    """Return the text in lower case, without accents or differences of width."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text)
    if _UNACCENTED.fullmatch(parts):
        return parts.lower()
    bare = "".join(c for c in parts if not unicodedata.combining(c))
    return unicodedata.normalize("NFC", bare).casefold()


def squeeze(text: str) -> str:
    """Return only the folded letters and digits, for testing whether one text is inside another."""
    return NOT_ALPHANUMERIC.sub("", fold(text))


def starts_cjk(text: str) -> bool:
    return CJK_CHARACTER.match(text) is not None


def has_cjk(text: str) -> bool:
    return CJK_CHARACTER.search(text) is not None


def width(text: str) -> int:
    """Return a length that means the same in every script: a Chinese character says as much as three letters."""
    return len(text.encode(errors="replace"))
