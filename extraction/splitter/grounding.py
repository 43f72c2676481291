"""Checking a reply against the page: a name must be in the chunk, and a value must be in its person's record."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from extraction.lists.rule_result import Entry, RuleResult
from extraction.llm.prompt import Candidate, Reply
from extraction.roles.phrases import role_in
from extraction.roles.titles import find_title
from extraction.splitter.chunks import Chunk, Find
from extraction.splitter.passages import Passage, Row
from extraction.splitter.pruning import CUT
from extraction.text.clauses import items
from extraction.text.names import clean_name, could_be_name, find_name, name_key, split_name
from extraction.text.normalising import squeeze, starts_cjk

_CUT_SHORT = re.compile(rf"(?<=\w)(?:{CUT}|\.\.\.)")  # by us or by the page
_NEARBY_PASSAGES = 8  # details may follow a name in lines that the rules didn't tie to it
_FEWEST_NAMES = 3  # at one DOM path, to make it a place for names
_LONGEST_VALUE = 200
_LONGEST_NOTE = 80


@dataclass
class Grounded:
    """`invented` counts the candidates whose names aren't in the chunk."""

    finds: list[Find] = field(default_factory=list)
    discarded: list[str] = field(default_factory=list)
    invented: int = 0


def ground(reply: Reply, chunk: Chunk, ruled: RuleResult) -> Grounded:
    namesakes: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in reply.candidates:
        name = _name_alone(candidate.name[:_LONGEST_VALUE])
        namesakes[name_key(name)].append(candidate.model_copy(update={"name": name}))
    grounded, places = Grounded(), _Places(chunk, ruled, set(namesakes))
    finds: list[Find] = []
    for key, candidates in namesakes.items():
        if found := places.of(key, candidates):
            finds += found
        else:
            grounded.invented += len(candidates)
            grounded.discarded.append(_note("name", candidates[0].name))
    peopled = {find.passage for find in (*chunk.finds, *finds)}
    shown = squeeze(chunk.text)
    for find in finds:
        own = _own_rows(find, chunk, peopled, ruled)
        candidate, discarded = _shown(find, own)
        quotes = (find.candidate.title, find.candidate.heading)
        if candidate.role and any(squeeze(quote or "") not in shown for quote in quotes):
            # A role can't be looked up on the page, but it is no sounder than the made-up words that came with it.
            discarded.append(_note("role", candidate.role))
            candidate = candidate.model_copy(update={"role": None})
        grounded.finds.append(find._replace(candidate=candidate, context=(*own, *find.passage.headings)))
        grounded.discarded += discarded
    return grounded


class _Place(NamedTuple):
    entry: Entry
    passage: Passage
    seen_by_rules: bool


class _Places:
    """Where a name is in a chunk: at the rules' entries for it, or else in a row."""

    def __init__(self, chunk: Chunk, ruled: RuleResult, named: set[str]) -> None:
        self._chunk, self._ruled, self._named = chunk, ruled, named
        self._earlier = {(find.passage, name_key(find.entry.name)): find.entry for find in chunk.finds}
        self._listed: dict[str, list[_Place]] = defaultdict(list)
        for passage in chunk.passages:
            for entry in passage.entries:
                self._listed[name_key(entry.name)].append(_Place(entry, passage, seen_by_rules=True))

    def of(self, key: str, candidates: list[Candidate]) -> list[Find]:
        """Return the name's places. A person may be listed twice and named once, and the rules may miss a namesake."""
        name = candidates[0].name
        places = list(self._listed.get(key, ()))
        if len(places) < len(candidates) and find_name(name, self._chunk.text):
            taken = {place.passage for place in places}
            elsewhere = sorted(
                self._elsewhere(name, taken), key=lambda each: (not each.seen_by_rules, len(each.passage.text))
            )
            places += elsewhere[: len(candidates) - len(places)]
        return [
            Find(entry, passage, _likeliest(candidates, index, passage), seen_by_rules)
            for index, (entry, passage, seen_by_rules) in enumerate(places)
        ]

    def _elsewhere(self, name: str, taken: set[Passage]) -> Iterator[_Place]:
        passages = self._chunk.passages
        for passage, following in zip(passages, (*passages[1:], None), strict=True):
            if passage in taken:
                continue
            if variant := next((each for each in passage.entries if self._is_variant(name, each)), None):
                yield _Place(variant, passage, seen_by_rules=True)
            elif (line := _line_with(name, passage, following)) is None:
                continue
            elif owner := self._transcribed(name, line, passage):
                yield _Place(owner, passage, seen_by_rules=True)
            elif could_be_name(name) or self._stands_among_names(name, line):
                entry = self._earlier.get((passage, name_key(name))) or self._ruled.entry_for(name, line)
                yield _Place(entry, passage, seen_by_rules=False)

    def _transcribed(self, name: str, line: int, passage: Passage) -> Entry | None:
        """Return the person whose record has this name in a second script. A neighbour would share their DOM path."""
        for owner in passage.entries:
            is_neighbour = self._ruled.outline.lines[line].path == owner.mention.line.path
            own_place = not owner.mention.pieces if line == owner.line else not is_neighbour
            if own_place and could_be_name(name) and starts_cjk(name) != starts_cjk(owner.name):
                return owner
        return None

    def _stands_among_names(self, name: str, number: int) -> bool:
        """Return whether the text is where the names are. A rare name is, and a title or a heading is not."""
        line = self._ruled.outline.lines[number]
        is_heading = any(row.line is line for passage in self._chunk.passages for row in passage.headings)
        alone = name_key(name) in map(name_key, (line.text, *items(line.text)))
        return (
            alone
            and self._names_at[line.path] >= _FEWEST_NAMES
            and not (is_heading or find_title(name) or role_in(name))
        )

    @cached_property
    def _names_at(self) -> Counter[int]:
        """Return, for each DOM path, how many of the reply's names begin a row there."""
        rows = (row for passage in self._chunk.passages for row in passage.rows)
        return Counter(
            row.line.path for row in rows if name_key(clean_name(row.text)) in self._named and could_be_name(row.text)
        )

    def _is_variant(self, name: str, entry: Entry) -> bool:
        """Return whether it is a longer or shorter form of a listed name that the reply doesn't also give."""
        overlap = find_name(name, entry.name) or find_name(entry.name, name)
        return overlap and could_be_name(name) and name_key(entry.name) not in self._named


