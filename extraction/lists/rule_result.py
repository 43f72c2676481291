"""Who is on the page according to the rules, with no model."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

from extraction.document.elements import and_ancestors
from extraction.document.labels import Label
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.document.tabs import Tab
from extraction.document.url_keys import article_key
from extraction.fields.emails import emails_in
from extraction.lists.headings import Headings
from extraction.lists.legend import Legend, is_about_role, legend_in, meanings
from extraction.lists.links import profile_link
from extraction.lists.mentions import Mention, mentions_in
from extraction.lists.posts import groups_in, supervisor_line
from extraction.lists.record_bounds import FEWEST
from extraction.lists.records import PagePatterns, Record, record_of
from extraction.lists.rejections import Rejected
from extraction.lists.sections import Sections
from extraction.roles.evidence import Card
from extraction.text.name_shapes import Shape
from extraction.text.name_variants import are_one_person
from extraction.text.names import find_name, name_key

_NAMESAKE_SHARE = 0.1  # more names than this with two links are people listed twice, not namesakes
_LONGEST_RECORD = 16  # lines, of someone whom only a model found


@dataclass(frozen=True, slots=True)
class Entry:
    """One record of one person. Several may share a line. `group` stands for the DOM path of the name."""

    name: str
    line: int
    record: range
    group: str
    mention: Mention = field(repr=False)
    link: str | None = None
    score: float = 1


@dataclass(eq=False)
class RuleResult:
    """What the stages found. `label` is the link that led here, and `page_headings` what the whole page is called."""

    outline: Outline
    label: str
    page_headings: tuple[str, ...]
    is_about_people: bool
    tab_strips: list[list[Tab]]
    headings: Headings
    entries: list[Entry]
    stated_total: int | None
    rejected: list[Rejected]
    _records: dict[Entry, Record] = field(default_factory=dict)
    _cards: dict[Entry, Card] = field(default_factory=dict)

    def headings_above(self, line: int) -> tuple[int, ...]:
        """Return the lines of the headings and the table header above this line, outermost first."""
        header = self.outline.columns[line].header.lines if line in self.outline.columns else ()
        return tuple(dict.fromkeys([*(heading.line.number for heading in self.headings.above(line)), *header]))

    def entry_for(self, name: str, line: int) -> Entry:
        """Return the record of someone whom only a model found on this line."""
        text = self.outline.lines[line]
        found = [mention for mention in mentions_in(text) if name_key(mention.name) == name_key(name)]
        anchor = next((p.anchor for p in text.pieces if p.anchor is not None and find_name(name, p.text)), None)
        mention = replace(found[0], name=name) if found else Mention(name, text, Shape.FAIR, anchor=anchor)
        # A name in the middle of a sentence has no record but its line.
        opens_line = not mention.pieces and bool(found or find_name(name, text.text[: 2 * len(name)]))
        return entry_of(mention, self._record_around(text) if opens_line else range(line, line + 1), self.outline)

    def lines_of(self, entry: Entry) -> list[Line]:
        """Return the record, or the person's own part of a line that holds several people."""
        if pieces := entry.mention.pieces:
            return [replace(entry.mention.line, text=" ".join(piece.text for piece in pieces), pieces=list(pieces))]
        row = next(entry.mention.line.element.iterancestors("tr"), None)
        shared = (
            n for cell in self.outline.tall_cells.get(row, ()) for n in self.outline.span(cell) if n in self.recorded
        )
        return [self.outline.lines[number] for number in (*entry.record, *shared)]

    def record(self, entry: Entry) -> Record:
        if entry not in self._records:
            self._records[entry] = record_of(
                entry.mention,
                self.lines_of(entry),
                entry.link,
                self.outline,
                self.headings.above(entry.line),
            )
        return self._records[entry]

    @cached_property
    def patterns(self) -> PagePatterns:
        return PagePatterns([self.record(entry) for entry in self.entries])

    @cached_property
    def legend(self) -> Legend:
        aside = self.recorded | self.outline.navigation
        return legend_in(line for line in self.outline.lines if line.number not in aside)

    @cached_property
    def shared(self) -> frozenset[str]:
        """Return the links and emails that are in the records of several names, and so belong to none.

        An email that only two people have is left for merging, which holds them both.
        """
        names: dict[str, dict[str, str]] = defaultdict(dict)
        for entry in self.entries:
            for value in [entry.link or "", *(found.email for found in emails_in(self.lines_of(entry)))]:
                names[value][name_key(entry.name)] = entry.name
        several = (value for value, keys in names.items() if len(keys) > (1 if "://" in value else 2))
        return frozenset(value for value in several if not are_one_person(names[value].values()))

    @cached_property
    def recorded(self) -> frozenset[int]:
        """Return the lines that are part of someone's record."""
        return frozenset(number for entry in self.entries for number in entry.record)

    @cached_property
    def sections(self) -> Sections:
        cards = [(each.mention, self.card(each)) for each in self.entries]
        return Sections(self.outline, self.headings, self.page_headings, cards)

    def card(self, entry: Entry) -> Card:
        """Return what the record says of the person's role."""
        if entry not in self._cards:
            self._cards[entry] = self._card(self.record(entry), entry.mention)
        return self._cards[entry]

    def _card(self, record: Record, mention: Mention) -> Card:
        units = (each.value for each in record.labelled if each.label is Label.DEPARTMENT)
        groups = groups_in(units, [line.text for line in record.lines])
        return Card(
            posts=record.posts,
            unknown_title=self.patterns.unknown_title(record),
            honorific=mention.before,
            marks=[*filter(is_about_role, meanings(mention, self.legend)), *groups],
            supervisor=supervisor_line(mention.name, (line.text for line in record.lines)),
            folders=self.patterns.telling_folders(record),
        )

    def _record_around(self, line: Line) -> range:
        """Return the largest element around the line that holds no other record, and no second line like this one."""
        record = range(line.number, line.number + 1)
        for element in and_ancestors(line.element):
            span = self.outline.span(element)
            if len(span) > _LONGEST_RECORD or any(n in self.recorded or n in self.outline.menus for n in span):
                break
            twins = sum(self.outline.lines[n].pieces[0].path == line.pieces[0].path for n in span)
            if twins > 1 and element.tag != "tr":
                break
            record = span
            if element.tag in ("tr", "li"):
                break
        return record


def entry_of(mention: Mention, record: range, outline: Outline, score: float = 1) -> Entry:
    link = profile_link(mention, record, outline)
    return Entry(mention.name, mention.line.number, record, f"{mention.line.path:08x}", mention, link, score)


def with_listings_joined(entries: list[Entry], headings: Headings) -> list[Entry]:
    """Return the entries with one link for a person whom a CMS gives a link under each discipline.

    Where many names still have two links, each section becomes a group of its own, so that they don't pass for
    namesakes within one list.
    """
    first_links: dict[tuple[str, str], str | None] = {}
    links: dict[tuple[str, str], set[str]] = defaultdict(set)
    for index, each in enumerate(entries):
        if each.link:
            link = first_links.setdefault((name_key(each.name), article_key(each.link)), each.link)
            entries[index] = replace(each, link=link)
            links[name_key(each.name), each.group].add(link or "")
    if sum(len(found) > 1 for found in links.values()) < max(FEWEST, _NAMESAKE_SHARE * len(links)):
        return entries
    sections = ((each, headings.above(each.line)[-1:]) for each in entries)
    return [replace(each, group=f"{each.group}/{above[0].start}") if above else each for each, above in sections]
