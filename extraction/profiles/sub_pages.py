"""A profile's pages as outlines, PDFs included, and the further pages that it may need."""

import html
import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from urllib.parse import parse_qsl, unquote, urlsplit

from extraction import limits
from extraction.document.elements import Element, text_of
from extraction.document.labels import Label, label_of, split_at_labels
from extraction.document.outline import Outline, outline_of
from extraction.document.urls import web_url, without_fragment
from extraction.profiles.body import Body
from extraction.profiles.knowledge import SiteKnowledge
from extraction.records import Empty, Field, Page
from extraction.text.names import find_name
from extraction.text.normalising import plain
from extraction.text.wordlists import pattern

SOUGHT_FIELDS = frozenset({Field.EMAIL, Field.RESEARCH})  # only these are worth a further page
_MOST_SUB_PAGES = 3
_PDF_PAGES = 6  # a CV says who someone is and what they work on well before that
_LONGEST_DESCRIPTION = 2000
_SHORTEST_CUT = 95  # characters; site software cuts a description at 100 or more, even within an email
_WRAPPED = re.compile(r"[^\n]{38}[^\n。.:：;；]$")  # a full line with no closing mark goes on in the next
_STARTS_ANEW = re.compile(r"[\[(（]?\d{1,4}[\])）.、]|[•·●▪-]|[^:：]{1,20}[:：]")
_NOT_PAGES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"Rar!")
_INDEX = re.compile(r"(?i)^(?:(?:index|main|default|home|list)(?:\.\w{2,5})?)?$")
_CONTACT = re.compile(r"(?i)contact|kontakt|联系方式|联系我(?!们)|聯絡|基本信息|个人信息")
_MORE = re.compile(
    r"(?i)\W{0,3}(?:(?:查看|点击|了解)?(?:更多|详细|详情)(?:信息|介绍|内容)?"
    r"|(?:read |see |view |learn )?more|full profile)\W{0,4}"
)
_OFFICE_FILE = re.compile(r"(?i)\.(?:docx?|rtf|wps)$")
_VIEWER_PARAMETERS = ("file", "url", "src")
_LONGEST_LINK_TEXT = 60


def outline_or_none(page: Page) -> Outline | None:
    """Return the outline of a page or a PDF, or None for a file with no text that we can read."""
    if page.body.startswith(_NOT_PAGES) or len(page.body) > limits.PAGE_BYTES:
        return None
    if b"%PDF-" not in page.body[:32]:
        return outline_of(page)
    return _outline_of_text(page.url, _pdf_paragraphs(page.body))


def description_of(outline: Outline, name: str) -> Outline | None:
    """Return the page's meta description as a page of its own, if it is about the person and has labelled fields."""
    metas = (meta for meta in outline.root.iter("meta") if meta.get("name", "").lower() == "description")
    text = plain(next((meta.get("content", "") for meta in metas), ""))[:_LONGEST_DESCRIPTION]
    fields = split_at_labels(text)
    if len(fields) < 2 or not find_name(name, fields[0]):
        return None
    is_cut = len(text) >= _SHORTEST_CUT or text.endswith(("…", "..."))
    return _outline_of_text(outline.url, fields[:-1] if is_cut else fields)


def _outline_of_text(url: str, paragraphs: Sequence[str]) -> Outline | None:
    body = "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs).encode(errors="replace")
    return outline_of(Page(url=url, body=body)) if body else None


