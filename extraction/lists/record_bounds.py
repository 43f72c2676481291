"""The lines that make up each person's record: a row, a card, or a stretch of a flat page."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from statistics import median_low

from extraction.document.captions import has_heading_tag, is_caption
from extraction.document.elements import Element, style_of
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.document.tables import cell_span
from extraction.fields.roles import is_rank
from extraction.lists.mentions import Mention

FEWEST = 3  # like entries that make a list, and show its habits
_LONGEST_RECORD = 80  # lines
_LONGEST_LONE_RECORD = 15  # where no neighbour shows how long a record is


def record_bounds(families: Sequence[Sequence[Mention]], outline: Outline) -> dict[Mention, range]:
    """Return each name's record, which reaches as far as its neighbours, its family's habit and the menus allow."""
    return _Bounds(outline).of(families)


class _Bounds:
    def __init__(self, outline: Outline) -> None:
        self._layout, self._borders = outline, outline.menus
        self._openers: set[tuple[Hashable, bool]] = set()

    def of(self, families: Sequence[Sequence[Mention]]) -> dict[Mention, range]:
        everyone = [mention for family in families for mention in family]
        rooms = self._rooms(everyone)
        boxes = {mention: box for family in families for mention, box in self._boxes(family, rooms).items()}
        starts = {mention.line.number: boxes[mention][0].start for mention in everyone}
        firsts = (boxes[family[0]][0].start for family in families)
        before = (line for start in firsts for line in self._layout.lines[max(start - 2, 0) : start])
        self._openers = {_opener(line) for line in before if is_caption(line)}
        records: dict[Mention, range] = {}
        for family in families:
            tails = {
                each: self._tail(each, boxes[each], starts.get(rooms[each].stop, rooms[each].stop)) for each in family
            }
            lengths = self._tail_lengths(family, tails)
            records |= {each: range(boxes[each][0].start, boxes[each][0].stop + lengths[each]) for each in family}
        return records

    def _rooms(self, mentions: list[Mention]) -> dict[Mention, range]:
        """The lines between the names before and after."""
        by_line: dict[int, list[Mention]] = defaultdict(list)
        for mention in mentions:
            by_line[mention.line.number].append(mention)
        numbers = sorted(by_line)
        starts = [0, *(number + by_line[number][0].height for number in numbers)]
        stops = [*numbers[1:], len(self._layout.lines)]
        rooms = zip(numbers, starts, stops, strict=False)
        return {each: range(min(start, number), stop) for number, start, stop in rooms for each in by_line[number]}

    def _boxes(self, family: Sequence[Mention], rooms: dict[Mention, range]) -> dict[Mention, tuple[range, Element]]:
        """The lines of each name's own element, and the element around that.

        One who is alone in a section gets no more than the others.
        """
        ladders = {each: self._ladder(each, rooms[each], len(family) < FEWEST) for each in family}
        usual = median_low(len(ladder) for ladder in ladders.values())
        return {
            each: self._box(each, ladder[: max(usual, self._rungs_to_item(ladder))]) for each, ladder in ladders.items()
        }

    def _rungs_to_item(self, ladder: list[Element]) -> int:
        """A name in extra wrappers still reaches its list item."""
        return next((rung + 1 for rung, element in enumerate(ladder) if element.tag == "li"), 0)

    def _ladder(self, mention: Mention, room: range, lone: bool) -> list[Element]:
        """The elements around the name that hold no other name, innermost first."""
        ladder: list[Element] = []
        element: Element | None = None if mention.pieces else mention.line.element
        while element is not None:
            span = self._layout.span(element)
            if span.start < room.start or span.stop > room.stop or len(span) > _LONGEST_RECORD:
                break
            if lone and len(span) > 1 and self._is_section(span, mention.line.number):
                break
            ladder.append(element)
            element = element.getparent()
        return ladder

    def _is_section(self, span: range, name: int) -> bool:
        opened = any(map(is_caption, self._layout.lines[span.start : name]))
        return opened or (name not in self._borders and any(number in self._borders for number in span))

    def _box(self, mention: Mention, ladder: list[Element]) -> tuple[range, Element]:
        number = mention.line.number
        if not ladder:
            return range(number, number + mention.height), mention.line.element
        span, parent = self._layout.span(ladder[-1]), ladder[-1].getparent()
        tall = (
            self._layout.span(cell) for cell in ladder[-1].iterchildren("td", "th") if cell_span(cell, "rowspan") > 1
        )
        start = max((cell.stop for cell in tall if cell and cell.stop <= number), default=span.start)
        return range(start, max(span.stop, number + mention.height)), ladder[-1] if parent is None else parent

    def _tail(self, mention: Mention, box: tuple[range, Element], next_start: int) -> list[Line]:
        """The lines after the name's own element that are nobody else's."""
        own, around = box
        if mention.pieces:
            return []
        stop = min(next_start, self._layout.span(around).stop, own.stop + _LONGEST_RECORD)
        return self._layout.lines[own.stop : stop]

    def _tail_lengths(self, family: Sequence[Mention], tails: dict[Mention, list[Line]]) -> dict[Mention, int]:
        """Lines after a name are its record's only where that is the rule, and never the next section's heading."""
        lone = len(family) < FEWEST
        styles = Counter(style for tail in tails.values() for style in set(map(_style, tail)))
        usual = {style for style, count in styles.items() if 2 * count > len(family) > 1}
        lengths = {each: self._own_lines(each, tail, usual) for each, tail in tails.items()}
        if not lone and 2 * sum(map(bool, lengths.values())) < len(family):
            return dict.fromkeys(family, 0)
        longest = _LONGEST_LONE_RECORD if lone else max(lengths[each] for each in family[:-1]) + 1
        return {each: min(length, longest) for each, length in lengths.items()}

    def _own_lines(self, mention: Mention, tail: list[Line], usual: set[Hashable]) -> int:
        def ends_record(line: Line) -> bool:
            is_border = line.number in self._borders and mention.line.number not in self._borders
            return is_border or (has_heading_tag(line) and _style(line) not in usual and line is not tail[0])

        length = next((index for index, line in enumerate(tail) if ends_record(line)), len(tail))
        while length and is_caption(last := tail[length - 1]):
            is_detail = _style(last) in usual or (not usual and not has_heading_tag(last))
            if is_detail and not self._opens_a_section(last, mention.line, usual):
                break
            length -= 1
        return length

    def _opens_a_section(self, caption: Line, name: Line, usual: set[Hashable]) -> bool:
        """Return whether it looks like a heading before a first name. One in the records' own style must read alike."""
        look, rank = _opener(caption)
        is_set_off = look != _opener(name)[0] and _style(caption) not in usual
        return (look, rank) in self._openers or (is_set_off and (look, not rank) in self._openers)


def _style(line: Line) -> Hashable:
    return line.pieces[0].path


def _opener(line: Line) -> tuple[Hashable, bool]:
    return (line.path, _style(line), style_of(line.element)), is_rank(line.text)