def _name_alone(text: str) -> str:
    """Return the name without honorifics and titles. A last word in lower case stays if the model gave it."""
    lead = split_name(text)
    is_part = lead.rest.isalpha() and lead.rest.islower() and not find_title(lead.rest)
    return f"{lead.name} {lead.rest}" if lead.name and is_part else clean_name(text)


def _line_with(name: str, passage: Passage, following: Passage | None) -> int | None:
    """Return the line that has the name outside the listed names. Surname and given name may be in two cells."""
    texts = [row.text for row in passage.rows]
    for entry in passage.entries:
        texts = [text.replace(entry.name, " ") for text in texts]
    after = [*texts[1:], following.text if following and not following.entries else ""]
    for row, text in zip(passage.rows, texts, strict=True):
        if find_name(name, text):
            return row.line.number
    for row, text, next_text in zip(passage.rows, texts, after, strict=True):
        if text and next_text and name_key(f"{text} {next_text}") == name_key(name) != name_key(next_text):
            return row.line.number
    return None


def _likeliest(namesakes: Sequence[Candidate], index: int, passage: Passage) -> Candidate:
    """Return the entry that the candidate means. Namesakes go in the page's order, unless their titles differ."""
    in_order = namesakes[min(index, len(namesakes) - 1)]
    fitting = [each for each in namesakes if each.title and squeeze(each.title) in squeeze(passage.text)]
    return fitting[0] if fitting and in_order not in fitting else in_order


def _own_rows(find: Find, chunk: Chunk, peopled: set[Passage], ruled: RuleResult) -> list[Row]:
    """Return the record. For a name that stands alone, return the rows up to the next person or heading."""

    def belongs(passage: Passage) -> bool:
        line = passage.rows[0].line.number
        return not (passage.entries or passage in peopled or line in ruled.headings_above(line + 1))

    start = chunk.passages.index(find.passage) + 1
    nearby = chunk.passages[start : start + _NEARBY_PASSAGES] if len(find.passage.rows) == 1 else ()
    return [row for passage in (find.passage, *takewhile(belongs, nearby)) for row in passage.rows]


def _shown(find: Find, own_rows: list[Row]) -> tuple[Candidate, list[str]]:
    """Return the candidate with only the values that the page shows for them, and a note about each other value."""
    candidate, own, name = find.candidate, squeeze("".join(row.text for row in own_rows)), squeeze(find.entry.name)

    def stands(value: str, text: str = own) -> bool:
        return len(value) <= _LONGEST_VALUE and squeeze(value) not in name and squeeze(value) in text

    title = candidate.title
    headings = squeeze("".join(row.text for row in find.passage.headings))
    if title and not (stands(title) or (stands(title, headings) and find_title(title.removesuffix("s")))):
        title = None
    cut_texts = [squeeze(part) for row in own_rows for part in _CUT_SHORT.split(row.text)[:-1]]
    whole = (topic for topic in candidate.research if not any(each.endswith(squeeze(topic)) for each in cut_texts))
    research = tuple(dict.fromkeys(filter(stands, whole)))
    discarded = [_note("title", candidate.title)] if candidate.title and not title else []
    discarded += [_note("research", topic) for topic in candidate.research if topic not in research]
    # Emails are code's to find, and the chunk shows none.
    discarded += [_note("email", candidate.email)] if candidate.email else []
    return candidate.model_copy(update={"title": title, "research": research, "email": None}), discarded


def _note(field_name: str, value: str) -> str:
    return f"{field_name}: {value[:_LONGEST_NOTE]}"
