"""Whose page it is, as far as the page itself says."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from extraction.document.elements import and_ancestors, text_of, with_wrappers
from extraction.document.footer import FOOT_LINES, is_small_print
from extraction.document.outline import Outline
from extraction.records import Affiliation, filled
from extraction.text.normalising import fold, has_cjk, plain
from extraction.text.wordlists import folded_pattern, pattern

_LONGEST_NAME = 90  # characters
_LONGEST_LINE = 300
_FIRST_IMAGES = 3  # the logo is among them
_PARTS = re.compile(
    r"[|｜:：;；_>»·•©@()（）\[\]【】/，。]|\s[-–—]+\s|--|——|[-–—](?=[^\x00-\u2fff])|\d[\d\s,–-]*|(?<=\w{5})\."
)
_COMMA_OR_AT = re.compile(r",|\sat\s")
_ASCII = re.compile(r"[\x00-\x7f]+")
_STREET = re.compile(r"地址\s?[:：]?\s?\S*")
_LATIN = re.compile(r"[A-Za-z]+")
_LABEL_TEXTS = 4
_MOST_LINKS = 50
_MOST_IMAGES = 50
_MOST_LINES = 1000
_INITIALS = re.compile(r"\b[A-Z]{3,6}\b")
_CAPITAL = re.compile(r"(?<!\S)[A-Z]")
_CAPITALISED = re.compile(r"\b[A-Z][^\W\dA-Z]++(?:,? (?:(?:of|for|and|d[aeio]s?|für|the) )?[A-Z][^\W\dA-Z]++){2,}")
_UNSPACED = re.compile(
    r"(?P<university>[^\W\d]{2,14}?(?:大学|大學|대학교)(?!院)|[^\W\d]{2,8}?[学學]院(?=[^\W\d]{2,14}?(?:[学學]院|系)))?"
    r"(?P<school>[^\W\d]{1,24}?(?:[学學]院|研究院|研究生院|学部|研究科|대학원|대학))?"
    r"(?P<department>[^\W\d]{1,20}?(?:(?<![联聯关關体體])系(?![统統列])|研究所|研究中心|学科$|専攻|학과|학부))?"
)
# Such a word stands for the unit without naming it.
_NAMELESS = re.compile(r"(?:关于|走进|了解|本|我|各|按|院|.*[按于])(?:[学學]院|系|研究所)$")


def affiliation_of(outline: Outline) -> Affiliation:
    """Return whose site it is. A department that is one of several on the site is not the site's."""
    statements = list(_statements(outline))
    # A Chinese page's English footer names the same units again, and not always at the same level.
    if has_cjk(outline.title):
        statements = [_LATIN.sub("|", statement) for statement in statements]
    stated = filled(affiliation_in(statements), affiliation_in(_spelled_out(statements, outline)))
    return stated.model_copy(update={"department": None}) if one_of_several(outline) else stated


def one_of_several(outline: Outline) -> str | None:
    """Return the department in the page's title, if the page links to it among other departments."""
    own = affiliation_in([outline.title]).department
    for link in (link for link in outline.root.iter("a") if own and text_of(link, _LABEL_TEXTS) == own):
        menu = with_wrappers(link).getparent()
        labels = {text_of(each, _LABEL_TEXTS) for each in islice([] if menu is None else menu.iter("a"), _MOST_LINKS)}
        if any(affiliation_in([label]).department for label in labels - {own}):
            return own
    return None


def affiliation_in(statements: Iterable[str]) -> Affiliation:
    """Return the units that are named, each in the words of the first statement that has it."""
    found: dict[str, str] = {}
    for statement in (statement for statement in statements if len(statement) <= _LONGEST_LINE):
        for part in _PARTS.split(pattern("unit-names", "around").sub("|", _STREET.sub("|", statement))):
            for field, name in _unspaced_names(part) if has_cjk(part) else _spaced_names(part):
                found.setdefault(field, name)
    return Affiliation(**found)


