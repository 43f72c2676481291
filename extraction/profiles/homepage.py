"""The site of a person's own, or of their group, that their profile links to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from extraction.document.elements import Element, and_ancestors, text_of
from extraction.document.lines import Line
from extraction.document.url_keys import place_of
from extraction.document.urls import web_url
from extraction.profiles.body import Body
from extraction.profiles.knowledge import SiteKnowledge
from extraction.profiles.sections import About, section_at
from extraction.text.likeness import forms_of
from extraction.text.normalising import width
from extraction.text.quoted import QuotedValue
from extraction.text.wordlists import folded


class Rank(IntEnum):
    """What shows that a link is their site. The plainest comes first."""

    CALLED_PERSONAL = auto()
    CALLED_A_SITE = auto()
    HAS_THEIR_NAME = auto()  # in its address
    CALLED_THE_GROUPS = auto()
    AMONG_CONTACTS = auto()  # an address with no words, near their name
    THEIR_GROUP = auto()


_SITE = (
    r"(?:home[ -]?page|web[ -]?(?:site|page)|(?:site|page|portal|url)\b|web(?:seite|sida|side)|site web|página(?: web)?"
    r"|sitio web|sito(?: web)?|pagina(?: web)?|strona(?: www)?|сайт)"
)
_CJK_SITE = r"(?:主页|主頁|网站|網站|网页|網頁|网址|網址|ホームページ|ウェブサイト|サイト|홈페이지)"
_GROUP = r"(?:课题组|实验室|實驗室|團隊|团队|研究组|研究室|연구실)"
# Each stands just before the link, or is its text.
_CUES = {
    rank: re.compile(cue, re.IGNORECASE)
    for rank, cue in {
        Rank.CALLED_PERSONAL: rf"(?:个人|個人|我的|本人|개인 ?)(?:学术|英文|中文)?{_CJK_SITE}"
        rf"|(?:学术|教师){_CJK_SITE} ?[:：]"
        rf"|\b(?:personal|my|his|her|faculty|academic|research|professional|persönliche|private) (?:\w+ )?{_SITE}"
        rf"|{_SITE} (?:perso(?:nn?(?:al|el)\w*)?|pessoal)\b|личн\w+ (?:сайт|страница)",
        Rank.CALLED_A_SITE: rf"(?:^[^\w,]{{0,3}}|(?<=[\d,;|，；]) ?(?=\w+ ?[:：]))(?:(?:visit|view|external|go to) )?"
        rf"(?:{_CJK_SITE}|{_SITE}|web|www(?!\.))"
        r"(?:s|地址|链接| ?(?:link|url|address))?\b\W{0,4}(?:$|http|www\.|[\w-]+\.\w|(?<=[:：])|(?<=: ))"
        rf"|['’]s {_SITE}",
        Rank.CALLED_THE_GROUPS: rf"{_GROUP}的? ?(?:{_CJK_SITE}|链接)"
        rf"|\b(?:lab(?:oratory)?|group|team)(?:['’]s)? {_SITE}"
        r"|\b(?:website|homepage) of (?:my|our|his|her|the) (?:lab|group)",
        Rank.THEIR_GROUP: r"\b(?:(?:co-)?(?:direct|lead|head|run|found)(?:s|ed)?|(?:director|head|leader|PI) of) the\b"
        r".{0,80}\b(?:\w*lab|laboratory|group)\b|\b(?:my|our|his|her) (?:research )?(?:lab|group)\b"
        r"(?:\W{0,3}(?:http|www)\S+|[^.]{0,40}\b(?:lab|group|here))?\W*$|\bresearch group\b"
        rf"|(?:详见|请见|请?访问|请参考|参见)\W?(?:$|http|www\.|\w{{0,20}}{_GROUP})",
    }.items()
}
_GROUP_NAME = re.compile(rf"(?:\b(?:\w*[Ll]ab|Laboratory|Group)(?: \(\w+\))?|\w{_GROUP})$")
_NOT_THEIRS = re.compile(
    r"(?i)(?:学院|学校|大学|系|旧版|课程|项目)(?:官方|的)?(?:主页|网站|网页|网址|首页)|^(?:英文|中文)|教师个人主页(?![:：])|重点实验室$"
    r"|\b(?:department|school|university|college|course|alumni|project|conference|workshop|book|paper)(?:['’]s)? "
    rf"{_SITE}|\bkey lab"
)
_WRITTEN_URL = re.compile(
    r"(?:https?://|www\.)[\w.~/%?=&#:+-]+|(?<![@\w.-])(?:[a-z\d-]+\.)+(?:io|com|org|net|me|info|edu|cn)\b(?![@.])[\w.~/-]*",
    re.ASCII,
)
_MAY_BE_WRITTEN = re.compile(r"http|www\.|\.(?:io|com|org|net|me|info|edu|cn)\b").search
_NO_PAGE = re.compile(r"(?i)\.(?:pdf|docx?|pptx?|jpe?g|png|zip)$|log[io]n|logout|sign[io]n")
_PORTAL = re.compile(r"(?:faculty|teachers?|homepage|person|people|staff|jszy|sites)\.")
_ICON = re.compile(r"(?i)\b(?:globe|web|website|homepage)\b")
_CUE_REACH = 40  # characters before a link
_LABEL_WIDTH = 40
_CONTACT_LINES = 16  # below the name
_MOST_LINKS = 400
_MOST_REPEATS = 2
_SHORTEST_NAME = 5  # letters; a shorter form of a name is in too many addresses


class _Link(NamedTuple):
    """`lead` is the words since the link before it, or the label on the line above."""

    href: str
    text: str
    lead: str
    place: int

    @property
    def words(self) -> str:
        return " ".join(f"{self.lead}{self.text}".split())


def homepage_of(body: Body, name: str, site: SiteKnowledge, cited: set[int]) -> QuotedValue[str] | None:
    """Return the link that is most plainly their own site's, or else their group's."""
    lines, found = [*body.side, *body.lines], []
    links = [*islice(_links(lines, cited), _MOST_LINKS), *_icons(body)]
    texts = Counter(link.text for link in links)
    for link in links:
        is_near = abs(link.place - len(body.side)) <= _CONTACT_LINES
        href = f"http://{link.href}" if _WRITTEN_URL.fullmatch(link.href) and "://" not in link.href else link.href
        is_one_of_many = texts[link.text] > _MOST_REPEATS and not is_near  # as when each project has a "Website"
        if is_one_of_many or link.href in site.links or not (rank := _rank(link, name, is_near)):
            continue
        url = web_url(href, body.outline.base)
        if url and _is_own_site(url, body.outline.url, rank):
            quote = link.words or url
            is_others = section_at(lines, link.place) is About.OTHER_PEOPLE and not re.search(
                "我|本人|(?i:\\bmy )", quote
            )
            found += [] if is_others else [((rank, len(link.lead) > _LABEL_WIDTH / 2), QuotedValue(url, quote))]
    return min(found, key=lambda each: each[0])[1] if found else None


def _rank(link: _Link, name: str, is_near: bool) -> Rank | None:
    words, is_contact = link.words, is_near and not link.lead
    if _NOT_THEIRS.search(_WRITTEN_URL.sub("", words)):
        return None
    said = (words, link.text.strip()) if is_near or not link.lead else (words,)  # further down it may be a project's
    cued = next((rank for rank, cue in _CUES.items() if any(map(cue.search, said))), None)
    if cued and cued < Rank.HAS_THEIR_NAME:
        return cued
    is_written = bool(_WRITTEN_URL.fullmatch(link.text.strip()))
    if (is_written or link.href.startswith("http")) and _is_named_after(link.href, name):
        return Rank.HAS_THEIR_NAME
    if is_contact and is_written:
        return min(cued or Rank.AMONG_CONTACTS, Rank.AMONG_CONTACTS)
    return cued or (Rank.THEIR_GROUP if is_contact and _GROUP_NAME.search(link.text.strip()) else None)


def _is_named_after(href: str, name: str) -> bool:
    """Return whether the host begins with their name, or a user's folder is named so: `annlee.github.io`, `/~alee`."""
    own = re.match(
        r"(?:https?://)?(?:www\.)?(?:[^/]+/(?:~|%7E|view/|site/)([\w.-]+)|([\w-]+)\.[^/]+)/?(?:home|index\.\w+)?$", href
    )
    letters = re.sub("[^a-z]", "", (own[1] or own[2]).lower()) if own else ""
    return len(letters) >= _SHORTEST_NAME and letters in forms_of(name)[0]


