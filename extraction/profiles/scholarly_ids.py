"""A person's own entries in ORCID, Google Scholar and DBLP, from the links of their profile."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from extraction.document.elements import Element, text_of
from extraction.profiles.body import Body
from extraction.profiles.knowledge import SiteKnowledge
from extraction.records import Field
from extraction.text.names import find_name
from extraction.text.quoted import QuotedValue

_ORCID = r"(\d{4}-\d{4}-\d{4}-\d{3}[\dX])"
# How each service's address is recognised, and how we write it.
_SERVICES = {
    Field.ORCID: (re.compile(rf"(?i:orcid)\D{{0,30}}?{_ORCID}"), "https://orcid.org/{}"),
    Field.SCHOLAR: (
        re.compile(r"scholar\.google\.[a-z.]{2,7}/citations\?(?:\S*?[&;])?user=([\w-]{12})", re.ASCII),
        "https://scholar.google.com/citations?user={}",
    ),
    Field.DBLP: (
        re.compile(r"dblp\.(?:org|uni-trier\.de|dagstuhl\.de)/(pid/\w+/[\w-]+|pers/(?:hd/)?\w/[\w:=-]+)", re.ASCII),
        "https://dblp.org/{}",
    ),
}
_MAY_NAME = re.compile("orcid|ORCID|Orcid|ORCiD|scholar\\.google|dblp\\.").search
_NAMES_SERVICE = re.compile(
    r"(?i)orcid|scholar|google|dblp|citation|publication|papers|profile|page|list|link|here|index|\d{3}|^\W*$|^.{0,2}$"
    r"|谷歌|学术|主页|论文|引用|链接|这里|此处"
)


def scholarly_ids(body: Body, name: str, site: SiteKnowledge, cited: set[int]) -> dict[Field, QuotedValue[str]]:
    """Return each service's address, where the profile has one only. `cited` are the lines that cite works."""
    found: dict[Field, dict[str, str]] = {}
    for address, quote in _addresses(body, name, site, cited):
        for field, (pattern, form) in _SERVICES.items():
            for key in pattern.findall(unquote(address)):
                if field is not Field.ORCID or _has_check_digit(key):
                    found.setdefault(field, {}).setdefault(form.format(key), quote)
    return {field: QuotedValue(*urls.popitem()) for field, urls in found.items() if len(urls) == 1}


def _addresses(body: Body, name: str, site: SiteKnowledge, cited: set[int]) -> Iterator[tuple[str, str]]:
    """Yield the links and texts that may name an entry, each with its quote. A co-author's links are left out."""
    lines = [*body.side, *body.lines]
    links = [(a, href) for a in body.outline.root.iter("a") if _MAY_NAME(href := a.get("href", ""))]
    in_works = {line.element for line in lines if line.number in cited}
    for anchor, href in links:
        text = text_of(anchor)
        is_named = find_name(name, text)
        is_beside_work = "orcid" in href and not in_works.isdisjoint(anchor.iterancestors())
        is_theirs = is_named or (_NAMES_SERVICE.search(text) and not is_beside_work)
        if is_theirs and href not in site.links and (body.is_own_page or _is_within(anchor, body)):
            yield href, href if text in href else f"{text} {href}"
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        if _MAY_NAME(line.text):
            text = f"{line.text} {below.text}" if below and len(line.text) <= len("ORCID iD: ") else line.text
            if text not in site.lines and (line.number not in cited or "scholar" in text):
                yield text, text


def _is_within(anchor: Element, body: Body) -> bool:
    """Return whether the link is in the smallest element that has all the person's lines, and nobody else's name."""
    first, last = body.lines[0].element, body.lines[-1].element
    around = {last, *last.iterancestors()}
    block = next(each for each in (first, *first.iterancestors()) if each in around)
    if not body.is_shared:
        return block in anchor.iterancestors()
    return any(line.element in anchor.iterancestors() for line in body.lines)


def _has_check_digit(orcid: str) -> bool:
    total = 0
    for digit in orcid.replace("-", "")[:-1]:
        total = (total + int(digit)) * 2
    return "0123456789X"[(12 - total) % 11] == orcid[-1]
