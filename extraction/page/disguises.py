"""Elements that stand for the text of an address."""

from lxml import etree


def disguised_text(element: etree._Element) -> str | None:
    """The text that a reader sees in place of this element, or None where it is an ordinary one."""
    if cipher := element.get("data-cfemail"):
        return _cloudflare(cipher)
    if element.tag == "img" and "@" in (alt := element.get("alt", "")):
        return alt
    return None


def _cloudflare(cipher: str) -> str | None:
    try:
        key, *rest = bytes.fromhex(cipher)
    except ValueError:
        return None
    return bytes(byte ^ key for byte in rest).decode(errors="replace")
