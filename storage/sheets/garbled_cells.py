"""Finding cells that a spreadsheet has garbled: characters lost in GBK or cp1252, and error values."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from difflib import SequenceMatcher
from itertools import product

from extraction.document.office import is_office_file
from extraction.text.normalising import fold, plain

_ENCODINGS = ("utf-8", "gbk", "gb18030", "big5", "cp932", "cp949", "cp1252", "cp1250", "cp1251", "mac_roman")
_MARKS = "?\ufffd"
_ERROR = re.compile(r"#(?:N/[ADB]|NV|Н/Д|GETTING_DATA|#{2,}|[¡¿]?[^\W\da-z]{2,12}(?:/0)?[!?])|Err:\d{3}|错误[:：]\d{3}")
_LOST_LETTERS = re.compile(r"\?\?|(?<=[^\W\d_])\?(?=[^\W\d_])")


def is_unicode(body: bytes) -> bool:
    """Return whether the file is surely in a format that can hold any character. Plain ASCII doesn't prove it."""
    if is_office_file(body) or body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return True
    return not body.isascii() and "\ufffd" not in body.decode(errors="replace")


def is_garbled(text: str, before: str, in_unicode: bool) -> bool:
    """Return whether a changed cell has lost characters.

    >>> is_garbled("Dvo?ák, Jr.", "Dvořák", True), is_garbled("Write again?", "再写一封", True)
    (True, False)
    """
    text, before = plain(text), plain(before)
    if text.count("\ufffd") > before.count("\ufffd"):
        return True
    if not before.isascii() and (_has_marks_for_letters(text, before) or _is_recoded(text, before)):
        return True
    if in_unicode:
        return False
    has_lost_accents = not before.isascii() and text.lower() != before.lower() and fold(text) == fold(before)
    return has_lost_accents or ("://" not in text and _lost(text) > _lost(before))


def _lost(text: str) -> int:
    return len(_LOST_LETTERS.findall(text))


def _has_marks_for_letters(text: str, before: str) -> bool:
    if text.count("?") <= before.count("?"):
        return False
    changes = SequenceMatcher(None, before, text, autojunk=False).get_opcodes()
    replaced = ((before[a:b], text[c:d]) for kind, a, b, c, d in changes if kind == "replace")
    return any(
        not old.isascii() and "?" in new and (not new.strip(_MARKS) or _LOST_LETTERS.search(new))
        for old, new in replaced
    )


def _is_recoded(text: str, before: str) -> bool:
    """Return whether the text is the old one, saved in one encoding and read in the same or another."""
    pairs = product(_ENCODINGS, repeat=2)
    return any(plain(before.encode(saved, "replace").decode(read, "replace")) == text for saved, read in pairs)


def is_error(text: str) -> bool:
    """Return whether a cell holds a spreadsheet's error value, in one of its languages.

    >>> [is_error(text) for text in ("#N/A", "#REF!", "#DIV/0!", "#¡VALOR!", "Err:502", "####", "#1", "#TODO")]
    [True, True, True, True, True, True, False, False]
    """
    return bool(_ERROR.fullmatch(text))