def _links(lines: Sequence[Line], cited: set[int]) -> Iterator[_Link]:
    """Yield each link and each address that is only written."""
    for place, line in enumerate(lines):
        if line.number in cited or not (links := list(_in_line(line, place))):
            continue
        above = lines[place - 1] if place else line
        is_label = not above.is_link and width(above.text) <= _LABEL_WIDTH and not _MAY_BE_WRITTEN(above.text)
        if is_label and not links[0].lead and any(cue.search(above.text) for cue in _CUES.values()):
            links[0] = links[0]._replace(lead=f"{above.text.rstrip(':：')}: ")
        yield from links


def _in_line(line: Line, place: int) -> Iterator[_Link]:
    anchors: dict[Element, _Link] = {}
    lead = ""
    for piece in line.pieces:
        if piece.anchor is None or not (href := piece.anchor.get("href", "").strip()):
            lead += piece.text
        else:
            link = anchors.get(piece.anchor) or _Link(href, "", lead[-_CUE_REACH:].lstrip(), place)
            anchors[piece.anchor], lead = link._replace(text=link.text + piece.text), ""
    yield from anchors.values()
    done = 0
    for written in _WRITTEN_URL.finditer(line.text) if _MAY_BE_WRITTEN(line.text) else ():
        lead, done = line.text[max(done, written.start() - _CUE_REACH) : written.start()].lstrip(), written.end()
        is_linked = any(written[0] in link.text for link in anchors.values())
        is_email = (
            "/" not in written[0] and not written[0].startswith("www") and re.search(r"(?i)mail|邮|[@#＠]|at\W*$", lead)
        )
        if not (is_linked or is_email):
            yield _Link(written[0].rstrip(".:"), written[0].rstrip(".:"), lead, place)


