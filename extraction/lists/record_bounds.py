"""The lines that make up each person's record: a row, a card, or a stretch of a flat page."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from statistics import median_low
from typing import NamedTuple

from extraction.document.captions import has_heading_tag, is_caption
from extraction.document.elements import Element, style_of
from extraction.document.layout import is_within
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.document.tables import cell_span
from extraction.lists.mentions import Mention
from extraction.roles.titles import is_rank

FEWEST = 3  # like entries that make a list, and show its patterns
_LONGEST_RECORD = 80  # lines
_LONGEST_LONE_RECORD = 15  # where no neighbour shows how long a record is

_Opener = tuple[Hashable, bool]  # how a caption that opens a section is marked up, and whether it is a rank


class _Box(NamedTuple):
    """The lines of the element that is a name's own, and the element around that."""

    lines: range
    parent: Element


def record_bounds(families: Sequence[Sequence[Mention]], outline: Outline) -> dict[Mention, range]:
    """Return each name's record. It ends at the next name or a menu, and is shaped like the others in its family.

    A record is the name's *box*, such as a card or a row, and the *tail* of lines that follow it on a flat page. Both
    lie within its *room*, the lines between the names before and after.
    """
    rooms = _rooms([mention for family in families for mention in family], outline)
    boxes = {mention: box for family in families for mention, box in _boxes(family, rooms, outline).items()}
    box_starts = {mention.line.number: box.lines.start for mention, box in boxes.items()}
    firsts = (boxes[family[0]].lines.start for family in families)
    before = (line for start in firsts for line in outline.lines[max(start - 2, 0) : start])
    openers = {_opener(line) for line in before if is_caption(line)}
    records: dict[Mention, range] = {}
    for family in families:
        next_starts = {each: box_starts.get(rooms[each].stop, rooms[each].stop) for each in family}
        tails = {each: [] if each.pieces else _tail(boxes[each], next_starts[each], outline) for each in family}
        for each, length in _tail_lengths(tails, openers, outline).items():
            records[each] = range(boxes[each].lines.start, boxes[each].lines.stop + length)
    return records


def _rooms(mentions: list[Mention], outline: Outline) -> dict[Mention, range]:
    by_line: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_line[mention.line.number].append(mention)
    numbers = sorted(by_line)
    starts = [0, *(number + by_line[number][0].height for number in numbers)]
    stops = [*numbers[1:], len(outline.lines)]
    rooms = zip(numbers, starts, stops, strict=False)
    return {each: range(min(start, number), stop) for number, start, stop in rooms for each in by_line[number]}


def _boxes(family: Sequence[Mention], rooms: dict[Mention, range], outline: Outline) -> dict[Mention, _Box]:
    """Return each name's box. A name that is alone in a section gets a box no larger than the others."""
    around = {each: _own_elements(each, rooms[each], len(family) < FEWEST, outline) for each in family}
    usual = median_low(map(len, around.values()))
    return {each: _box(each, own[: max(usual, _levels_to_item(own))], outline) for each, own in around.items()}


def _own_elements(mention: Mention, room: range, is_lone: bool, outline: Outline) -> list[Element]:
    """Return the elements around the name that hold no other name, innermost first."""
    own: list[Element] = []
    element: Element | None = None if mention.pieces else mention.line.element
    while element is not None:
        span = outline.span(element)
        if not is_within(span, room) or len(span) > _LONGEST_RECORD:
            break
        if is_lone and len(span) > 1 and _is_section(span, mention.line, outline):
            break
        own.append(element)
        element = element.getparent()
    return own


def _levels_to_item(elements: list[Element]) -> int:
    """Return how many levels up the list item is. It is the box even if the name has extra wrappers."""
    return next((level for level, element in enumerate(elements, 1) if element.tag == "li"), 0)


def _is_section(span: range, name: Line, outline: Outline) -> bool:
    has_caption = any(map(is_caption, outline.lines[span.start : name.number]))
    return has_caption or (name.number not in outline.menus and not outline.menus.isdisjoint(span))


def _box(mention: Mention, elements: list[Element], outline: Outline) -> _Box:
    """Return the outermost of the elements, without a cell before the name that heads several rows."""
    number = mention.line.number
    if not elements:
        return _Box(range(number, number + mention.height), mention.line.element)
    box = elements[-1]
    span, parent = outline.span(box), box.getparent()
    tall = (outline.span(cell) for cell in box.iterchildren("td", "th") if cell_span(cell, "rowspan") > 1)
    start = max((cell.stop for cell in tall if cell and cell.stop <= number), default=span.start)
    return _Box(range(start, max(span.stop, number + mention.height)), box if parent is None else parent)


def _tail(box: _Box, next_start: int, outline: Outline) -> list[Line]:
    """Return the lines after the box that are nobody else's."""
    stop = min(next_start, outline.span(box.parent).stop, box.lines.stop + _LONGEST_RECORD)
    return outline.lines[box.lines.stop : stop]


def _tail_lengths(tails: dict[Mention, list[Line]], openers: set[_Opener], outline: Outline) -> dict[Mention, int]:
    """Return how many lines of its tail each name of a family keeps: none, unless most of the family have tails."""
    family = list(tails)
    is_lone = len(family) < FEWEST
    styles = Counter(style for tail in tails.values() for style in set(map(_style, tail)))
    usual = {style for style, count in styles.items() if 2 * count > len(family) > 1}
    lengths = {each: _own_length(each.line, tail, usual, openers, outline) for each, tail in tails.items()}
    if not is_lone and 2 * sum(map(bool, lengths.values())) < len(family):
        return dict.fromkeys(family, 0)
    longest = _LONGEST_LONE_RECORD if is_lone else max(lengths[each] for each in family[:-1]) + 1
    return {each: min(length, longest) for each, length in lengths.items()}


def _own_length(name: Line, tail: list[Line], usual: set[Hashable], openers: set[_Opener], outline: Outline) -> int:
    """Return how many lines of the tail come before a menu or the next section's heading."""

    def ends_record(line: Line) -> bool:
        is_menu = line.number in outline.menus and name.number not in outline.menus
        return is_menu or (has_heading_tag(line) and _style(line) not in usual and line is not tail[0])

    length = next((index for index, line in enumerate(tail) if ends_record(line)), len(tail))
    while length and is_caption(last := tail[length - 1]):
        is_detail = _style(last) in usual or (not usual and not has_heading_tag(last))
        if is_detail and not _opens_a_section(last, name, usual, openers):
            break
        length -= 1
    return length


def _opens_a_section(caption: Line, name: Line, usual: set[Hashable], openers: set[_Opener]) -> bool:
    """Return whether it looks like the heading before a section's first name."""
    markup, rank = _opener(caption)
    is_set_off = markup != _opener(name)[0] and _style(caption) not in usual
    return (markup, rank) in openers or (is_set_off and (markup, not rank) in openers)


def _style(line: Line) -> Hashable:
    return line.pieces[0].path


def _opener(line: Line) -> _Opener:
    return (line.path, _style(line), style_of(line.element)), is_rank(line.text)
