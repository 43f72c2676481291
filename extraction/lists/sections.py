"""What stands above and around each person on a list, as the roles stage needs it."""

from collections import defaultdict
from collections.abc import Sequence

from extraction.document.captions import caption_text, is_other_topic, is_subject, is_unit
from extraction.document.labels import field_label
from extraction.document.outline import Outline
from extraction.lists.headings import Heading, Headings
from extraction.lists.mentions import Mention
from extraction.records import Role
from extraction.roles.evidence import Card, Section, have_many_employers, usual_role
from extraction.roles.phrases import SURE, USUAL, Said, heading_says, role_in
from extraction.text.wordlists import words

_Place = tuple[tuple[Heading, ...], tuple[str, ...]]  # the headings above, and the labels of the column and the line


class Sections:
    def __init__(
        self, outline: Outline, headings: Headings, page_names: tuple[str, ...], cards: Sequence[tuple[Mention, Card]]
    ) -> None:
        self._outline, self._headings, self._page_names = outline, headings, page_names
        self._cards: dict[_Place, list[Card]] = defaultdict(list)
        for mention, card in cards:
            self._cards[self._place(mention)].append(card)
        sections = {each.text for above, _ in self._cards for each in above if headings.is_section(each)}
        self._parts_by_role = any(map(_is_of_teachers, sections))
        self._subjects = set() if self._parts_by_role else _subjects_like_offices(sections, page_names)
        self._degrees = _degrees_supervised(sections, page_names)
        links = (piece.text for line in outline.lines for piece in line.pieces if piece.anchor is not None)
        self._links_to_faculty = not self._parts_by_role and any(text.strip().lower() == "faculty" for text in links)
        self._sections: dict[_Place, Section] = {}

    def of(self, mention: Mention) -> Section:
        place = self._place(mention)
        if place not in self._sections:
            self._sections[place] = self._section(*place)
        return self._sections[place]

    def _place(self, mention: Mention) -> _Place:
        column = self._outline.columns.get(mention.line.number)
        labels = [column.label if column and not field_label(column.label) else "", mention.label]
        return self._headings.above(mention.line.number), tuple(filter(None, labels))

    def _section(self, above: tuple[Heading, ...], labels: tuple[str, ...]) -> Section:
        texts = (*(each.text for each in above if each.text not in self._degrees), *labels)
        unsure = {each.text for each in above if not self._headings.is_certain(each)}
        cards = self._cards.get((above, labels), ())
        return Section(
            page_names=self._page_names,
            headings=texts,
            unsure=frozenset(unsure.difference(self._page_names)),
            partial=frozenset(each.text for each in above if self._headings.is_section(each)).union(labels),
            topics=frozenset(filter(is_other_topic, (*self._page_names, *texts[-1:]))),
            ambiguous=frozenset(self._subjects.intersection(texts)),
            is_unit=any(is_unit(text) or is_subject(text) for text in texts),
            parts_by_role=self._parts_by_role,
            links_to_faculty=self._links_to_faculty,
            has_many_employers=have_many_employers(cards),
            peers=usual_role(cards),
        )


def _subjects_like_offices(sections: set[str], page_names: tuple[str, ...]) -> set[str]:
    """Return the headings such as "Management", on a list of faculty whose other headings name no role."""
    found = {text for text in sections if caption_text(text).lower() in words("titles", "office-or-subject")}
    roles = [role_in(text) for text in sections - found]
    is_by_subject = 2 * roles.count(None) > len(roles) > 1 and Role.FACULTY in map(role_in, page_names)
    return found if is_by_subject else set()


def _degrees_supervised(sections: set[str], page_names: tuple[str, ...]) -> set[str]:
    """Return the headings such as 博士研究生, on a list of supervisors that has no section for anyone else."""
    found = {text for text in sections if role_in(text) is Role.STUDENT}
    is_of_supervisors = Said(Role.FACULTY, SURE) in map(heading_says, page_names)
    return found if is_of_supervisors and not any(map(role_in, sections - found)) else set()


def _is_of_teachers(heading: str) -> bool:
    said = heading_says(heading)
    return bool(said and said.role == Role.FACULTY and (said.strength >= USUAL or role_in(heading)))