def _icons(body: Body) -> Iterator[_Link]:
    """Yield the links near the name that have no text, but a picture or a hint that says "website"."""
    block = and_ancestors(body.lines[0].element, 2)[-1]
    for anchor in () if body.is_shared else block.iter("a"):
        if (href := anchor.get("href", "")).startswith("http") and not text_of(anchor, 3):
            hints = (
                each.get(key, "")
                for each in anchor.iter("a", "i", "img", "span")
                for key in ("title", "aria-label", "alt", "class")
            )
            hint = next((text for text in hints if _ICON.search(text) or re.search(_CJK_SITE, text)), None)
            if hint and not _NOT_THEIRS.search(hint):
                yield _Link(href, href, "", len(body.side))


def _is_own_site(url: str, profile: str, rank: Rank) -> bool:
    """Return whether it is neither this page, a front page above it, nor their entry in a service."""
    place, here = place_of(url), place_of(profile)
    is_front = not place.folders and not urlsplit(url).query
    is_above = place.holds(here) or (is_front and (here.host.endswith(f".{place.host}") or _PORTAL.match(place.host)))
    is_service = any(f".{service}." in f".{place.host}." for service in folded("url-words", "services"))
    is_university = is_front and re.fullmatch(r"[\w-]+\.(?:edu|ac)(?:\.\w\w)?", place.host)
    is_sibling = rank is Rank.AMONG_CONTACTS and place.host == here.host and "~" not in url
    return not (is_above or is_service or is_university or is_sibling or _NO_PAGE.search(urlsplit(url).path))
