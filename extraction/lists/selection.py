"""Which of the texts that could be names are the people whom the page lists."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, filterfalse, pairwise

from extraction.document.captions import names_people
from extraction.document.elements import style_of
from extraction.document.labels import Label, field_label
from extraction.document.outline import Outline
from extraction.fields.name_shapes import Shape, shape_of
from extraction.fields.names import name_key
from extraction.fields.text import starts_cjk
from extraction.lists.candidates import sift
from extraction.lists.families import FEWEST, find_families, is_corroborated
from extraction.lists.isolated_names import IsolatedNames
from extraction.lists.mentions import Mention
from extraction.lists.record_bounds import record_bounds
from extraction.lists.sifting import Rejected, Sifted
from extraction.messages import message

_ECHO = 12  # lines within which a card repeats its name, on its back or in a pop-up
_FIELD_SHARE = 0.6  # of a family's records hold a second name, if that is a field of theirs
_REMARK = 40  # characters after a name in which a title of its own stands

Family = list[Mention]


def select(candidates: list[Mention], outline: Outline, about_people: bool) -> Sifted[Family]:
    """Return the people in families that stand alike. `about_people` is whether the page's title announces people."""
    return _Selection(outline).families(candidates, about_people)


class _Selection:
    def __init__(self, outline: Outline) -> None:
        self._layout, self._columns, self._borders = outline, outline.columns, outline.menus
        self._lines = [line for line in outline.lines if line.number not in outline.navigation]
        self._owners: dict[int, Mention] = {}

    def families(self, mentions: list[Mention], about_people: bool) -> Sifted[Family]:
        rejected: list[Rejected] = []
        found = self._families(mentions) or self._families([_at_face_value(each, about_people) for each in mentions])
        outside = self._outside_menus(found)
        sift(chain(*found), chain(*outside), rejected, message("rejected.menu"))
        families = list(self._principal(outside))
        listed = sift(chain(*outside), chain(*families), rejected, message("rejected.field"))
        judged = {(each.line.number, each.name) for each in chain(*found)}
        rest = [each for each in mentions if (each.line.number, each.name) not in judged]
        rest = sift(rest, filterfalse(self._is_field, rest), rejected, message("rejected.field"))
        isolated = IsolatedNames(self._layout, listed, self._borders, about_people).among(rest)
        families += _by_path(sift(rest, isolated, rejected, message("rejected.isolated")))
        once = _without_echoes(_without_transcriptions(families))
        sift(chain(*families), chain(*once), rejected, message("rejected.repeat"))
        return Sifted(once, rejected)

    def _families(self, mentions: list[Mention]) -> list[Family]:
        return find_families(mentions, self._lines, self._layout, self._columns)

    def _outside_menus(self, families: list[Family]) -> list[Family]:
        """Bare links in a declared menu or footer are the list only if the page has no other, and they fill it."""
        outside = [[each for each in family if not self._is_menu_link(each)] for family in families]
        border_lines = sum(line.number in self._borders for line in self._lines)
        return [family for family in outside if family] or [
            each for each in families if FEWEST * len(each) > border_lines
        ]

    def _is_menu_link(self, mention: Mention) -> bool:
        return mention.line.number in self._borders and mention.anchor is not None and not self._has_details(mention)

    def _has_details(self, mention: Mention) -> bool:
        below = self._layout.lines[mention.line.number + 1 : mention.line.number + 2]
        another_entry = any(
            line.pieces[0].anchor not in (None, mention.anchor) and "@" not in line.text for line in below
        )
        return mention.is_titled or (not another_entry and is_corroborated(mention, self._layout))

    def _principal(self, families: list[Family]) -> Iterator[Family]:
        """Without the families that only fill a field of a larger one's records: an advisor, a transcription."""
        largest = len(families[0]) if families else 0
        for family in families:
            owners = {self._owners[each.line.number] for each in family if each.line.number in self._owners}
            one_each = len(owners) >= _FIELD_SHARE * largest and not all(map(self._is_second_column, family[:FEWEST]))
            if not one_each and 2 * sum(map(self._is_field, family)) < len(family):
                if len(family) >= FEWEST:
                    records = record_bounds([family], self._layout)
                    self._owners = {n: each for each, record in records.items() for n in record} | self._owners
                yield family

    def _is_field(self, mention: Mention) -> bool:
        """On a flat page, a record seems to reach over neighbours who are set a little differently."""
        owner = self._owners.get(mention.line.number)
        if owner is None:
            return False
        if not _in_one_script(mention, owner) or name_key(mention.name) == name_key(owner.name):
            return True
        if mention.shape is Shape.STRONG and mention.is_bare and starts_cjk(mention.name):
            return False
        linked_alike = mention.anchor is None or mention.anchor is not owner.anchor
        return not (
            mention.is_titled
            or self._is_second_column(mention)
            or (linked_alike and mention.is_bare and mention.styles == owner.styles and mention.shape is Shape.STRONG)
        )

    def _is_second_column(self, mention: Mention) -> bool:
        """As in `姓名 | 邮箱 | 姓名 | 邮箱`."""
        owner = self._owners.get(mention.line.number)
        if owner is None or not _in_one_script(mention, owner) or mention.line.element.tag != "td":
            return False
        column = self._columns.get(mention.line.number)
        return field_label(column.label) is Label.NAME if column else _look(mention) == _look(owner)


def _at_face_value(mention: Mention, about_people: bool) -> Mention:
    """On a page with no other list, `Ann Lee Professor` is a person and a title after all."""
    is_titled = not starts_cjk(mention.name) and names_people(mention.rest[:_REMARK])
    return replace(mention, shape=shape_of(mention.name)) if about_people or is_titled else mention


def _without_transcriptions(families: list[Family]) -> list[Family]:
    """Where names come in pairs of two scripts, the second of each pair is the first again."""
    everyone = sorted((each for family in families for each in family), key=lambda each: each.line.number)
    seconds = {
        second
        for first, second in pairwise(everyone)
        if _in_one_script(first, everyone[0])
        and not _in_one_script(first, second)
        and second.line.number - first.line.number <= 2
    }
    if len(seconds) < max(2, _FIELD_SHARE * (len(everyone) - len(seconds))):
        return families
    return [kept for family in families if (kept := [each for each in family if each not in seconds])]


def _without_echoes(families: list[Family]) -> list[Family]:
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


def _is_echo(first: Mention, second: Mention) -> bool:
    near = 0 < second.line.number - first.line.number <= _ECHO
    links = {each.anchor.get("href") for each in (first, second) if each.anchor is not None}
    return near and name_key(first.name) == name_key(second.name) and _look(first) != _look(second) and len(links) < 2


def _look(mention: Mention) -> tuple[int, str]:
    return mention.line.pieces[0].path, style_of(mention.line.element)


def _in_one_script(one: Mention, other: Mention) -> bool:
    return (starts_cjk(one.name)) == (starts_cjk(other.name))


def _by_path(mentions: Iterable[Mention]) -> list[Family]:
    groups: dict[int, Family] = defaultdict(list)
    for mention in mentions:
        groups[mention.line.path].append(mention)
    return list(groups.values())
