"""Finding the headings that apply to each line."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice, pairwise, takewhile

from extraction.document.breadcrumbs import last_crumb
from extraction.document.captions import (
    caption_text,
    has_heading_tag,
    is_brief_caption,
    is_caption,
    is_other_topic,
    is_subject,
    is_unit,
    names_people,
)
from extraction.document.controls import is_check_box, is_control, menu_around
from extraction.document.elements import HEADING_TAGS, Element, and_ancestors, style_of
from extraction.document.labels import field_label
from extraction.document.lines import Line, Piece
from extraction.document.outline import Outline
from extraction.document.tables import cell_span
from extraction.document.tabs import Tab, tab_strips
from extraction.roles.phrases import USUAL, heading_says
from extraction.roles.titles import employer_in, is_rank
from extraction.text.normalising import starts_cjk

_BANNER = 3  # lines that may share a box with a heading that governs what follows the box
_DEEPEST = 8
_LONGEST_MORE = 12  # characters of a link such as "View all"


class _Kind(Enum):
    RANK = auto()
    ROLE = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Heading:
    """It applies to the lines from `start` up to `stop`, or up to the next heading of its level."""

    text: str
    line: Line
    start: int
    stop: int
    kind: _Kind
    is_tab: bool = False


def people_tabs(outline: Outline, lines: Sequence[Line]) -> list[list[Tab]]:
    """Return the strips of tabs that divide people by rank or by unit without leaving the page."""

    def divides_people(piece: Piece) -> bool:
        return (names_people(text := piece.text.strip()) or is_unit(text)) and not outline.leads_away(piece)

    return tab_strips(outline, [line for line in lines if not is_check_box(line)], divides_people)


class Headings:
    """A page's headings, stacked by level so that those above any line can be looked up."""

    def __init__(
        self, outline: Outline, between: Sequence[Line], people: Sequence[int], strips: list[list[Tab]]
    ) -> None:
        """`between` are the lines outside menus and records, and `people` the lines of names, in order."""
        self._outline, self._people = outline, people
        in_strips = {tab.line for strip in strips for tab in strip if not has_heading_tag(outline.lines[tab.line])}
        lines = [line for line in between if line.number not in in_strips]
        known = [line for line in lines if self._is_heading(line)]
        chinese = {line.number for line in known if starts_cjk(line.text) and names_people(line.text)}
        known = [line for line in known if not (line.number - 1 in chinese and line.text.isascii())]  # translations
        known = sorted([*known, *self._like_these(known, lines)], key=lambda line: line.number)
        self._maybe_items: set[int] = set()
        found = [self._heading(line) for line in self._without_menus(known)]
        found += [heading for strip in strips for heading in self._of_tabs(strip)]
        self._starts: list[int] = []
        self._stacks: list[tuple[Heading, ...]] = []
        headed = ((each, self._next_person(each.line)) for each in found)
        opened = {(each.line.markup, first) for each, first in headed if first <= each.start + _BANNER}
        self._markups = Counter(markup for markup, _ in opened)  # how many groups of people each opens
        found = [each for each in found if each.is_tab or self._has_siblings(each) or not self._is_choice(each.line)]
        self._stack_up(sorted(found, key=lambda heading: (heading.start, not heading.is_tab)))

    def __iter__(self) -> Iterator[Heading]:
        return (stack[-1] for stack in self._stacks)

    def above(self, line: int) -> tuple[Heading, ...]:
        """Return the headings that apply to the line, outermost first."""
        index = bisect_right(self._starts, line) - 1
        return tuple(heading for heading in self._stacks[index] if line < heading.stop) if index >= 0 else ()

    def is_certain(self, heading: Heading) -> bool:
        """Return whether it is marked up as a heading, has siblings that head people too, or opens a list."""
        line = heading.line
        opens = self._next_person(line) <= line.number + _BANNER + 1 or line.number + 1 in self._outline.columns
        is_link = self._outline.leads_away(line.pieces[0])
        is_plain = not is_link and line.number not in self._maybe_items and (has_heading_tag(line) or opens)
        return heading.is_tab or self._has_siblings(heading) or is_plain

    def is_section(self, heading: Heading) -> bool:
        """Return whether it applies to only some of the page's people."""
        return not all(heading in self.above(line) for line in (*self._people[:1], *self._people[-1:]))

    def _like_these(self, known: Sequence[Line], lines: Sequence[Line]) -> Iterator[Line]:
        """Yield the lines with unknown words that are styled like the known headings and are followed by people."""
        markups = {line.markup for line in known if names_people(line.text) and not line.is_link and self._opens(line)}
        taken = {line.number for line in known}
        alike = [line for line in lines if line.markup in markups and line.number not in taken]
        heading = [line for line in alike if is_brief_caption(line.text) and self._opens(line) and not line.is_link]
        # Markup that running text has too, such as a bare paragraph, shows nothing.
        others = Counter(line.markup for line in alike) - Counter(line.markup for line in heading)
        in_records = {self._outline.lines[number].markup for number in self._people}
        return (line for line in heading if others[line.markup] <= 1 and line.markup not in in_records)

    def _opens(self, line: Line) -> bool:
        return self._next_person(line) <= line.number + _BANNER

    def _without_menus(self, lines: Sequence[Line]) -> list[Line]:
        """Return the lines without side menus, whose items look like headings, contradict each other and head nobody.

        The last item is kept if people follow it, since the sections before it may only be empty.
        """
        runs: dict[tuple[int, str, str, Hashable], list[Line]] = defaultdict(list)
        for line in filter(lambda line: names_people(line.text), lines):
            runs[self._next_person(line), line.pieces[0].element.tag, line.element.tag, style_of(line.element)].append(
                line
            )
        items: set[int] = set()
        last_before = {self._next_person(line): line for line in lines}
        for (person, *_), run in runs.items():
            if any(_exclude_each_other(*pair) for pair in pairwise(run)):
                is_kept = run[-1] is last_before[person]
                items.update(line.number for line in run[: -1 if is_kept else None])
                self._maybe_items.add(run[-1].number)
        return [line for line in lines if line.number not in items]

    def _has_siblings(self, heading: Heading) -> bool:
        return self._markups[heading.line.markup] > 1

    def _is_choice(self, line: Line) -> bool:
        """Return whether it is a control, or a link to a place further down the page."""
        anchor = line.pieces[0].anchor
        jumps = anchor is not None and len(target := anchor.get("href", "")) > 1 and target[0] == "#"
        return not has_heading_tag(line) and (is_control(line) or jumps) and not self._opens_a_fold(line)

    def _opens_a_fold(self, line: Line) -> bool:
        folds = any(name.endswith(("-toggle", "-expanded")) for name in map(str, line.pieces[0].element.attrib))
        return folds and self._next_person(line) == line.number + 1

    def _is_in_menu(self, line: Line) -> bool:
        menu = menu_around(line, self._outline)
        span = range(0) if menu is None else self._outline.span(menu)
        return bool(span) and bisect_left(self._people, span.start) == bisect_left(self._people, span.stop)

    def _is_heading(self, line: Line) -> bool:
        is_set_off = is_caption(line) or (is_subject(line.text) and not line.is_link and self._opens(line))
        if not is_set_off or last_crumb(line) or (field_label(line.text) and not self._label_may_head(line)):
            return False
        is_breadcrumb = line.text.endswith(" /")
        if is_breadcrumb or (names_people(line.text) and self._is_in_menu(line)):
            return False
        if self._ends_a_row(line) or (is_rank(line.text) and employer_in(line.text) and not has_heading_tag(line)):
            return False
        if not self._outline.leads_away(line.pieces[0]):
            return sum(self._outline.leads_away(piece) for piece in line.pieces) < 2
        if has_heading_tag(line):
            return not self._has_linked_twin(line)
        return len({piece.anchor for piece in line.pieces}) == 1 and not self._is_among_links(line)

    def _ends_a_row(self, line: Line) -> bool:
        """Return whether it follows other cells and no name follows it, as the rank of someone who was missed does."""
        row = line.element.getparent()
        if line.element.tag != "td" or row is None or not names_people(line.text):
            return False
        span = self._outline.span(row)
        return span.start < self._outline.span(line.element).start and self._next_person(line) >= span.stop

    def _has_linked_twin(self, line: Line) -> bool:
        """Return whether a similar link is next to it, as in a side menu that is made of heading tags."""
        beside = self._outline.lines[max(line.number - 1, 0) : line.number + 2]
        twins = (each for each in beside if each is not line and each.path == line.path)
        return any(
            each.element.getparent() is line.element.getparent() and self._outline.leads_away(each.pieces[0])
            for each in twins
        )

    def _label_may_head(self, line: Line) -> bool:
        """Return whether a field's label heads a section here, as `教师` and `办公室` may."""
        return has_heading_tag(line) or (names_people(line.text) and self._next_person(line) == line.number + 1)

    def _next_person(self, line: Line) -> int:
        """Return the line of the next name, or the end of the page."""
        following = bisect_right(self._people, line.number)
        return self._people[following] if following < len(self._people) else len(self._outline.lines) + _BANNER

    def _is_among_links(self, line: Line) -> bool:
        """Return whether it looks like a side menu's item: it follows a similar line, or no people follow it."""
        before = self._outline.line_above(line)
        follows_entry = before is not None and before.pieces[0].path == line.pieces[0].path and is_caption(before)
        return follows_entry or self._next_person(line) > line.number + 2

    def _heading(self, line: Line) -> Heading:
        return Heading(line.text, line, line.number + 1, self._reach(line), _kind(line.text))

    def _of_tabs(self, strip: list[Tab]) -> Iterator[Heading]:
        spans = [self._outline.span(tab.panel) for tab in strip if tab.panel is not None]
        sizes = [bisect_left(self._people, span.stop) - bisect_left(self._people, span.start) for span in spans]
        if len(spans) > 2 and set(sizes) == {1} and not any(tab.is_named for tab in strip):
            return  # a menu that happens to have as many items as the list after it has people
        for tab in strip:
            if tab.panel is not None and (span := self._outline.span(tab.panel)):
                yield Heading(
                    tab.text, self._outline.lines[tab.line], span.start, span.stop, _kind(tab.text), is_tab=True
                )

    def _reach(self, line: Line) -> int:
        """Return the end of the nearest element that holds the heading and some content."""
        wanted = min(line.number + _BANNER + 1, self._next_person(line))
        linked = self._outline.leads_away(line.pieces[0]) and not has_heading_tag(line)
        holder = line.element
        while wanted not in (span := self._outline.span(holder)) and (parent := holder.getparent()) is not None:
            # An item with more in it is a card whose name was missed, and a linked item is a menu's.
            if (holder.tag in ("li", "article", "aside") and (len(span) > 1 or linked)) or self._heads_a_teaser(
                line, span
            ):
                return span.stop
            holder = parent
        return self._outline.span(_last_row(holder, line.element) if holder.tag == "tr" else holder).stop

    def _heads_a_teaser(self, heading: Line, box: range) -> bool:
        """Return whether the heading stands over its own links in this box, as in a teaser. A banner has none."""
        below = self._outline.lines[heading.number + 1 : box.stop]
        if below and is_other_topic(heading.text):
            return True
        return any(line.is_link and len(line.text) > _LONGEST_MORE and not last_crumb(line) for line in below)

    def _is_superseded(self, old: Heading, new: Heading) -> bool:
        """Return whether the new heading ends the old one, however differently the two are marked up."""
        if old.is_tab or old.kind is _Kind.OTHER:
            return False
        first = self._next_person(old.line)
        if first > new.line.number:
            return _is_higher(new.line.element, old.line.element)
        is_direct = self.above(first)[-1:] == (old,)
        return is_direct and new.kind is not _Kind.OTHER and not _is_higher(old.line.element, new.line.element)

    def _stack_up(self, found: list[Heading]) -> None:
        stack: list[Heading] = []
        for index, heading in enumerate(found):
            stack = [each for each in stack[-_DEEPEST:] if each.stop > heading.start]
            if not heading.is_tab:
                stack = stack[: _left_open(stack, heading, _run_length(found, index))]
                stack = [each for each in stack if not self._is_superseded(each, heading)]
            stack.append(heading)
            self._starts.append(heading.start)
            self._stacks.append(tuple(stack))


