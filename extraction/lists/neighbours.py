"""Features from the other candidates: a text in the same place as names is a name, unless it is a field of a record."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import dropwhile, pairwise
from statistics import median_low
from typing import NamedTuple

from extraction.document.captions import is_caption, names_people
from extraction.document.elements import Element, and_ancestors, style_of
from extraction.document.labels import Label, field_label
from extraction.document.layout import is_within
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.lists.mentions import Mention
from extraction.lists.own_features import Features
from extraction.text.name_shapes import Shape, surname_length
from extraction.text.normalising import starts_cjk

_BESIDE = 2  # lines of a slot on each side that make its local share
_SMALL_LIST = 2  # names added to the largest list, so that a tiny one outweighs nobody
_LONGEST_CARD = 60  # lines
_LONGEST_FLAT_RECORD = 12
_LONGEST_URL = 200
_HAN_NAME = 3  # characters; one that is also a word, as 高速 is, still fills its place in a grid
_GRID_SHARE = 0.75
_FOLDER = re.compile(r"[^/=]*/?(?:(?:index|main|list|page)\.\w{2,5})?$")
_LIKE_SIZE = 0.8  # a list of owners is hardly shorter than the list of their fields


class Slots(NamedTuple):
    """Several ways to say where a line stands. Sites differ in which of them tells a name from its neighbours."""

    inline: Hashable  # the tags above its text
    styled: Hashable  # the classes around it
    column: Hashable  # its block's place among its siblings
    box: Hashable  # the element that it shares with the lines beside it
    link: Hashable  # the folder that its link leads into


class Neighbours:
    """The candidates' places are worked out once. The features depend on their scores so far."""

    def __init__(self, mentions: Sequence[Mention], outline: Outline) -> None:
        self._mentions, self._outline = mentions, outline
        self._numbers = [each.line.number for each in mentions]
        self._on_line = Counter(self._numbers)
        lines = (line for line in outline.lines if line.number not in outline.navigation)
        counted = (line for line in lines if line.number in self._on_line or not _is_neutral(line))
        self._slots = {line.number: _slots(line, outline, self._on_line) for line in counted}
        self._members: dict[Hashable, list[int]] = defaultdict(list)
        self._sizes: Counter[Hashable] = Counter()
        for number, keys in self._slots.items():
            for key in keys:
                self._members[key].append(number)
                self._sizes[key] += self._on_line[number] or 1
        self._markups: list[Hashable] = [(self._slots[n].inline, self._slots[n].styled) for n in self._numbers]
        self._alike = Counter(self._markups)
        self._owners: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for relation, owner, index in (*self._cards(), *self._rows()):
            if mentions[owner].name != mentions[index].name:
                self._owners[index].append((relation, owner))

    def features(self, scores: Sequence[float]) -> list[Features]:
        """Return each candidate's features from the others' scores. Its own score is left out of every share."""
        by_line: dict[int, float] = defaultdict(float)
        totals: dict[Hashable, float] = defaultdict(float)
        best: dict[Hashable, dict[str, float]] = defaultdict(dict)
        for mention, markup, score in zip(self._mentions, self._markups, scores, strict=True):
            by_line[mention.line.number] += score / self._on_line[mention.line.number]
            best[markup][mention.name] = max(score, best[markup].get(mention.name, 0))
            for key in self._slots[mention.line.number]:
                totals[key] += score
        # How many people each kind of markup has: the sum of its scores, with each name once.
        masses = {markup: sum(names.values()) for markup, names in best.items()}
        content = {
            markup for markup, n in zip(self._markups, self._numbers, strict=True) if n not in self._outline.menus
        }
        fields = [self._as_field(index, scores, masses) for index in range(len(scores))]
        in_records: dict[Hashable, float] = defaultdict(float)
        for markup, as_field in zip(self._markups, fields, strict=True):
            in_records[markup] += max(as_field.get("in_card", 0), as_field.get("after_a_name", 0))
        largest, found = max((masses[markup] for markup in content), default=0), []
        for index, (number, markup, score) in enumerate(zip(self._numbers, self._markups, scores, strict=True)):
            keys = zip(Slots._fields, self._slots[number], strict=True)
            shares = {f"{kind}_share": (totals[key] - score) / (self._sizes[key] - 0.5) for kind, key in keys}
            local = self._local_share(number, by_line)
            above = by_line.get(number - 1, 0)
            outweighed = max(largest - masses[markup], 0) / (largest + _SMALL_LIST)
            context = {
                "best_share": max(shares.values()),
                "peers_are_fields": (in_records[markup] / (self._alike[markup] + 1)) ** 2,
                "between_names": min(above, by_line.get(number + 1, 0)),
                "detail_of_name_above": above * (1 - local) * (1 - by_line.get(number + 1, 0)),
                "heading_of_names_below": by_line.get(number + 1, 0) * (1 - max(shares.values())),
                "outweighed": outweighed,
                "menu_beside_a_list": outweighed * (number in self._outline.menus),
            }
            found.append(shares | context | fields[index])
        return found

    def _local_share(self, number: int, by_line: dict[int, float]) -> float:
        if self._on_line[number] > 1:
            return by_line[number]
        members = self._members[self._slots[number].inline]
        place = bisect_left(members, number)
        beside = [each for each in members[max(place - _BESIDE, 0) : place + _BESIDE + 1] if each != number]
        return sum(by_line.get(each, 0) for each in beside) / (len(beside) + 0.5)

    def _as_field(self, index: int, scores: Sequence[float], masses: dict[Hashable, float]) -> Features:
        """Return how surely it stands in someone else's record: as an advisor, a chair or a transcription."""
        found: Features = {}
        for relation, owner in self._owners.get(index, ()):
            if masses[self._markups[owner]] >= _LIKE_SIZE * masses[self._markups[index]]:
                is_transcription = starts_cjk(self._mentions[owner].name) != starts_cjk(self._mentions[index].name)
                for name in (relation, "transcription") if is_transcription and owner < index else (relation,):
                    found[name] = max(found.get(name, 0), scores[owner])
        return found

    def _cards(self) -> Iterator[tuple[str, int, int]]:
        """Yield the candidates that stand in another's card, or on a flat page before the next like that one."""
        by_markup: dict[Hashable, list[int]] = defaultdict(list)
        for index, markup in enumerate(self._markups):
            if not self._mentions[index].pieces:
                by_markup[markup].append(index)
        for markup, owners in by_markup.items():
            borders = [-1, *(self._numbers[owner] for owner in owners), len(self._outline.lines)]
            is_flat = len(owners) > 1 and median_low(b - a for a, b in pairwise(borders[1:-1])) > 1
            for owner, before, number, after in zip(owners, borders, borders[1:], borders[2:], strict=False):
                card = self._card(self._mentions[owner].line, range(before + 1, after), len(owners) == 1)
                flat_stop = min(after, number + _LONGEST_FLAT_RECORD) if is_flat and len(card) == 1 else 0
                stop = max(card.stop, flat_stop)
                for index in range(bisect_left(self._numbers, card.start), bisect_left(self._numbers, stop)):
                    is_sibling = len(owners) == 1 and self._mentions[index].line.path == self._mentions[owner].line.path
                    if self._markups[index] != markup and not is_sibling:
                        yield "after_a_name" if flat_stop else "in_card" if index > owner else "tops_card", owner, index

    def _card(self, line: Line, room: range, is_lone: bool) -> range:
        card, longest = range(line.number, line.number + 1), _LONGEST_FLAT_RECORD if is_lone else _LONGEST_CARD
        for element in and_ancestors(line.element):
            span = self._outline.span(element)
            if not is_within(span, room) or len(span) > longest:
                break
            card = span
            if element.tag == "li" or (len(card) > 1 and (is_lone or element.tag in ("tr", "article"))):
                break
        return card

    def _rows(self) -> Iterator[tuple[str, int, int]]:
        """Yield the later names of a table's row, unless the row is a grid of people."""
        rows: dict[Element, dict[int, int]] = defaultdict(dict)
        for index, mention in enumerate(self._mentions):
            block = mention.line.element
            cell = block if block.tag == "td" else next(block.iterancestors("td"), block)
            is_name = mention.shape >= Shape.FAIR or (len(mention.name) <= _HAN_NAME and surname_length(mention.name))
            is_alone = cell.tag == "td" and len(self._outline.span(cell)) == 1
            if is_name and is_alone and (row := cell.getparent()) is not None:
                rows[row][self._outline.place(cell)] = index
        for row, named in rows.items():
            if len(named) > 1 and not _is_grid(list(named), [bool(self._outline.span(cell)) for cell in row]):
                indexes = list(dropwhile(lambda index: self._mentions[index].shape < Shape.FAIR, named.values()))
                yield from (("later_in_row", indexes[0], index) for index in indexes[1:])


