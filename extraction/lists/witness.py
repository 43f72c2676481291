"""Code's own list of who seems to be on the page."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from extraction.document.captions import is_other_topic, names_people
from extraction.document.layout import Layout
from extraction.document.menus import border_lines, navigation_lines
from extraction.document.outline import Line, Outline
from extraction.document.tables import columns_of
from extraction.document.tabs import tab_strips
from extraction.document.totals import stated_total
from extraction.fields.emails import addresses_in
from extraction.fields.name_shapes import Shape
from extraction.fields.names import find_name, name_key
from extraction.fields.roles import heading_role
from extraction.lists.candidates import Mention, mentions_in
from extraction.lists.families import FEWEST
from extraction.lists.headings import Heading, Headings, announcements, page_headings
from extraction.lists.links import article_key, profile_link
from extraction.lists.selection import Selection
from extraction.records import Role

_NAMESAKE_SHARE = 0.1  # more names than this with two links are people listed twice, not namesakes
_TOPIC_REACH = 8  # lines between a heading such as "Seminars" and the first name that it explains away


@dataclass(frozen=True, slots=True)
class Sighting:
    """One record of one person. Several may share a line. `group` stands for the DOM path of the name."""

    name: str
    line: int
    record: range
    group: str
    mention: Mention = field(repr=False)
    link: str | None = None


class Witness:
    def __init__(self, outline: Outline, label: str = "") -> None:
        self.outline = outline
        self.layout = layout = Layout(outline)
        self.columns = columns_of(outline, layout)
        self.page_headings = page_headings(outline, label)
        self.is_about_people = any(map(names_people, [*self.page_headings, *announcements(outline)]))
        navigation = navigation_lines(layout)
        self.menus = navigation | border_lines(outline, layout)
        selection = Selection(layout, self.columns, navigation, self.menus)
        records = selection.records(self.is_about_people)
        mentions = sorted(records, key=lambda mention: mention.line.number)
        taken = navigation.union(*records.values(), *(column.header.lines for column in self.columns.values()))
        self.tab_strips = tab_strips(outline, layout, taken)
        self.headings = Headings(outline, layout, taken, [each.line.number for each in mentions], self.tab_strips)
        self.sightings = self._relisted([self._sighting(each, records[each]) for each in self._listed(mentions)])
        self.stated_total = stated_total(line for line in outline.lines if line.number not in taken)

    def headings_above(self, line: int) -> tuple[int, ...]:
        """The lines of the headings and the table header that govern this one, outermost first."""
        header = self.columns[line].header.lines if line in self.columns else ()
        return tuple(dict.fromkeys([*(heading.line.number for heading in self.headings.above(line)), *header]))

    def sight(self, name: str, line: int) -> Sighting:
        """For someone whom a model found on this line and the witness did not."""
        text = self.outline.lines[line]
        found = [mention for mention in mentions_in(text) if name_key(mention.name) == name_key(name)]
        anchor = next((p.anchor for p in text.pieces if p.anchor is not None and find_name(name, p.text)), None)
        mention = replace(found[0], name=name) if found else Mention(name, text, Shape.FAIR, anchor=anchor)
        # A name in the middle of a sentence has no record but its line.
        opens_line = not mention.pieces and bool(found or find_name(name, text.text[: 2 * len(name)]))
        return self._sighting(mention, self._record_around(text) if opens_line else range(line, line + 1))

    def lines_of(self, sighting: Sighting) -> list[Line]:
        """The record, or the person's own part of a line that holds several."""
        if pieces := sighting.mention.pieces:
            return [replace(sighting.mention.line, text=" ".join(piece.text for piece in pieces), pieces=list(pieces))]
        return self.outline.lines[sighting.record.start : sighting.record.stop]

    @cached_property
    def shared(self) -> frozenset[str]:
        """The links and addresses that stand in the records of several names, and so belong to none.

        An address that just two claim is left for merging, which holds them both.
        """
        names: dict[str, set[str]] = defaultdict(set)
        for sighting in self.sightings:
            for value in [sighting.link or "", *(address.email for address in addresses_in(self.lines_of(sighting)))]:
                names[value].add(name_key(sighting.name))
        return frozenset(value for value, keys in names.items() if len(keys) > (1 if "://" in value else 2))

    @cached_property
    def recorded(self) -> frozenset[int]:
        """The lines that are part of someone's record."""
        return frozenset(number for sighting in self.sightings for number in sighting.record)

    @cached_property
    def sets_faculty_apart(self) -> bool:
        """Whether a heading on the page names those who teach, so that "Staff" are the others."""
        return any(heading_role(heading.text) is Role.FACULTY for heading in self.headings)

    def _sighting(self, mention: Mention, record: range) -> Sighting:
        link = profile_link(mention, record, self.outline, self.layout)
        return Sighting(mention.name, mention.line.number, record, f"{mention.line.path:08x}", mention, link)

    def _relisted(self, sightings: list[Sighting]) -> list[Sighting]:
        """A CMS may give one person a link of their own under each discipline, which must not make two people."""
        first_links: dict[tuple[str, str], str | None] = {}
        links: dict[tuple[str, str], set[str]] = defaultdict(set)
        for index, each in enumerate(sightings):
            if each.link:
                link = first_links.setdefault((name_key(each.name), article_key(each.link)), each.link)
                sightings[index] = replace(each, link=link)
                links[name_key(each.name), each.group].add(link or "")
        if sum(len(found) > 1 for found in links.values()) < max(FEWEST, _NAMESAKE_SHARE * len(links)):
            return sightings
        sections = ((each, self.headings.above(each.line)[-1:]) for each in sightings)
        return [replace(each, group=f"{each.group}/{above[0].start}") if above else each for each, above in sections]

    def _record_around(self, line: Line) -> range:
        """The largest element around the line that holds no other record, and no second line like this one."""
        record = range(line.number, line.number + 1)
        for element in (line.element, *line.element.iterancestors()):
            span = self.layout.span(element)
            if len(span) > 2 * _TOPIC_REACH or not self.recorded.isdisjoint(span) or not self.menus.isdisjoint(span):
                break
            twins = sum(self.outline.lines[n].pieces[0].path == line.pieces[0].path for n in span)
            if twins > 1 and element.tag != "tr":
                break
            record = span
            if element.tag in ("tr", "li"):
                break
        return record

    def _listed(self, mentions: list[Mention]) -> Iterator[Mention]:
        """Without those whom the page only mentions, under a heading such as "Seminars" or "Publications"."""
        for topic, under in groupby(mentions, self._other_topic):
            section = list(under)
            far = topic and section[0].line.number - topic.start > _TOPIC_REACH
            if (
                not topic
                or (far and (len(section) >= FEWEST or section[0].anchor is not None))
                or self._is_directory(section)
            ):
                yield from section

    def _other_topic(self, mention: Mention) -> Heading | None:
        for heading in reversed(self.headings.above(mention.line.number)):
            if is_other_topic(heading.text):
                return heading
            if names_people(heading.text):
                break
        return None

    def _is_directory(self, section: list[Mention]) -> bool:
        """A box of news may stand just before the list, but its speakers are no links and show no addresses."""
        lines = self.outline.lines[section[0].line.number : section[-1].line.number + _TOPIC_REACH // 2]
        linked = sum(each.anchor is not None for each in section)
        in_a_row = 2 * len(section) > section[-1].line.number - section[0].line.number and not section[0].pieces
        if 2 * linked > len(section) >= FEWEST and (in_a_row or self.is_about_people):
            return True
        return len(section) > 1 and 2 * len(addresses_in(lines)) > len(section)


def survey(outline: Outline, label: str = "") -> Witness:
    """`label` is the text of the link that led here, and counts as an outermost heading."""
    return Witness(outline, label)
