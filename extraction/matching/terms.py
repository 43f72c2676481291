"""The terms of a clause, each with the wordings under which a profile may have it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from extraction.matching.dictionary import dictionary
from extraction.matching.statements import PassageKind
from extraction.matching.subjects import (
    Subject,
    everyday_words,
    neighbours,
    subjects,
    subjects_with,
    synonyms,
    words_for,
)
from extraction.matching.words import TOKEN, Key, joined, key_of, parts_of, stem
from extraction.text.normalising import fold, has_cjk
from extraction.text.wordlists import words

_LONGEST_TERM = 9  # tokens
_ABBREVIATION = 3  # letters
_PAIR = 2
_FIRST_SENSES = 3  # of a word in the dictionary
_FEW_SUBJECTS = 6  # a word in the names of more points to none
_NO_WORD = re.compile(r"[A-Za-z]|(?!0\d{3}$|\d{6}$)\d+")  # a letter, or a number that is no programme's code
# How much a wording counts beside the term as it was typed.
_SYNONYM, _TRANSLATION, _NARROWER, _SUGGESTED, _PART = 0.8, 0.7, 0.6, 0.55, 0.4
_BROADER, _NEIGHBOUR, _SIBLING, _DISCIPLINE = 0.35, 0.25, 0.2, 0.12
_EVERYDAY = 0.9  # a factor for the subject to which an everyday word points
_POINTING = 0.45  # such a word in a profile, when its subject is wanted
_APART = 0.6  # the parts of a name in one line, as in 医学脑影像 for 医学影像
FITTING, RELATED = _BROADER, _SIBLING  # the least for a match by itself, and for one beside those
_DIRECTIONS, _ANYWHERE = PassageKind.DIRECTION, PassageKind.PAPER


class TermKind(IntEnum):
    EMPTY = 0
    WEAK = 1
    WORD = 2
    SUGGESTIVE = 3  # a word that is no subject's name, but points to one
    DISCIPLINE = 4
    SUBJECT = 5


# What a term counts in the choice between two ways to cut a clause.
_IN_A_CUT = {TermKind.SUBJECT: 2, TermKind.DISCIPLINE: 2, TermKind.SUGGESTIVE: 1.5, TermKind.EMPTY: 1.2}


class Phrasing(NamedTuple):
    """`reach` is the last kind of statement in which it counts. A far relation of the term must be a direction."""

    key: Key
    weight: float
    reach: PassageKind = _ANYWHERE
    is_near: bool = False  # it names a neighbour of the term, and not the term or a part of it
    beside: tuple[Key, ...] = ()  # the line must also have one of these
    within: tuple[Key, ...] = ()  # other subjects whose names only happen to contain it


class Term(NamedTuple):
    text: str
    kind: TermKind

    @property
    def wordings(self) -> list[Phrasing]:
        return _best(_wordings(self))


def wordings_of_compound(terms: Sequence[Term]) -> list[Phrasing]:
    """Return the wordings of terms that stood together: as typed, and the subjects that they name in other words.

    >>> key_of("digital health") in {each.key for each in wordings_of_compound(terms_in("AI医疗"))}
    True
    """
    found = [Phrasing(key_of(" ".join(term.text for term in terms)), 1)]
    if len(terms) == _PAIR:
        first, second = (_own_names(term) for term in terms)
        keys = (key for a, b in product(first, second) for key in (a + b, b + a))
        found += [each for key in keys for subject in subjects().get(key, ()) for each in _family(subject)]
    return _best(found)


def _best(wordings: Iterable[Phrasing]) -> list[Phrasing]:
    found: dict[tuple[Key, tuple[Key, ...]], Phrasing] = {}
    for each in sorted(wordings, key=lambda each: (each.is_near, -each.weight)):
        if each.key and (each.key, each.beside) not in found:
            found[each.key, each.beside] = each._replace(within=_enclosing_names(each.key))
    return list(found.values())


def terms_in(clause: str) -> list[Term]:
    """Cut a clause into the longest terms that are known, and subjects before other words.

    >>> [term.text for term in terms_in("研究生成模型") if term.kind]
    ['生成模型']
    """
    tokens = TOKEN.findall(dictionary().simplified(clause))
    best: list[tuple[float, list[Term]]] = [(0, [])]
    for end in range(1, len(tokens) + 1):
        terms = ((start, _term(tokens[start:end])) for start in range(max(0, end - _LONGEST_TERM), end))
        cuts = [(best[start][0] + _worth(term, end - start), [*best[start][1], term]) for start, term in terms if term]
        best.append(max(reversed(cuts), key=lambda cut: cut[0]))  # of equal cuts, the one with the long term first
    found = _with_unknown_joined(best[-1][1])
    return [Term(t.text, TermKind.SUGGESTIVE) if t.kind is TermKind.WORD and _suggested(t.text) else t for t in found]


def _worth(term: Term, tokens: int) -> float:
    return tokens**2 * _IN_A_CUT.get(term.kind, 1)


def _term(tokens: Sequence[str]) -> Term | None:
    text, key = joined(tokens), tuple(map(stem, tokens))
    for kind in (TermKind.EMPTY, TermKind.WEAK):
        if fold(text) in words("interests", kind.name.lower()):
            return Term(text, kind)
    if key in _weak_keys():
        return Term(text, TermKind.WEAK)
    if named := subjects().get(key):
        return Term(text, TermKind.DISCIPLINE if named[0].is_discipline else TermKind.SUBJECT)
    if key in everyday_words():
        return Term(text, TermKind.SUGGESTIVE)
    if len(tokens) == 1 or key in synonyms():
        return Term(text, TermKind.EMPTY if _NO_WORD.fullmatch(text) else TermKind.WORD)
    if has_cjk(text):
        return Term(text, TermKind.WORD) if text in dictionary() else None
    is_phrase = text.isascii() and words("interests", "empty").isdisjoint(map(str.lower, (tokens[0], tokens[-1])))
    return Term(text, TermKind.WORD) if is_phrase and dictionary().in_chinese(text) else None


@cache
def _weak_keys() -> frozenset[Key]:
    return frozenset(map(key_of, words("interests", "weak")))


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
    key = key_of(term.text)
    yield Phrasing(key, 1, _reach(term.text))
    yield from (Phrasing(key_of(each), _TRANSLATION, _reach(each)) for each in synonyms().get(key, ()))
    for subject in everyday_words().get(key, ()):
        yield from (each._replace(weight=each.weight * _EVERYDAY, is_near=True) for each in _family(subject))
    if term.kind is not TermKind.WEAK:
        yield from _apart(term.text)
    if term.kind >= TermKind.DISCIPLINE:
        for subject in subjects()[key]:
            yield from _family(subject)
            other = next((name for name in subject.names if has_cjk(name) != has_cjk(term.text)), "")
            yield from _apart(other)
        return
    if key not in synonyms():
        yield from (Phrasing(key_of(each), _TRANSLATION) for each in _translations(term.text))
    if term.kind is not TermKind.WEAK and key not in everyday_words():
        yield from _guesses(term.text)


def _guesses(word: str) -> Iterator[Phrasing]:
    """Yield the neighbours of a word that no list of subjects has."""
    for subject in _suggested(word):
        yield from _names(subject, _SUGGESTED, is_near=True)
    if has_cjk(word) and key_of(word) not in synonyms():
        pairs = pairwise(word) if len(word) > 2 else ()
        yield from (Phrasing(pair, _PART, _DIRECTIONS, True) for pair in pairs if _is_telling("".join(pair)))


def _is_telling(word: str) -> bool:
    return bool((term := _term(word)) and term.kind >= TermKind.WORD)


def _apart(name: str) -> Iterator[Phrasing]:
    """Yield the wordings of a name of two parts for a line that has both, in any order and in other words."""
    tokens = TOKEN.findall(name)
    for middle in range(1, len(tokens)):
        first, second = _term(tokens[:middle]), _term(tokens[middle:])
        if first and second and all(part.kind and len(part.text) > 1 for part in (first, second)):
            beside = tuple(_own_names(second))
            yield from (Phrasing(key, _APART, PassageKind.BIOGRAPHY, beside=beside) for key in _own_names(first))


def _own_names(term: Term) -> list[Key]:
    """Return the term and its synonyms, without any narrower or neighbouring subject."""
    key = key_of(term.text)
    named = (name for subject in subjects().get(key, ()) for name in subject.names)
    return list(dict.fromkeys((key, *map(key_of, synonyms().get(key) or named))))


def _family(subject: Subject) -> Iterator[Phrasing]:
    yield from _names(subject, _SYNONYM)
    for part in subject.parts():
        yield from _names(part, _PART, _DIRECTIONS) if subject.is_discipline else _names(part, _NARROWER)
    yield from (Phrasing(key, _POINTING, PassageKind.BIOGRAPHY, True) for key in words_for().get(subject, ()))
    for other in neighbours().get(subject, ()):
        yield from _names(other, _NEIGHBOUR, _DIRECTIONS, is_near=True)
    for whole in subject.broader:
        yield from _names(whole, _DISCIPLINE if whole.is_discipline else _BROADER, _DIRECTIONS, is_near=True)
        for sibling in () if whole.is_discipline else whole.narrower:
            yield from _names(sibling, _SIBLING, _DIRECTIONS, is_near=True)


def _translations(word: str) -> list[str]:
    return dictionary().in_english(word) if has_cjk(word) else dictionary().in_chinese(word)


@lru_cache(maxsize=4096)
def _suggested(word: str) -> list[Subject]:
    """Return the subjects that a word contains or its translations name, or else the few whose names contain it.

    >>> [subject.names[0] for subject in _suggested("读懂")]
    ['自然语言处理']
    """
    key = key_of(word)
    translations = [] if key in synonyms() else [key_of(each) for each in _translations(word)]
    inner = (part for each in ([key, *translations] if has_cjk(word) else [key]) for part in parts_of(each))
    found = (subject for each in (*inner, *translations[:2]) for subject in subjects().get(each, ()))
    if named := [subject for subject in dict.fromkeys(found) if not subject.is_discipline]:
        return named
    having = (subjects_with(each) for each in (key, *translations[:_FIRST_SENSES]))
    return next((each for each in having if 0 < len(each) <= _FEW_SUBJECTS), [])


def _names(subject: Subject, weight: float, reach: PassageKind = _ANYWHERE, is_near: bool = False) -> list[Phrasing]:
    return [Phrasing(key_of(name), weight, min(reach, _reach(name)), is_near) for name in subject.names]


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
