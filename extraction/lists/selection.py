"""Which of the texts that could be names are the people whom the page lists."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from extraction.lists.captions import is_caption, is_other_topic, names_people
from extraction.lists.extents import Extents
from extraction.lists.families import FEWEST, find_families, is_corroborated
from extraction.lists.mentions import Mention, mentions_in
from extraction.lists.split_names import split_mentions
from extraction.lists.tables import NAME_LABELS, Column, Holds, label_holds
from extraction.page.layout import Layout, style_of
from extraction.page.name_shapes import IDEOGRAPH, Shape
from extraction.page.names import name_key
from extraction.page.outline import Line

_ECHO = 12  # lines within which a card repeats its name, on its back or in a pop-up
_NOT_PEOPLE = (Holds.TITLE, Holds.DEPARTMENT, Holds.RELATION, Holds.OTHER)


class Selection:
    def __init__(
        self, layout: Layout, columns: dict[int, Column], navigation: Collection[int], borders: Collection[int]
    ) -> None:
        self._layout, self._columns, self._borders = layout, columns, borders
        self._lines = [line for line in layout.lines if line.number not in navigation]
        self._navigation = navigation
        self._extents = Extents(layout, borders)

    def records(self, about_people: bool) -> dict[Mention, range]:
        """Each person's mention and record. `about_people` is whether the page's own title announces people."""
        mentions = [mention for mention in self._mentions() if not self._is_labelled_otherwise(mention)]
        families, owners = self._principal(
            self._outside_menus(find_families(mentions, self._lines, self._layout, self._columns))
        )
        chosen = {mention for family in families for mention in family}
        rest = [each for each in mentions if each not in chosen and each.line.number not in owners]
        families += _by_path(self._stragglers(rest, {each.line.number for each in chosen}, about_people))
        return self._extents.of(self._without_echoes(families))

    def _mentions(self) -> Iterator[Mention]:
        joined = {mention.line.number: mention for mention in split_mentions(self._layout, self._columns)}
        for line in self._lines:
            if line.number - 1 not in joined:
                yield from [joined[line.number]] if line.number in joined else mentions_in(line)

    def _is_labelled_otherwise(self, mention: Mention) -> bool:
        number = mention.line.number
        if column := self._columns.get(number):
            if column.header.names_people:
                return label_holds(column.label) in _NOT_PEOPLE and mention.height == 1 and not self._opens_row(number)
            return any(map(is_other_topic, column.header.labels))
        above = self._layout.lines[number - 1].text if number else ""
        return above.endswith((":", "：")) and label_holds(above) is Holds.RELATION and not mention.pieces

    def _opens_row(self, number: int) -> bool:
        """A row that lacks a cell has its name under the wrong label."""
        row = next(self._layout.lines[number].element.iterancestors("tr"), None)
        labels = (
            self._columns[n].label for n in (self._layout.span(row) if row is not None else ()) if n in self._columns
        )
        return not any(label_holds(label) in NAME_LABELS for label in labels)

    def _outside_menus(self, families: list[list[Mention]]) -> list[list[Mention]]:
        """Bare links in a declared menu or footer are the list only where the page has no other."""
        outside = [
            [
                each
                for each in family
                if each.line.number not in self._borders or each.anchor is None or is_corroborated(each, self._layout)
            ]
            for family in families
        ]
        kept = [
            own
            for own, family in zip(outside, families, strict=True)
            if 3 * len(own) > len(family) or any(each.line.number not in self._borders for each in own)
        ]
        return kept or families

    def _principal(self, families: list[list[Mention]]) -> tuple[list[list[Mention]], dict[int, Mention]]:
        """Without the families that only fill a field of another's records, and who owns each line."""
        kept: list[list[Mention]] = []
        owners: dict[int, Mention] = {}
        for family in families:
            free = [each for each in family if not self._is_field(each, owners.get(each.line.number))]
            if 2 * len(free) > len(family):
                kept.append(free if len(family) < FEWEST else family)
                if len(family) >= FEWEST:
                    records = self._extents.of([family])
                    owners |= {n: each for each, record in records.items() for n in record if n not in owners}
        return kept, owners

    def _is_field(self, mention: Mention, owner: Mention | None) -> bool:
        if owner is None:
            return False
        alike = mention.line.path == owner.line.path and _look(mention) == _look(owner)
        same_script = bool(IDEOGRAPH.match(mention.name)) == bool(IDEOGRAPH.match(owner.name))
        return not (alike and same_script and mention.shape is Shape.STRONG and mention.line.element.tag == "td")

    def _stragglers(self, mentions: Sequence[Mention], chosen: set[int], about_people: bool) -> Iterator[Mention]:
        """People outside any repeated structure: a head of department, a section of two, a last page of one."""
        among = range(min(chosen), max(chosen)) if chosen else range(0)
        for mention in mentions:
            number = mention.line.number
            if mention.shape < Shape.FAIR or number in self._borders or _is_postal(mention):
                continue
            introduced = (
                bool(mention.pieces) or not chosen.isdisjoint((number - 1, number + 1)) or self._is_introduced(number)
            )
            bare = not mention.rest[:1].isalnum() and len(mention.rest) < 20
            if mention.shape is Shape.STRONG:
                expected = introduced or number in among or (about_people and not among and mention.anchor is not None)
                keep = (bare and expected) or is_corroborated(mention, self._layout)
            else:
                keep = _has_own_title(mention, self._layout) or (
                    introduced and bare and (_is_personal(mention) or is_corroborated(mention, self._layout))
                )
            if keep:
                chosen.add(number)
                yield mention

    def _is_introduced(self, number: int) -> bool:
        above = self._layout.lines[number - 1]
        if not number or above.number in self._navigation or _is_menu_item(above, self._layout.lines[number]):
            return False
        return is_caption(above) and names_people(above.text)

    def _without_echoes(self, families: list[list[Mention]]) -> list[list[Mention]]:
        """A name repeated just below in another style is the same record. In the same style, it may be a namesake."""
        rank = {mention: index for index, family in enumerate(families) for mention in family}
        echoes: set[Mention] = set()
        last: Mention | None = None
        for mention in sorted(rank, key=lambda each: each.line.number):
            if last and _is_echo(last, mention):
                last, echo = sorted((last, mention), key=rank.__getitem__)
                echoes.add(echo)
            else:
                last = mention
        return [kept for family in families if (kept := [each for each in family if each not in echoes])]


