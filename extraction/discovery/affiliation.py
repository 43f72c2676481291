"""Whose page it is, as far as the page itself says."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from extraction.document.footer import is_small_print
from extraction.document.outline import Outline
from extraction.fields.text import fold, has_cjk, plain
from extraction.fields.wordlists import folded
from extraction.records import Affiliation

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
_UNSPACED = re.compile(
    r"(?P<university>[^\W\d]{2,14}?(?:大学|大學|대학교)(?!院)|[^\W\d]{2,8}?[学學]院(?=[^\W\d]{2,14}?(?:[学學]院|系)))?"
    r"(?P<school>[^\W\d]{1,24}?(?:[学學]院|研究院|研究生院|学部|研究科|대학원|대학))?"
    r"(?P<department>[^\W\d]{1,20}?(?:(?<![联聯关關体體])系(?![统統列])|研究所|研究中心|学科$|専攻|학과|학부))?"
)
# Such a word stands for the unit without naming it.
_NAMELESS = re.compile(r"(?:关于|走进|了解|本|我|各|按|院|.*[按于])(?:[学學]院|系|研究所)$")


def affiliation_of(outline: Outline) -> Affiliation:
    statements = list(_statements(outline))
    # A Chinese page's English footer names the same units again, and not always at the same level.
    if has_cjk(outline.title):
        statements = [_LATIN.sub("|", statement) for statement in statements]
    return affiliation_in(statements)


def affiliation_in(statements: Iterable[str]) -> Affiliation:
    """Each field is from the first statement that has it, in that statement's own words."""
    found: dict[str, str] = {}
    for statement in (statement for statement in statements if len(statement) <= _LONGEST_LINE):
        for part in _PARTS.split(_around().sub("|", _STREET.sub("|", statement))):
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
        if any(
            "logo" in value.lower() for element in (image, link) if element is not None for value in element.values()
        ):
            yield plain(image.get("alt") or image.get("title") or (link is not None and link.get("title")) or "")


def _unspaced_names(part: str) -> Iterator[tuple[str, str]]:
    for run in _ASCII.split(part):
        names = _UNSPACED.match(run)
        for field, name in names.groupdict().items() if names else ():
            if name and not _NAMELESS.match(name):
                yield field, name


def _spaced_names(part: str) -> Iterator[tuple[str, str]]:
    for name in _clauses(part):
        field = _field_of(name)
        is_name = len(name) <= _LONGEST_NAME and name[:1].isupper() and not _word("not").search(fold(name))
        if field and is_name and not _word(field).fullmatch(fold(name)):
            yield field, name


def _clauses(part: str) -> list[str]:
    """A comma parts two organisations, or stands within one: "School of Art, Design and Media"."""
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
    """The word that comes first decides: a "Department of School Psychology" is a department."""
    places = [
        (found.start(), -found.end(), field)
        for field in Affiliation.model_fields
        if (found := _word(field).search(fold(name)))
    ]
    return min(places)[2] if places else None


@cache
def _word(field: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(folded('unit-names', field))})\b")


@cache
def _around() -> re.Pattern[str]:
    phrases = (word if has_cjk(word) else rf"\b{word}\b" for word in folded("unit-names", "around"))
    return re.compile("|".join(phrases), re.IGNORECASE)