def _exclude_each_other(above: Line, below: Line) -> bool:
    """Return whether the second can't be a part of the first, as "Serving" is no part of "Retired"."""
    outer, inner = heading_says(above.text), heading_says(below.text)
    if not (outer and inner) or outer.strength < USUAL or starts_cjk(above.text) != starts_cjk(below.text):
        return False
    if outer.is_rank:
        return caption_text(above.text) != caption_text(below.text)
    return outer.role != inner.role and not inner.is_rank and inner.strength >= USUAL


def _kind(text: str) -> _Kind:
    return _Kind.RANK if is_rank(caption_text(text)) else _Kind.ROLE if names_people(text) else _Kind.OTHER


def _last_row(row: Element, inside: Element) -> Element:
    """Return where a heading at a table's side ends: the last row that its cell spans, or else the table."""
    cell = next((each for each in and_ancestors(inside) if each.getparent() is row), row)
    rows, table = cell_span(cell, "rowspan"), row.getparent()
    if rows == 1:
        return row if table is None else table
    return [row, *islice(row.itersiblings("tr"), rows - 1)][-1]


def _run_length(found: list[Heading], index: int) -> int:
    """Return how many similar headings follow each other directly, such as a unit's and then its first rank's."""
    first = found[index]
    following = enumerate(found[index : index + _DEEPEST], first.start)
    return sum(
        takewhile(bool, (each.start == start and each.line.path == first.line.path for start, each in following))
    )


def _left_open(stack: list[Heading], heading: Heading, run: int) -> int:
    """Return how many open headings stay open. If all have one style, their kinds and their order give the levels."""
    alike = [depth for depth, each in enumerate(stack) if each.line.path == heading.line.path and not each.is_tab]
    ended = [depth for depth in alike if stack[depth].kind is heading.kind]
    ended += [depth for depth, each in enumerate(stack) if _outranks(heading.line.element, each.line.element)]
    if alike and stack[alike[-1]].start < heading.start - 1:
        ended += alike[-run:]
    return min(ended, default=len(stack))


def _outranks(new: Element, old: Element) -> bool:
    return _is_higher(new, old) and new.getparent() is old.getparent()


def _is_higher(one: Element, other: Element) -> bool:
    return one.tag in HEADING_TAGS and other.tag in HEADING_TAGS and one.tag < other.tag
