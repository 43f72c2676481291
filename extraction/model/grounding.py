"""The evidence layer: a name or value counts only if it stands in the chunk, and a value only in its own record."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from extraction.fields.name_shapes import IDEOGRAPH
from extraction.fields.names import clean_name, could_be_name, find_name, name_key, split_name
from extraction.fields.roles import role_in
from extraction.fields.text import squeeze
from extraction.fields.titles import find_title
from extraction.lists.witness import Sighting, Witness
from extraction.model.chunks import Chunk, Find
from extraction.model.passages import Entry, Row
from extraction.model.pruning import clauses
from extraction.model.question import Candidate, Reply

_NEARBY_ENTRIES = 8  # details may follow a name in lines that the witness didn't tie to it
_COMPANY = 3  # names at one DOM path that make it a place for names
_LONGEST_VALUE = 200
_LONGEST_NOTE = 80


@dataclass
class Grounded:
    """`invented` counts the candidates whose names aren't in the chunk."""

    finds: list[Find] = field(default_factory=list)
    discarded: list[str] = field(default_factory=list)
    invented: int = 0


def ground(reply: Reply, chunk: Chunk, witness: Witness) -> Grounded:
    namesakes: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in reply.candidates:
        name = _name_alone(candidate.name[:_LONGEST_VALUE])
        namesakes[name_key(name)].append(candidate.model_copy(update={"name": name}))
    grounded, places = Grounded(), _Places(chunk, witness, set(namesakes))
    finds: list[Find] = []
    for key, candidates in namesakes.items():
        if found := places.of(key, candidates):
            finds += found
        else:
            grounded.invented += len(candidates)
            grounded.discarded.append(_note("name", candidates[0].name))
    peopled = {find.entry for find in (*chunk.finds, *finds)}
    shown = squeeze(chunk.text)
    for find in finds:
        own = _own_rows(find, chunk, peopled, witness)
        candidate, discarded = _shown(find, own)
        if candidate.role and squeeze(find.candidate.title or "") not in shown:
            # A role can't be looked up on the page, but it is no sounder than the made-up title that came with it.
            discarded.append(_note("role", candidate.role))
            candidate = candidate.model_copy(update={"role": None})
        grounded.finds.append(find._replace(candidate=candidate, context=(*own, *find.entry.headings)))
        grounded.discarded += discarded
    return grounded


class _Places:
    """Where in a chunk a name stands: at the witness's sightings of it, or else in a row."""

    def __init__(self, chunk: Chunk, witness: Witness, named: set[str]) -> None:
        self._chunk, self._witness, self._named = chunk, witness, named
        self._earlier = {(find.entry, name_key(find.sighting.name)): find.sighting for find in chunk.finds}
        self._sighted: dict[str, list[tuple[Sighting, Entry]]] = defaultdict(list)
        for entry in chunk.entries:
            for sighting in entry.sightings:
                self._sighted[name_key(sighting.name)].append((sighting, entry))

    def of(self, key: str, candidates: list[Candidate]) -> list[Find]:
        """A person may be listed twice and named once, or two may share a name of which the witness saw one."""
        name = candidates[0].name
        sighted = self._sighted.get(key, [])
        places = [(sighting, entry, True) for sighting, entry in sighted]
        if len(places) < len(candidates) and find_name(name, self._chunk.text):
            taken = {entry for _, entry in sighted}
            elsewhere = sorted(self._elsewhere(name, taken), key=lambda place: (not place[2], len(place[1].text)))
            places += elsewhere[: len(candidates) - len(places)]
        return [
            Find(sighting, entry, _likeliest(candidates, index, entry), witnessed)
            for index, (sighting, entry, witnessed) in enumerate(places)
        ]

    def _elsewhere(self, name: str, taken: set[Entry]) -> Iterator[tuple[Sighting, Entry, bool]]:
        entries = self._chunk.entries
        for entry, following in zip(entries, (*entries[1:], None), strict=True):
            if entry in taken:
                continue
            if variant := next((each for each in entry.sightings if self._is_variant(name, each)), None):
                yield variant, entry, True
                continue
            line = _line_with(name, entry, following)
            if line is not None and (owner := self._transcribed(name, line, entry)):
                yield owner, entry, True
            elif line is not None and (could_be_name(name) or self._stands_among_names(name, line)):
                yield self._earlier.get((entry, name_key(name))) or self._witness.sight(name, line), entry, False

    def _transcribed(self, name: str, line: int, entry: Entry) -> Sighting | None:
        """The person whose record gives their name in a second script. A neighbour would be at their own DOM path."""
        for owner in entry.sightings:
            is_neighbour = self._witness.outline.lines[line].path == owner.mention.line.path
            own_place = not owner.mention.pieces if line == owner.line else not is_neighbour
            if own_place and could_be_name(name) and bool(IDEOGRAPH.match(name)) != bool(IDEOGRAPH.match(owner.name)):
                return owner
        return None

    def _stands_among_names(self, name: str, number: int) -> bool:
        """A rare name may look like a common word, but a title or a heading doesn't stand where the names do."""
        line = self._witness.outline.lines[number]
        is_heading = any(row.line is line for entry in self._chunk.entries for row in entry.headings)
        alone = name_key(name) in map(name_key, (line.text, *clauses(line.text)))
        return alone and self._names_at[line.path] >= _COMPANY and not (is_heading or find_title(name) or role_in(name))

    @cached_property
    def _names_at(self) -> Counter[int]:
        """For each DOM path, how many of the reply's names open a row there."""
        rows = (row for entry in self._chunk.entries for row in entry.rows)
        return Counter(
            row.line.path for row in rows if name_key(clean_name(row.text)) in self._named and could_be_name(row.text)
        )

    def _is_variant(self, name: str, sighting: Sighting) -> bool:
        """A longer or shorter form of a sighted name, unless the reply also has that name as it is."""
        overlap = find_name(name, sighting.name) or find_name(sighting.name, name)
        return overlap and could_be_name(name) and name_key(sighting.name) not in self._named


