"""What someone wants to study, from a word, a paragraph or a CV. What they have done counts for less."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from extraction.fields.emails import without_emails
from extraction.matching.terms import Term, TermKind, terms_in
from extraction.matching.words import Key, joined, key_of
from extraction.text.normalising import CJK

_LONGEST = 20_000  # characters that are read; a CV says what its writer wants well before that
_MOST_TERMS = 24
_FEW_TERMS = 3  # in a text with no more, every word was chosen
_MOST_USES, _USES_POWER = 4, 0.3  # repeating a term adds up to about half to its weight
_CLAUSES = re.compile(
    r"[，,；;。！!？?\n]|\.(?= |$)|(?=但是?|希望|打算|(?<![思理感联幻构梦设猜])(?<!不)(?<!不太)想(?!象))"
    r"|(?i:\b(?=but |(?:and (?:now )?(?:i )?|(?:now )?i )(?:now )?(?:want|would|hope|plan|am interested)))"
)
_ITEMS = re.compile(rf"[、/|:：()（）]|(?<=[{CJK}]) | (?=[{CJK}])")
_JOINING = frozenset(("of", "for", "in", "s", "的", "中的", "用于", "based"))  # within one topic: "AI for health"
_AND = frozenset(("and", "or", "和", "与", "及", "或"))
_WANTED = re.compile(
    r"(?<![思理感联幻构梦设猜不])想(?!象)|希望|打算|兴趣|关心|关注|好奇|意向|有志|转向|未来|今后|读研|读博|研究生阶段"
    r"|(?i:\b(?:want|would (?:like|love)|'d like|hope|plan to|interest|wish|aim to|keen"
    r"|curious|fascinated|objective|goal))"
)
_UNWANTED = re.compile(
    r"^(?:但是?|我|本人|也|暂时| )*不太?(?:想|喜欢|考虑|打算|要)|不感兴趣|没有?兴趣"
    r"|(?i:(?:\bi|^) ?(?:am|['’]m|do)? ?(?:not|n['’]t|no longer) (?:want|interested|like))"
)
_OWN_PAST = re.compile(
    r"本科|毕业|专业是|学的是|就读|学位|工作[了过]|实习|我是|来自|之前|以前|曾经|[做学用]过"
    r"|(?i:\b(?:degree|major|bachelor|undergrad|graduated|i (?:worked|studied|taught|am at|am from)|background"
    r"|b\.?sc?\b|b\.?a\b|internship))"
)
_ASKING = re.compile(r"我|想[找做读去学研]|请|希望|有没有|哪|吗|(?i:\b(?:i|me|my|who|whose|any|looking|want|find)\b)")
_BACKGROUND = re.compile(rf"{_OWN_PAST.pattern}|大学|学院|(?i:\buniversit)")
# What a clause counts beside one that says "I want": any other, and one about degrees and jobs.
_NEUTRAL, _PAST = 0.45, 0.2
_WANTED_SHARE = 0.4  # of the weight of the strongest clause that names a topic; a weaker clause only adds to a score
# What a term counts by its kind, among a few chosen words and in prose.
_IN_KEYWORDS = {
    TermKind.SUBJECT: 1,
    TermKind.DISCIPLINE: 0.5,
    TermKind.SUGGESTIVE: 0.9,
    TermKind.WORD: 0.8,
    TermKind.WEAK: 0.3,
}
_IN_PROSE = {
    TermKind.SUBJECT: 1,
    TermKind.DISCIPLINE: 0.4,
    TermKind.SUGGESTIVE: 0.6,
    TermKind.WORD: 0.4,
    TermKind.WEAK: 0.1,
}


class Interests(NamedTuple):
    """A person is on the topic if they have all of one of the `phrases`, which are terms that stood together.

    `ignored` are the words of asking, and the topics that the writer doesn't want.
    `wanted` has the clauses of the phrases.
    """

    weights: dict[Term, float]
    phrases: list[tuple[Term, ...]]
    is_prose: bool
    ignored: list[str]
    wanted: str


def interests_in(text: str, related: Sequence[str] = ()) -> Interests:
    """Return the weighed terms of a text. `related` are further topics, such as a model has suggested."""
    weighed = list(_weighed(text[:_LONGEST]))
    clauses = [(weight, list(_phrases(clause))) for weight, clause in weighed if weight]
    spoken = [term for _, phrases in clauses for phrase in phrases for term in phrase]
    is_prose = sum(term.kind < TermKind.DISCIPLINE for term in spoken) > _FEW_TERMS
    clauses += [(_NEUTRAL, list(_phrases(topic))) for topic in related]
    said: dict[Key, list[tuple[float, Term]]] = defaultdict(list)
    for weight, phrases in clauses:
        for term in (term for phrase in phrases for term in phrase):
            said[key_of(term.text)].append((weight * (_IN_PROSE if is_prose else _IN_KEYWORDS)[term.kind], term))
    weights = {max(uses)[1]: max(uses)[0] * min(len(uses), _MOST_USES) ** _USES_POWER for uses in said.values()}
    weights = dict(sorted(weights.items(), key=lambda item: -item[1])[:_MOST_TERMS])
    chosen = {key_of(term.text): term for term in weights}
    telling = (weight for weight, phrases in clauses if any(t.kind > TermKind.WEAK for each in phrases for t in each))
    least = max(telling, default=0) * _WANTED_SHARE
    wanted = (phrase for weight, phrases in clauses if weight >= least for phrase in phrases)
    kept = (tuple(chosen[key] for term in phrase if (key := key_of(term.text)) in chosen) for phrase in wanted)
    wish = " ".join(clause.strip() for weight, clause in weighed if weight and weight >= least)
    ignored = (each for weight, clause in weighed for each in (_asking(clause) if weight else [clause.strip()]))
    return Interests(weights, list(dict.fromkeys(filter(None, kept))), is_prose, list(dict.fromkeys(ignored)), wish)


def text_of(terms: Iterable[Term]) -> str:
    return joined(term.text for term in terms)


def _asking(clause: str) -> list[str]:
    runs = groupby(terms_in(clause), lambda term: term.kind is TermKind.EMPTY)
    return [text for is_empty, terms in runs if is_empty and (text := text_of(terms)).lower() not in _JOINING | _AND]


def is_sentence(text: str) -> bool:
    """Whether the text asks in a sentence, and is no list of keywords."""
    return bool(_ASKING.search(text))


def is_about_the_past(clause: str) -> bool:
    """Whether it tells where the writer has studied or worked."""
    return bool(_OWN_PAST.search(clause))


def _weighed(text: str) -> Iterator[tuple[float, str]]:
    """Yield each clause with its weight. A wish lasts for its paragraph, or for the one below its heading."""
    has_wish = bool(_WANTED.search(_UNWANTED.sub("", text)))
    is_wished = False
    for paragraph in filter(str.strip, map(without_emails, text.splitlines())):
        for clause in filter(str.strip, _CLAUSES.split(paragraph)):
            if _UNWANTED.search(clause):
                is_wished = False
                yield 0, clause
            elif _WANTED.search(clause) or (is_wished and not _BACKGROUND.search(clause)):
                is_wished = True
                yield 1, clause
            else:
                is_wished = False
                yield (_PAST if _BACKGROUND.search(clause) else _NEUTRAL if has_wish else 1), clause
        is_wished = is_wished and not any(_phrases(paragraph))


def _phrases(clause: str) -> Iterator[tuple[Term, ...]]:
    """A space parts two Chinese topics, and joins the words of an English one."""
    for item in _ITEMS.split(clause):
        kept = (term for term in terms_in(item) if term.text.lower() not in _JOINING)
        for has_meaning, terms in groupby(kept, lambda term: term.kind is not TermKind.EMPTY):
            if has_meaning:
                yield tuple(terms)