def _look(mention: Mention) -> tuple[int, str]:
    return mention.line.pieces[0].path, style_of(mention.line.element)


def _is_echo(first: Mention, second: Mention) -> bool:
    near = 0 < second.line.number - first.line.number <= _ECHO
    links = {each.anchor.get("href") for each in (first, second) if each.anchor is not None}
    return near and name_key(first.name) == name_key(second.name) and _look(first) != _look(second) and len(links) < 2


def _is_menu_item(above: Line, line: Line) -> bool:
    return above.pieces[0].anchor is not None and above.pieces[0].path == line.pieces[0].path


def _has_own_title(mention: Mention, layout: Layout) -> bool:
    honoured = any(map(str.isalpha, mention.before))
    return honoured or (_is_personal(mention) and len(mention.rest) < 40 and is_corroborated(mention, layout))


def _is_postal(mention: Mention) -> bool:
    """Streets and buildings are named after people."""
    return bool(re.search(r"\d{4}", mention.rest)) and "@" not in mention.rest and not names_people(mention.rest[:100])


def _is_personal(mention: Mention) -> bool:
    """A Chinese surname is some evidence; two capitalised words are next to none."""
    return bool(IDEOGRAPH.match(mention.name)) or names_people(mention.rest[:40])


def _by_path(mentions: Iterator[Mention]) -> list[list[Mention]]:
    groups: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        groups[mention.line.path].append(mention)
    return list(groups.values())