def _statements(outline: Outline) -> Iterator[str]:
    yield outline.title
    for meta in outline.root.iter("meta"):
        if (meta.get("property") or meta.get("name") or "").lower() in ("og:site_name", "sitename", "application-name"):
            yield plain(meta.get("content", ""))
    yield from (line.text for line in reversed(outline.lines) if is_small_print(line))
    for image in islice(outline.root.iter("img"), _FIRST_IMAGES):
        link = next(image.iterancestors("a"), None)
        around = and_ancestors(image, 2)
        if any("logo" in value.lower() for element in around for value in map(str, element.values())):
            yield plain(image.get("alt") or image.get("title") or "")
            yield "" if link is None else plain(f"{link.get('title', '')}|{text_of(link, _LABEL_TEXTS, '|')}")
    yield from outline.breadcrumbs[:1]
    yield from _published_by(outline)
    yield from _in_footer(outline)


def _published_by(outline: Outline) -> Iterator[str]:
    """Yield the first item of meta tags that Chinese site software fills with the site's name, then the column's."""
    for meta in outline.root.iter("meta"):
        if meta.get("name", "").lower() in ("keywords", "author", "copyright", "publisher"):
            yield plain(re.split("[,，;；]", meta.get("content", ""))[0])


def _in_footer(outline: Outline) -> Iterator[str]:
    """Yield the footer's plain lines, where a postal address begins with the owner's name. Links may be to others."""
    footers = [*outline.root.iter("footer", "address")][-2:]
    numbers = dict.fromkeys(number for footer in footers for number in outline.span(footer)[-2 * FOOT_LINES :])
    lines = (outline.lines[number] for number in numbers)
    return (line.text for line in lines if not line.is_link and len(line.text) <= _LONGEST_NAME)


def _spelled_out(statements: Iterable[str], outline: Outline) -> Iterator[str]:
    """The names in the page's text whose initials its title, logo or footer gives, as a logo's "EIT" does."""
    initials = {found for statement in statements for found in _INITIALS.findall(statement)}
    alts = (image.get("alt", "") for image in islice(outline.root.iter("img"), _MOST_IMAGES) if initials)
    for text in [*alts, *(line.text for line in outline.lines[:_MOST_LINES] if initials)]:
        for run in _CAPITALISED.findall(text):
            starts = [word.start() for word in _CAPITAL.finditer(run)]
            letters = "".join(run[start] for start in starts)
            for found in (found for each in sorted(initials) for found in re.finditer(each, letters)):
                words = run[starts[found.start()] : [*starts, len(run)][found.end()]].split()
                yield " ".join(words[: max(n for n, word in enumerate(words) if word[0].isupper()) + 1])


def _unspaced_names(part: str) -> Iterator[tuple[str, str]]:
    for run in _ASCII.split(part):
        names = _UNSPACED.match(run)
        for field, name in names.groupdict().items() if names else ():
            if name and not _NAMELESS.match(name):
                yield field, name


def _spaced_names(part: str) -> Iterator[tuple[str, str]]:
    for name in _clauses(part):
        field = _field_of(name)
        is_name = len(name) <= _LONGEST_NAME and name[:1].isupper() and not _words_of("not").search(fold(name))
        if field and is_name and not _words_of(field).fullmatch(fold(name)):
            yield field, name


def _clauses(part: str) -> list[str]:
    """Return the organisations that commas part. A comma may also stand in one: "School of Art, Design and Media"."""
    clauses: list[str] = []
    for clause in (clause.strip(" .,-–—") for clause in _COMMA_OR_AT.split(part)):
        whole = f"{clauses[-1]}, {clause}" if clauses else ""
        if clauses and _field_of(clauses[-1]) and not _field_of(clause) and whole in part and _goes_on(whole, clause):
            clauses[-1] = whole
        else:
            clauses.append(clause)
    return [clause.removeprefix("the ") for clause in clauses]


def _goes_on(whole: str, clause: str) -> bool:
    is_campus = "university of" in fold(whole) and whole.count(",") == 1 and len(clause.split()) <= 2
    return clause.istitle() if is_campus else " and " in f" {clause}" or "&" in clause


def _field_of(name: str) -> str | None:
    """Return the kind of unit, by the first word for one: a "Department of School Psychology" is a department."""
    places = [
        (found.start(), -found.end(), field)
        for field in Affiliation.model_fields
        if (found := _words_of(field).search(fold(name)))
    ]
    return min(places)[2] if places else None


def _words_of(field: str) -> re.Pattern[str]:
    return folded_pattern("unit-names", field)
