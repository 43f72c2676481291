"""A profile's pages as outlines, PDFs included, and the further pages that it may need."""

import html
import re
from collections.abc import Iterator
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

from extraction import limits
from extraction.document.elements import Element, text_of
from extraction.document.labels import Label, label_of
from extraction.document.outline import Outline, outline_of
from extraction.document.urls import web_url, without_fragment
from extraction.fields.text import plain
from extraction.fields.wordlists import pattern
from extraction.profiles.knowledge import SiteKnowledge
from extraction.records import Field, Page

_MOST_SUB_PAGES = 3
_PDF_PAGES = 6  # a CV says who someone is and what they work on well before that
_WRAPPED = re.compile(r"[^\n]{38}[^\n。.:：;；]$")  # a full line with no closing mark goes on in the next
_STARTS_ANEW = re.compile(r"[\[(（]?\d{1,4}[\])）.、]|[•·●▪-]|[^:：]{1,20}[:：]")
_NOT_PAGES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"Rar!")
_INDEX = re.compile(r"(?i)^(?:(?:index|main|default|home|list)(?:\.\w{2,5})?)?$")
_CONTACT = re.compile(r"(?i)contact|kontakt|联系方式|联系我(?!们)|聯絡|基本信息|个人信息")
_LONGEST_LINK_TEXT = 60


def outline_or_none(page: Page) -> Outline | None:
    """Return the outline of a page or a PDF, or None for a file with no text that we can read."""
    if page.body.startswith(_NOT_PAGES) or len(page.body) > limits.PAGE_BYTES:
        return None
    if b"%PDF-" not in page.body[:32]:
        return outline_of(page)
    paragraphs = "".join(f"<p>{html.escape(text)}</p>" for text in _pdf_paragraphs(page.body))
    return outline_of(Page(url=page.url, body=paragraphs.encode(errors="replace"))) if paragraphs else None


def sub_pages(outline: Outline, lacking: set[Field], site: SiteKnowledge) -> tuple[str, ...]:
    """The frames, tabs and PDFs of this profile that may hold what it lacks."""
    if not lacking:
        return ()
    links = [(url, anchor) for anchor in outline.root.iter("a") if (url := _target(anchor, "href", outline))]
    tabs = [url for url, anchor in links if _promises(anchor, lacking) and _is_within(url, outline.url)]
    papers = [url for url, anchor in links if _is_cv(url, anchor) and anchor.get("href") not in site.links]
    return tuple(dict.fromkeys([*embedded(outline), *tabs, *papers]))[:_MOST_SUB_PAGES]


def embedded(outline: Outline) -> tuple[str, ...]:
    """What the page shows as part of itself."""
    return tuple(dict.fromkeys(_embedded(outline)))[:_MOST_SUB_PAGES]


def is_part_of(url: str, profile: Outline) -> bool:
    return url in embedded(profile) or (_is_within(url, profile.url) and not _is_pdf(url))


def _embedded(outline: Outline) -> Iterator[str]:
    """An iframe from another host is a map, a video or a counter."""
    host = urlsplit(outline.url).hostname
    for element in outline.root.iter("frame", "iframe", "embed", "object", "div"):
        if element.tag == "div":
            names = [
                str(name) for name, value in element.items() if str(value).endswith(".pdf")
            ]  # a script's PDF viewer
        else:
            names = ["data" if element.tag == "object" else "src"]
        for url in filter(None, (_target(element, name, outline) for name in names)):
            if element.tag == "frame" or _is_pdf(url) or (element.tag == "iframe" and urlsplit(url).hostname == host):
                yield url


def _pdf_paragraphs(body: bytes) -> list[str]:
    from pypdf import PdfReader  # slow to import, and few profiles are PDFs

    try:
        text = "\n".join(page.extract_text() for page in PdfReader(BytesIO(body)).pages[:_PDF_PAGES])
    except Exception:  # a damaged file fails in more ways than pypdf has errors for
        return []
    paragraphs: list[list[str]] = []
    for row in filter(None, map(plain, text.splitlines())):
        if paragraphs and _WRAPPED.search(above := paragraphs[-1][-1]) and not _STARTS_ANEW.match(row):
            paragraphs[-1].append(f" {row}" if above[-1].isascii() else row)
        else:
            paragraphs.append([row])
    return ["".join(rows) for rows in paragraphs]


def _target(element: Element, attribute: str, outline: Outline) -> str | None:
    value = element.get(attribute)
    url = without_fragment(web_url(value, outline.base) or "") if value and not value.startswith("#") else None
    return url if url and url != without_fragment(outline.url) else None


def _promises(anchor: Element, lacking: set[Field]) -> bool:
    text = text_of(anchor)[:_LONGEST_LINK_TEXT]
    if Field.RESEARCH in lacking and label_of(text) in (Label.RESEARCH, Label.RESEARCH_BROAD, Label.BIOGRAPHY):
        return True
    return Field.EMAIL in lacking and bool(_CONTACT.match(text))


def _is_within(url: str, profile: str) -> bool:
    """Whether the address lies under the profile's own, as the department's "Research" page does not."""
    inner, outer = urlsplit(url), urlsplit(profile)
    if inner.netloc != outer.netloc:
        return False
    if outer.query:
        return max(parse_qsl(outer.query), key=_identifying, default=None) in parse_qsl(inner.query)
    folder, _, file = outer.path.rpartition("/")
    own = folder if _INDEX.match(file) else f"{folder}/{re.sub(r'[.][a-z]{3,5}$', '', file)}"
    return bool(re.match(rf"{re.escape(own)}(?:[/_.-]|$)", inner.path))


def _identifying(parameter: tuple[str, str]) -> tuple[bool, int]:
    return parameter[0].lower().endswith(("id", "name", "user")), len(parameter[1])


def _is_pdf(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(".pdf")


def _is_cv(url: str, anchor: Element) -> bool:
    text = text_of(anchor)[:_LONGEST_LINK_TEXT]
    return (_is_pdf(url) or text.lower().endswith(".pdf")) and bool(pattern("page", "cv").search(text))
