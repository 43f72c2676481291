"""The site of a person's own, or of their group, that their profile links to."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from extraction.document.lines import Line
from extraction.document.url_keys import place_of
from extraction.document.urls import web_url
from extraction.profiles.body import Body
from extraction.profiles.knowledge import SiteKnowledge
from extraction.text.normalising import width
from extraction.text.quoted import QuotedValue
from extraction.text.wordlists import folded

_SITE = r"(?:home ?page|web ?(?:site|page)|(?:site|page|portal|url)\b|webseite|site web|página|sitio web)"
_CJK_SITE = r"(?:主页|主頁|网站|網站|网页|網頁|网址|網址|ホームページ|홈페이지)"
# In order of preference. Each stands just before the link, or is its text.
_CUES = tuple(
    re.compile(cue, re.IGNORECASE)
    for cue in (
        rf"(?:个人|個人|我的|本人)(?:学术)?{_CJK_SITE}"
        rf"|\b(?:personal|my|his|her|faculty|academic|research) (?:\w+ )?{_SITE}",
        rf"^\W{{0,3}}(?:{_CJK_SITE}|home ?page|web ?(?:site|page)|web|url|www|webseite)\W{{0,3}}(?:$|http|www\.|[A-Z])",
        rf"(?:课题组|实验室|團隊|团队|研究组|研究室)的?{_CJK_SITE}|\b(?:lab(?:oratory)?|group|team)(?:['’]s)? {_SITE}",
        r"\b(?:i|he|she) (?:co-)?(?:direct|lead|head|run)s? the\b|\bmy (?:research )?(?:lab|group)\b|\bresearch group\b"
        r"|(?:详见|请见|请?访问|请参考|参见)\W?(?:$|http|www\.|\w{0,20}(?:实验室|课题组))",
    )
)
_NOT_THEIRS = re.compile(
    r"(?i)(?:学院|学校|大学|英文|中文|旧版|课程|教师个人主页 )|\b(?:department|school|course|alumni|project)\b"
)
_WRITTEN_URL = re.compile(r"(?:https?://|www\.)[\w.~/%?=&#:+-]+", re.ASCII)
_FILE = re.compile(r"(?i)\.(?:pdf|docx?|pptx?|jpe?g|png|zip)$")
_CUE_REACH = 40  # characters before a link
_LABEL_WIDTH = 40


def homepage_of(body: Body, site: SiteKnowledge) -> QuotedValue[str] | None:
    """Return the link that is most plainly their own site's, and else their group's."""
    lines, found = [*body.side, *body.lines], []
    for above, line in zip([None, *lines], lines, strict=False):
        for words, link in _links(line):
            if above and width(above.text) <= _LABEL_WIDTH and not above.is_link and _WRITTEN_URL.match(words):
                words = f"{above.text} {words}"
            rank = next((rank for rank, cue in enumerate(_CUES) if cue.search(words)), None)
            if rank is not None and not _NOT_THEIRS.search(_WRITTEN_URL.sub("", words)) and link not in site.links:
                url = web_url(f"http://{link}" if link.startswith("www.") else link, body.outline.base)
                found += [(rank, QuotedValue(url, words))] if url and _is_own_site(url, body.outline.url) else []
    return min(found, key=lambda each: each[0])[1] if found else None


def _links(line: Line) -> Iterator[tuple[str, str]]:
    """Yield each link or written URL, with its text and the words since the link before it."""
    anchors: dict[object, tuple[str, str]] = {}
    lead = ""
    for piece in line.pieces:
        if piece.anchor is None or not (href := piece.anchor.get("href", "")):
            lead += piece.text
        else:
            anchors[piece.anchor] = anchors.get(piece.anchor, (lead[-_CUE_REACH:], ""))[0] + piece.text, href
            lead = ""
    yield from ((" ".join(words.split()), href) for words, href in anchors.values())
    for written in () if anchors else _WRITTEN_URL.finditer(line.text):
        yield line.text[max(0, written.start() - _CUE_REACH) : written.end()], written[0].rstrip(".:")


def _is_own_site(url: str, profile: str) -> bool:
    """It is neither this page, a front page above it, nor their entry in a service such as an index of citations."""
    place, here = place_of(url), place_of(profile)
    is_above = place.holds(here) or (not place.folders and here.host.endswith(f".{place.host}"))
    is_service = any(f".{service}." in f".{place.host}" for service in folded("url-words", "services"))
    return not (is_above or is_service or _FILE.search(urlsplit(url).path))
