"""Emails that a site's software encodes, put back into the tree as the mail links that its script would make."""

import base64
import codecs
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from lxml import etree

from extraction.document.elements import Element
from extraction.text.email_spellings import whole_email
from extraction.text.normalising import squeeze

# A look at the source spares most pages the search of their tree.
_MAY_BE_ENCODED = re.compile(
    r"data-(?:md5|enc|e?-?mail|domain|host|href=.bWFp)|[cC]rypt[MX]|joomla-hidden|cloak|eeb-|wpml-rtl|oe_textdirection"
)
_CANDIDATES = etree.XPath(
    "//*[@*[starts-with(name(), 'data-')]] | //a[contains(@href, 'rypt') or contains(@onclick, 'rypt')]"
    " | //joomla-hidden-mail | //span[contains(@class, '-rtl') or contains(@class, 'oe_textdirection')]"
)
_INLINE = ("a", "span", "button", "joomla-hidden-mail")
_LONGEST_CODE = 400
_EMAIL_ATTRIBUTE = re.compile(r"data-(?:md5|enc.*|e?-?mail.*|href)")
_LOCAL_ATTRIBUTES = ("data-user", "data-username", "data-local", "data-name", "data-mailbox")
_CALL = re.compile(r"(?i)(UnCryptMailto|DeCryptX)\(\s?['\"]([^'\"]{1,400})['\"]")
_TYPO3_RANGES = (range(0x2B, 0x3B), range(0x40, 0x5B), range(0x61, 0x7B))  # each is rotated within itself
_TYPO3_SHIFTS = range(-10, 11)
_BACKWARDS_CLASS = re.compile("(?:eeb|wpml)-rtl|oe_textdirection")
_DECOY_CLASS = re.compile("nodis|displaynone")
_STAND_IN = re.compile(r"(?i)protected|spambots|javascript")
_JOOMLA_STEP = re.compile(r"\baddy(\w{1,40}) ?= ?((?:addy\1|'[^'\n]{0,400}'| ?\+ ?){1,40});")
_LITERAL = re.compile("'([^']*)'")
_ENCODER_TARGET = re.compile(r"""getElementById\(["'](eeb-[\w-]{1,40})["']\)""")
_ENCODER_TABLE = re.compile(r'ml ?= ?"([^"]{1,200})", ?mi ?= ?"((?:[^"\\]|\\.){1,4000})"')
_ENCODER_ESCAPED = re.compile(r"""decodeURIComponent\(["']((?:%[0-9a-fA-F]{2}){6,2000})["']\)""")
_WRITTEN_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w.-]{4,200}", re.ASCII)


def decode_emails(root: Element, source: str) -> None:
    """Rewrite the tree of this `source`. Only a code that gives exactly one whole email is believed."""
    if not _MAY_BE_ENCODED.search(source):
        return
    candidates: list[Element] = _CANDIDATES(root)  # type: ignore[assignment]
    for element in candidates:
        if element.tag in _INLINE and (email := next(filter(None, map(whole_email, _decodings(element))), None)):
            _make_link(element, email)
    written = dict(pair for script in root.iter("script") for pair in _written_by(script.text or ""))
    for element in root.iter("span") if written else ():
        if email := whole_email(written.get(element.get("id", ""), "")):
            _make_link(element, email)


def _decodings(element: Element) -> Iterator[str]:
    """Yield what the element may stand for. Wrong ways of decoding it give no email."""
    if element.tag == "joomla-hidden-mail":
        yield f"{_from_base64(element.get('first', ''))}@{_from_base64(element.get('last', ''))}"
    elif _BACKWARDS_CLASS.search(element.get("class", "")):
        yield _without_decoys(element)[::-1]
    if call := _CALL.search(unquote(f"{element.get('href', '')} {element.get('onclick', '')}")):
        yield _from_cryptx(call[2]) if call[1].lower() == "decryptx" else _from_typo3(call[2])
    for name, value in element.items():
        if _EMAIL_ATTRIBUTE.fullmatch(str(name)) and len(value) <= _LONGEST_CODE:
            yield from _from_attribute(str(name), str(value))
    if domain := element.get("data-domain") or element.get("data-host"):
        local = next(filter(None, map(element.get, _LOCAL_ATTRIBUTES)), "")
        yield ".".join(filter(None, [f"{local}@{domain}", element.get("data-tld")]))


