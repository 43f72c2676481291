"""Elements that stand for the text of an email."""

import re
from urllib.parse import unquote

from extraction.document.elements import Element, is_only_child

CLOUDFLARE_PATH = "/cdn-cgi/l/email-protection"
_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}", re.ASCII)
# The local part stands alone or after a label: in "Ann Lee <icon> example.edu" the icon is no @.
_LOCAL_PART_ENDS = re.compile(
    r"(?:^|[:：;,]|[^\x00-\x7f]|(?i:mail))\s?(?:[a-z][\w.-]{0,63}|\d{5,11}\w{0,20})\s?$", re.A
)
_DOMAIN_STARTS = re.compile(r"\s?(?!www\.)[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,5}\.[a-z]{2,6}(?![\w/@-]|\.\w)", re.A)
_REACH = 80  # characters on each side of an element that can belong to the same email
_HIDING_CLASSES = frozenset(["hidden", "hide", "d-none", "displaynone", "oe_displaynone", "nospam"])
_WRAPPERS = frozenset(["span", "font", "b", "strong", "em", "i", "u", "a"])


def disguised_text(element: Element) -> str | None:
    """Return the text that a reader sees in place of this element, or None where it is an ordinary one."""
    if cipher := element.get("data-cfemail"):
        return _cloudflare(cipher)
    tag = element.tag
    if tag == "img" or (tag == "i" and not element.text and not len(element)):
        return _pictured(element)
    if tag == "a":
        return _icon_link(element)
    if tag == "span" and not len(element) and element.keys():
        return _styled(element, element.get("style", "").replace(" ", ""))
    return None


def link_target(anchor: Element) -> str | None:
    """Return what a link would put in the "To" field of an email."""
    href = anchor.get("href", "").strip()
    if f"{CLOUDFLARE_PATH}#" in href:
        return _cloudflare(href.partition("#")[2])
    if href[:7].lower() == "mailto:":
        return unquote(href[7:].partition("?")[0])
    return href if "@" in href and _EMAIL.fullmatch(href) else None


def _cloudflare(cipher: str) -> str | None:
    try:
        key, *rest = bytes.fromhex(cipher)
    except ValueError:
        return None
    return bytes(byte ^ key for byte in rest).decode(errors="replace")


def _pictured(picture: Element) -> str | None:
    alt = picture.get("alt", "").strip()
    if alt.lower().strip("[]()") in ("@", "at"):
        return "@"
    if found := _EMAIL.search(alt[: 4 * _REACH]):
        return f" {found[0]} "
    between = _DOMAIN_STARTS.match(_after(picture)) and _LOCAL_PART_ENDS.search(_before(picture))
    return "@" if between else None


def _icon_link(anchor: Element) -> str | None:
    """Return the email of a mail link that has only an icon, and so no text to make a line of.

    A link with nothing in it at all is an editor's left-over, unless a script just before it writes the same email.
    """
    target = link_target(anchor)
    if not target or any(text.strip() for text in anchor.itertext()):
        return None
    has_icon = any(anchor.get(name) for name in ("class", "aria-label")) or any(
        child.tag in ("img", "svg", "i") or child.get("class") for child in anchor.iterdescendants()
    )
    before = anchor.getprevious()
    follows_script = before is not None and before.tag == "script" and target.partition("@")[0] in (before.text or "")
    return f" {target} " if has_icon or follows_script else None


def _styled(span: Element, style: str) -> str | None:
    """Return an email that is written backwards the right way round, or "" for a hidden decoy within one."""
    text = span.text or ""
    if "bidi-override" in style and "rtl" in style and "@" in text:
        return text[::-1]
    if ("display:none" in style or _is_hidden(span)) and "@" not in text:
        word = _before(span).rpartition(" ")[2] + _after(span).partition(" ")[0]
        return "" if "@" in word else None
    return None


def _is_hidden(span: Element) -> bool:
    return span.get("hidden") is not None or not _HIDING_CLASSES.isdisjoint(span.get("class", "").split())


def _before(element: Element) -> str:
    element = _with_inline_wrapper(element)
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        text = previous.tail or (previous.text if previous.tag in _WRAPPERS else "")
    else:
        text = None if parent is None else parent.text
    return " ".join((text or "").split())[-_REACH:]


def _after(element: Element) -> str:
    element = _with_inline_wrapper(element)
    following = element.getnext()
    text = element.tail or (following.text if following is not None and following.tag in _WRAPPERS else "")
    return (text or "").lstrip()[:_REACH]


def _with_inline_wrapper(element: Element) -> Element:
    """Return the element with the inline tag that holds nothing else."""
    parent = element.getparent()
    if parent is None or parent.tag not in _WRAPPERS or parent.text or element.tail:
        return element
    return parent if is_only_child(element) else element