def sub_pages(outline: Outline, lacking: frozenset[Field], site: SiteKnowledge) -> tuple[str, ...]:
    """Return the frames, tabs and PDFs of this profile that may hold what it lacks."""
    if not lacking:
        return ()
    links = [(url, anchor) for anchor in outline.root.iter("a") if (url := _target(anchor, "href", outline))]
    own = [(url, anchor) for url, anchor in links if _is_within(url, outline.url)]
    tabs = [url for url, anchor in own if _promises(text_of(anchor), lacking)]
    tabs += [url for url, anchor in own if _is_more(anchor, outline)]
    tabs = tabs or [url for url, anchor in own if _promises(text_of(anchor), SOUGHT_FIELDS)][:1]
    cvs = [url for url, anchor in links if _is_cv(url, anchor) and anchor.get("href") not in site.links]
    return tuple(dict.fromkeys([*embedded(outline), *tabs, *cvs]))[:_MOST_SUB_PAGES]


def embedded(outline: Outline) -> tuple[str, ...]:
    """Return the URLs of the frames and files that the page shows as part of itself."""
    return tuple(dict.fromkeys(_embedded(outline)))[:_MOST_SUB_PAGES]


def why_unread(body: Body, wanted: Sequence[str], read: Sequence[Outline]) -> Empty | None:
    """Return the kind of thing that may hold more of the profile and was not read, if there is any."""
    unread = set(wanted).difference(outline.url for outline in read) if len(read) < len(wanted) else set()
    if unread:
        return Empty.FILE_NOT_READ if all(map(_is_pdf, unread)) else Empty.SUB_PAGE_NOT_READ
    anchors = {piece.anchor for line in body.lines for piece in line.pieces if piece.anchor is not None}
    files = (anchor for anchor in anchors if _OFFICE_FILE.search(anchor.get("href", "")))
    return Empty.FILE_NOT_READ if any(pattern("page", "cv").search(text_of(anchor)) for anchor in files) else None


def is_part_of(url: str, profile: Outline) -> bool:
    return url in embedded(profile) or (_is_within(url, profile.url) and not _is_pdf(url))


def _embedded(outline: Outline) -> Iterator[str]:
    """Yield the embedded URLs. Skip an iframe from another host: it is a map, a video or a counter."""
    host = urlsplit(outline.url).hostname
    for element in outline.root.iter("frame", "iframe", "embed", "object", "div"):
        if element.tag == "div":
            # A script's PDF viewer names its file in an attribute of its own.
            names = [str(name) for name, value in element.items() if str(value).endswith(".pdf")]
        else:
            names = ["data" if element.tag == "object" else "src"]
        for url in map(_out_of_viewer, filter(None, (_target(element, name, outline) for name in names))):
            if element.tag == "frame" or _is_pdf(url) or (element.tag == "iframe" and urlsplit(url).hostname == host):
                yield url


def _out_of_viewer(url: str) -> str:
    """Return the PDF that a viewer's URL names, as in `viewer.html?file=/cv.pdf`, or else the URL itself."""
    values = (value for name, value in parse_qsl(urlsplit(url).query) if name in _VIEWER_PARAMETERS)
    named = (web_url(value if "/" in value else unquote(value), url) for value in values)  # it may be encoded twice
    return next((file for file in named if file and _is_pdf(file)), url)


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


def _promises(text: str, lacking: frozenset[Field]) -> bool:
    text = text[:_LONGEST_LINK_TEXT]
    if Field.RESEARCH in lacking and label_of(text) in (Label.RESEARCH, Label.RESEARCH_BROAD, Label.BIOGRAPHY):
        return True
    return Field.EMAIL in lacking and bool(_CONTACT.match(text))


def _is_more(anchor: Element, outline: Outline) -> bool:
    """Return whether the link says "More", and not of papers, prizes or the like."""
    text, span = text_of(anchor), outline.span(anchor)
    if not (span and _MORE.fullmatch(text)):
        return False
    above = (line.text.replace(text, "").strip() for line in outline.lines[max(0, span.start - 1) : span.start + 1])
    heading = next(filter(None, reversed(list(above))), "")
    return label_of(heading) not in (Label.PAPERS, Label.SECTION) or bool(_CONTACT.match(heading))


def _is_within(url: str, profile: str) -> bool:
    """Return whether the URL lies under the profile's own URL."""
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