def _without_decoys(element: Element) -> str:
    parts = [element.text]
    for child in element:
        parts += [None if _DECOY_CLASS.search(child.get("class", "")) else child.text, child.tail]
    return "".join(filter(None, parts))


def _from_attribute(name: str, value: str) -> Iterator[str]:
    if name == "data-mailto-token":
        yield _from_typo3(value)
    elif name == "data-enc-email":  # never tried on other attributes, since .cn and .pa are each other's ROT13
        yield codecs.decode(value, "rot13")
    elif name == "data-mail-to":
        yield codecs.decode(value, "rot13").replace("/at/", "@").replace("/dot/", ".")
    else:
        yield _from_base64(value)


def _from_base64(code: str) -> str:
    with suppress(ValueError):
        return base64.b64decode(code + "==", validate=False).decode()
    return ""


def _from_typo3(code: str) -> str:
    """Return the code under the shift that makes it begin with `mailto:`."""
    plain_shift = "".join(chr(max(ord(character) - 1, 0)) for character in code)
    tries = ["".join(_rotated(character, shift) for character in code) for shift in _TYPO3_SHIFTS]
    return next((text for text in [*tries, plain_shift] if text.startswith("mailto:")), "")


def _rotated(character: str, shift: int) -> str:
    codes = next((codes for codes in _TYPO3_RANGES if ord(character) in codes), None)
    return chr(codes[(ord(character) - codes.start + shift) % len(codes)]) if codes else character


def _from_cryptx(code: str) -> str:
    """Return the text of a code in which each character comes after the digit that was added to it."""
    with suppress(ValueError):
        return "".join(chr(ord(shifted) - int(shift)) for shift, shifted in zip(code[::2], code[1::2], strict=True))
    return ""


def _written_by(script: str) -> Iterator[tuple[str, str]]:
    """Yield the id of each element that the script fills, by Joomla or by Email Encoder, with the email."""
    cloaked: dict[str, str] = {}
    for number, terms in _JOOMLA_STEP.findall(script) if "cloak" in script else ():
        so_far = cloaked.get(f"cloak{number}", "") if terms.startswith("addy") else ""
        cloaked[f"cloak{number}"] = so_far + html.unescape("".join(_LITERAL.findall(terms)))
    yield from cloaked.items()
    if target := _ENCODER_TARGET.search(script):
        if table := _ENCODER_TABLE.search(script):
            places = (ord(character) - ord("0") for character in re.sub(r"\\(.)", r"\1", table[2]))
            escaped = "".join(table[1][place : place + 1] for place in places)
        else:
            escaped = "".join(_ENCODER_ESCAPED.findall(script))
        emails = set(_WRITTEN_EMAIL.findall(html.unescape(unquote(escaped)).strip("'")))
        yield target[1], emails.pop() if len(emails) == 1 else ""


def _make_link(element: Element, email: str) -> None:
    """Turn the element into a mail link. Its text stays, unless that is just this email in disguise."""
    etree.strip_elements(element, "script", with_tail=False)
    shown = "".join(map(str, element.itertext()))
    element.tag = "a"
    element.set("href", f"mailto:{email}")
    letters = squeeze(shown)
    if not letters or _STAND_IN.search(shown) or _spells(letters, email) or _spells(letters[::-1], email):
        del element[:]
        element.text = email


def _spells(letters: str, email: str) -> bool:
    """Return whether the email's letters all come among these, in their order."""
    rest = iter(letters)
    return all(letter in rest for letter in squeeze(email))