def _name_alone(text: str) -> str:
    """Without honorifics and titles. A last word in lower case, where rules would stop, is the model's to vouch for."""
    lead = split_name(text)
    is_part = lead.rest.isalpha() and lead.rest.islower() and not find_title(lead.rest)
    return f"{lead.name} {lead.rest}" if lead.name and is_part else clean_name(text)


def _line_with(name: str, entry: Entry, following: Entry | None) -> int | None:
    """The line where the name stands apart from those sighted. Surname and given name may be in two cells."""
    texts = [row.text for row in entry.rows]
    for sighting in entry.sightings:
        texts = [text.replace(sighting.name, " ") for text in texts]
    after = [*texts[1:], following.text if following and not following.sightings else ""]
    for row, text in zip(entry.rows, texts, strict=True):
        if find_name(name, text):
            return row.line.number
    for row, text, next_text in zip(entry.rows, texts, after, strict=True):
        if text and next_text and name_key(f"{text} {next_text}") == name_key(name) != name_key(next_text):
            return row.line.number
    return None


def _likeliest(namesakes: Sequence[Candidate], index: int, entry: Entry) -> Candidate:
    """Namesakes come in the page's order, unless their titles say otherwise."""
    in_order = namesakes[min(index, len(namesakes) - 1)]
    fitting = [each for each in namesakes if each.title and squeeze(each.title) in squeeze(entry.text)]
    return fitting[0] if fitting and in_order not in fitting else in_order


def _own_rows(find: Find, chunk: Chunk, peopled: set[Entry], witness: Witness) -> list[Row]:
    """The record; or, where the name stands alone, what follows it up to the next person or heading."""

    def belongs(entry: Entry) -> bool:
        line = entry.rows[0].line.number
        return not (entry.sightings or entry in peopled or line in witness.headings_above(line + 1))

    start = chunk.entries.index(find.entry) + 1
    nearby = chunk.entries[start : start + _NEARBY_ENTRIES] if len(find.entry.rows) == 1 else ()
    return [row for entry in (find.entry, *takewhile(belongs, nearby)) for row in entry.rows]


def _shown(find: Find, own_rows: list[Row]) -> tuple[Candidate, list[str]]:
    """The candidate with only the values that the page shows for them, and a note of each other value."""
    candidate, own, name = find.candidate, squeeze("".join(row.text for row in own_rows)), squeeze(find.sighting.name)

    def stands(value: str, text: str = own) -> bool:
        return len(value) <= _LONGEST_VALUE and squeeze(value) not in name and squeeze(value) in text

    title = candidate.title
    headings = squeeze("".join(row.text for row in find.entry.headings))
    if title and not (stands(title) or (stands(title, headings) and find_title(title.removesuffix("s")))):
        title = None
    research = tuple(dict.fromkeys(topic for topic in candidate.research if stands(topic)))
    discarded = [_note("title", candidate.title)] if candidate.title and not title else []
    discarded += [_note("research", topic) for topic in candidate.research if topic not in research]
    # Addresses are code's to find, and the chunk shows none.
    discarded += [_note("email", candidate.email)] if candidate.email else []
    return candidate.model_copy(update={"title": title, "research": research, "email": None}), discarded


def _note(field_name: str, value: str) -> str:
    return f"{field_name}: {value[:_LONGEST_NOTE]}"