def _is_grid(places: list[int], filled: list[bool]) -> bool:
    """Return whether names fill the row, or recur evenly in it, as in `姓名 | 邮箱 | 姓名 | 邮箱`."""
    period, cells = places[1] - places[0], len(filled)
    is_even = period > 1 and cells >= 2 * period and 0 in (cells % period, (cells - places[0]) % period)
    return is_even or len(places) >= _GRID_SHARE * sum(filled[places[0] :])


def _slots(line: Line, outline: Outline, on_line: Counter[int]) -> Slots:
    element, parent, first = line.element, line.element.getparent(), line.pieces[0]
    span = outline.span(element)
    # The first line of a block differs from those after a <br>, unless the block is nothing but a list of names.
    is_later = line.number > span.start or (len(span) > _BESIDE and all(number in on_line for number in span))
    row = "run" if on_line[line.number] > 1 else is_later
    ends_box = line.number + 1 == len(outline.lines) or outline.lines[line.number + 1].path != line.path
    href = "" if first.anchor is None else first.anchor.get("href", "")[:_LONGEST_URL]
    return Slots(
        link=("link", _FOLDER.sub("", href, count=1) or line.number),
        inline=("inline", first.path, row),
        styled=("styled", style_of(first.element), style_of(element), style_of(parent), row),
        column=("column", line.path, row, _field_of(line) or outline.place(_cell_of(element, outline))),
        box=("box", line.path, outline.holder(element, line.number + (-1 if ends_box else 1))),
    )


def _cell_of(block: Element, outline: Outline) -> Element:
    """Return the table's cell that holds only this block, as a word processor writes cells, or else the block."""
    cell = next(block.iterancestors("td"), block)
    return cell if block.tag != "td" and outline.span(cell) == outline.span(block) else block


def _field_of(line: Line) -> Label | None:
    label, colon, _ = line.text.replace(":", "：").partition("：")
    return field_label(label) if colon else None


def _is_neutral(line: Line) -> bool:
    """Return whether it is a heading or a label. Those don't count against a list of names."""
    text = line.text
    is_heading = len(text) < 20 and names_people(text) and is_caption(line)
    return len(text) < 2 or not any(map(str.isalpha, text)) or field_label(text) is not None or is_heading
