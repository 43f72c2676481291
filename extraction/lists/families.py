"""Repeated structure: where most texts in one slot of the page look like names, the rest in that slot are names too."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from extraction.document.captions import is_caption, is_unit, last_crumb, names_people
from extraction.document.elements import style_of
from extraction.document.labels import NAME_LABELS, field_label
from extraction.document.layout import Layout
from extraction.document.lines import Line
from extraction.document.tables import Column
from extraction.fields.name_shapes import Shape
from extraction.fields.text import HAN, starts_cjk
from extraction.fields.titles import find_title
from extraction.lists.mentions import Mention

FEWEST = 3  # different names that make a slot a list
_NAME_SHARE = 0.6
_SURE_SHARE = 0.7  # above it, the slot vouches even for what hardly looks like a name
_KNOWN_SHARE = 0.2  # of a list's names are made of known parts; of a list of labs or places, next to none
_DISTINCT_SHARE = 0.2  # a column of towns or advisors repeats itself
_NEAR = 3  # lines after a name within which its title or address stands
_SHORT = 100
_POST_BYTES = 45
_CLAUSE = re.compile(f"[，,、；;：:。/|]|(?<=[{HAN}]) ")


class Slots(NamedTuple):
    """Several ways to say where a line stands. Sites differ in which of them tells a name from its neighbours."""

    inline: Hashable
    styled: Hashable
    block: Hashable
    column: Hashable
    inner_column: Hashable
    listed: Hashable
    announced: Hashable  # a column that its header calls "Name", or None


def find_families(
    mentions: Sequence[Mention], lines: Iterable[Line], layout: Layout, columns: dict[int, Column]
) -> list[list[Mention]]:
    """The mentions that stand in a slot of names, each with the largest such slot, largest first."""
    on_line = Counter(mention.line.number for mention in mentions)
    slots = {
        line.number: _slots(line, layout, columns.get(line.number), on_line[line.number] > 1)
        for line in lines
        if line.number in on_line or not _is_neutral(line)
    }
    sizes: Counter[Hashable] = Counter()
    for number, keys in slots.items():
        for key in keys:
            sizes[key] += on_line[number] or 1
    likely: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        for key in slots[mention.line.number] if mention.shape >= Shape.FAIR else ():
            likely[key].append(mention)
    lists = {
        key for key, found in likely.items() if key and _is_list(found, sizes[key], layout, isinstance(key, Column))
    }
    weak = Counter(key for each in mentions if each.shape is Shape.WEAK for key in slots[each.line.number])
    shares = {key: (len(likely[key]) + weak[key] / 2) / sizes[key] for key in lists}
    families: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        own = slots[mention.line.number]
        keys_of_names = [key for key in own if key in shares]
        key = max(keys_of_names, key=lambda key: len(likely[key]), default=None)
        if key and (
            mention.shape >= Shape.FAIR or (_is_near(mention, likely[key]) and _is_vouched_for(mention, own, shares))
        ):
            families[key].append(mention)
    return sorted(families.values(), key=lambda family: (-len(family), family[0].line.number))


def is_corroborated(mention: Mention, layout: Layout) -> bool:
    """Whether an honorific, a title or an address stands with the name."""
    after = mention.line.number + mention.height
    near = [] if mention.pieces else [line.text for line in layout.lines[after : after + _NEAR]]
    texts = [mention.label, mention.rest[:_SHORT], *(text for text in near if len(text) <= _SHORT)]
    return any(map(str.isalpha, mention.before)) or any("@" in text or _is_post(text) for text in texts if text)


def is_introduced(mention: Mention, layout: Layout) -> bool:
    """Whether a heading about people, or breadcrumbs that end in one, stand right above the name."""
    above = layout.lines[mention.line.number - 1]
    is_entry = above.pieces[0].anchor is not None and above.pieces[0].path == mention.line.pieces[0].path
    caption = last_crumb(above) or (above.text if is_caption(above) else "")
    return above.number < mention.line.number and not is_entry and names_people(caption)


def _is_post(text: str) -> bool:
    """A headline names titles too, but inside a long clause."""
    return any(
        find_title(clause) for clause in _CLAUSE.split(text) if clause.isascii() or len(clause.encode()) <= _POST_BYTES
    )


def _slots(line: Line, layout: Layout, headed: Column | None, is_run: bool) -> Slots:
    element, parent, first = line.element, line.element.getparent(), line.pieces[0]
    row = "run" if is_run else _row_in_block(line, layout)
    column = ("column", line.path, row, layout.place(element))
    return Slots(
        inline=("inline", first.path, row),
        styled=("styled", style_of(first.element), style_of(element), style_of(parent), row),
        block=("block", line.path),
        column=column,
        inner_column=(*column, layout.place(parent)),
        listed=("listed", line.path, layout.holder(element, line.number + 1 - 2 * _ends_parent(line, layout))),
        announced=headed if headed and field_label(headed.label) in NAME_LABELS else None,
    )


def _ends_parent(line: Line, layout: Layout) -> bool:
    following = layout.lines[line.number + 1 : line.number + 2]
    return not following or following[0].path != line.path


def _row_in_block(line: Line, layout: Layout) -> bool:
    """Whether a `<br>` comes before it."""
    return line.number > layout.span(line.element).start


def _is_neutral(line: Line) -> bool:
    """Headings and labels stand among names without making them less of a list."""
    text = line.text
    return (
        len(text) < 2
        or not any(map(str.isalpha, text))
        or field_label(text) is not None
        or (len(text) < 20 and names_people(text) and is_caption(line))
    )


def _is_list(found: list[Mention], size: int, layout: Layout, announced: bool) -> bool:
    fewest = 1 if announced else FEWEST
    if len(found) < max(fewest, _NAME_SHARE * size - announced):
        return False
    if len({mention.name for mention in found}) < max(fewest, _DISTINCT_SHARE * len(found)):
        return False
    known = sum(mention.shape is Shape.STRONG or mention.height > 1 for mention in found)
    if known >= _KNOWN_SHARE * len(found) or (is_introduced(found[0], layout)):
        return True
    return 2 * sum(is_corroborated(each, layout) for each in found) > len(found)


def _is_near(mention: Mention, names: list[Mention]) -> bool:
    """Next to a likely name at the same path, as measured by the list's own spacing."""
    number = mention.line.number
    reach = _NEAR * ((names[-1].line.number - names[0].line.number) // len(names) + 1)
    index = bisect_left(names, number, key=lambda each: each.line.number)
    beside = names[max(index - 1, 0) : index + 1]
    return any(
        each.line.path == mention.line.path and (len(names) < FEWEST or abs(each.line.number - number) <= reach)
        for each in beside
    )


def _is_vouched_for(mention: Mention, own: Slots, shares: dict[Hashable, float]) -> bool:
    if names_people(mention.name) or is_unit(mention.name):
        return False
    if mention.anchor is None and mention.rest[:1].isalpha() and not starts_cjk(mention.name):
        return False
    if mention.pieces or own.announced in shares:
        return True
    alike = (own.inline, own.styled) if mention.anchor is not None else (own.inline, own.styled, own.inner_column)
    return any(shares.get(key, 0) >= _SURE_SHARE for key in alike) and not (
        is_caption(mention.line) and own.inline not in shares
    )
