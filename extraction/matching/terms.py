"""The terms of a clause, each with the wordings under which a profile may have it."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from extraction.matching.dictionary import dictionary
from extraction.matching.statements import PassageKind
from extraction.matching.subjects import Subject, subjects
from extraction.matching.words import TOKEN, Key, key_of, stem
from extraction.text.normalising import fold, has_cjk
from extraction.text.wordlists import words

_LONGEST_TERM = 9  # tokens
_ABBREVIATION = 3  # letters
# How much a wording counts beside the term as it was typed.
_SYNONYM, _TRANSLATION, _NARROWER, _SUGGESTED, _PART = 0.8, 0.7, 0.6, 0.55, 0.4
_BROADER, _SIBLING, _DISCIPLINE = 0.35, 0.2, 0.12
FITTING, RELATED = _BROADER, _SIBLING  # the least for a match by itself, and for one beside those
_DIRECTIONS, _ANYWHERE = PassageKind.DIRECTION, PassageKind.PAPER


class TermKind(IntEnum):
    EMPTY = 0
    WEAK = 1
    WORD = 2
    SUGGESTIVE = 3  # a word that is no subject's name, but points to one
    DISCIPLINE = 4
    SUBJECT = 5


class Phrasing(NamedTuple):
    """`reach` is the last kind of statement in which it counts. A far relation of the term must be a direction."""

    key: Key
    weight: float
    reach: PassageKind = _ANYWHERE
    within: tuple[Key, ...] = ()  # other subjects whose names only happen to contain it


class Term(NamedTuple):
    text: str
    kind: TermKind

    @property
    def wordings(self) -> list[Phrasing]:
        found: dict[Key, Phrasing] = {}
        for each in sorted(_wordings(self), key=lambda each: -each.weight):
            found.setdefault(each.key, each._replace(within=_enclosing_names(each.key)))
        return [each for each in found.values() if each.key]


def terms_in(clause: str) -> list[Term]:
    """Cut a clause into the longest terms that are known, and subjects before other words.

    >>> [term.text for term in terms_in("研究生成模型") if term.kind]
    ['生成模型']
    """
    tokens = TOKEN.findall(dictionary().simplified(clause))
    best: list[tuple[float, list[Term]]] = [(0, [])]
    for end in range(1, len(tokens) + 1):
        terms = ((start, _term(tokens[start:end])) for start in range(max(0, end - _LONGEST_TERM), end))
        cuts = (
            (
                best[start][0] + (end - start) ** 2 * (2 if term.kind >= TermKind.DISCIPLINE else 1),
                [*best[start][1], term],
            )
            for start, term in terms
            if term
        )
        best.append(max(cuts, key=lambda cut: cut[0]))
    found = _with_unknown_joined(best[-1][1])
    return [Term(t.text, TermKind.SUGGESTIVE) if t.kind is TermKind.WORD and _suggested(t.text) else t for t in found]


def _term(tokens: Sequence[str]) -> Term | None:
    is_chinese = has_cjk(tokens[0])
    text = "".join(tokens) if is_chinese else " ".join(tokens)
    for kind in (TermKind.EMPTY, TermKind.WEAK):
        if fold(text) in words("interests", kind.name.lower()):
            return Term(text, kind)
    if named := subjects().get(tuple(map(stem, tokens))):
        return Term(text, TermKind.DISCIPLINE if named[0].is_discipline else TermKind.SUBJECT)
    if len(tokens) == 1:
        return Term(text, TermKind.EMPTY if text.isdecimal() else TermKind.WORD)
    if is_chinese:
        return Term(text, TermKind.WORD) if text in dictionary() else None
    is_phrase = text.isascii() and not {tokens[0].lower(), tokens[-1].lower()} & words("interests", "empty")
    return Term(text, TermKind.WORD) if is_phrase and dictionary().in_chinese(text.lower()) else None


def _with_unknown_joined(terms: Sequence[Term]) -> Iterator[Term]:
    """Characters that make no known word are likely a new one. One alone counts for little."""
    unknown = ""
    for term in [*terms, Term("", TermKind.EMPTY)]:
        if term.kind is TermKind.WORD and len(term.text) == 1 and has_cjk(term.text):
            unknown += term.text
            continue
        if unknown:
            yield Term(unknown, TermKind.WORD if len(unknown) > 1 else TermKind.WEAK)
        unknown = ""
        if term.text:
            yield term


def _wordings(term: Term) -> Iterator[Phrasing]:
    yield Phrasing(key_of(term.text), 1, _reach(term.text))
    if term.kind >= TermKind.DISCIPLINE:
        for subject in subjects()[key_of(term.text)]:
            yield from _family(subject)
        return
    yield from (Phrasing(key_of(each), _TRANSLATION) for each in _translations(term.text))
    if term.kind is not TermKind.WEAK:
        yield from (wording for subject in _suggested(term.text) for wording in _names(subject, _SUGGESTED))
        pairs = pairwise(term.text) if len(term.text) > 2 and has_cjk(term.text) else ()
        yield from (
            Phrasing(pair, _PART, _DIRECTIONS) for pair in pairs if _term(pair) == Term("".join(pair), TermKind.WORD)
        )


def _family(subject: Subject) -> Iterator[Phrasing]:
    yield from _names(subject, _SYNONYM)
    for part in subject.parts():
        yield from _names(part, _PART, _DIRECTIONS) if subject.is_discipline else _names(part, _NARROWER)
    for whole in subject.broader:
        yield from _names(whole, _DISCIPLINE if whole.is_discipline else _BROADER, reach=_DIRECTIONS)
        for sibling in () if whole.is_discipline else whole.narrower:
            yield from _names(sibling, _SIBLING, reach=_DIRECTIONS)


def _translations(word: str) -> list[str]:
    return dictionary().in_english(word) if has_cjk(word) else dictionary().in_chinese(word.lower())


@lru_cache(maxsize=4096)
def _suggested(word: str) -> list[Subject]:
    """Return the subjects that a word contains, or that its translations name, as "stock" does for 股份."""
    translations = [key_of(each) for each in _translations(word)]
    keys = [key_of(word), *translations] if has_cjk(word) else [key_of(word)]
    inner = (key[start:end] for key in keys for start in range(len(key)) for end in range(start + 1, len(key) + 1))
    found = (subject for key in (*inner, *translations[:2]) for subject in subjects().get(key, ()))
    return [subject for subject in dict.fromkeys(found) if not subject.is_discipline]


def _names(subject: Subject, weight: float, reach: PassageKind = _ANYWHERE) -> Iterator[Phrasing]:
    return (Phrasing(key_of(name), weight, min(reach, _reach(name))) for name in subject.names)


def _reach(name: str) -> PassageKind:
    """In a citation, an abbreviation's letters are more often an author's initials."""
    return PassageKind.BIOGRAPHY if name.isascii() and len(name) <= _ABBREVIATION else _ANYWHERE


@cache
def _enclosing_names(key: Key) -> tuple[Key, ...]:
    """Return the names that have a word of two characters only across their own: 化学 in 强化学习, 文学 in 天文学."""
    if len(key) != 2 or not has_cjk(key[0]):
        return ()
    across = [name for name in _shorter_names() if len(name) == 4 and name[1:3] == key]
    before = [(*name, "学") for name in _shorter_names() if len(name) == 2 and (name[1], "学") == key]
    return (*(name for name in across if subjects().keys().isdisjoint((name[:3], name[1:]))), *before)


@cache
def _shorter_names() -> list[Key]:
    return [name for name in (*subjects(), *map(key_of, words("interests", "weak"))) if len(name) <= 4]
