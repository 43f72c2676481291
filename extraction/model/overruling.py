"""Whose word holds on a role. A model reads roles better than rules do, as long as it tells people apart.

One that gives nearly everyone the same role may be weak, or may have been told to by the page. Then the rules stand.
"""

from collections.abc import Sequence
from functools import cached_property

from extraction.document.captions import has_heading_tag
from extraction.fields.roles import has_word, heading_role
from extraction.fields.titles import find_rank
from extraction.lists.witness import Witness
from extraction.model.chunks import Find
from extraction.records import Field, Observation, Role

_SWEEPING = 0.8  # of the page's faculty; a real list that mixes in other people unmarked has fewer of them
_LONGEST_CAPTION = 30
# Words for these have one meaning, whereas a professor may also be a secretary, or an adjunct elsewhere.
_PLAIN_ROLES = (Role.EMERITUS, Role.POSTDOC, Role.STUDENT)


class RoleJudge:
    """`claims` pairs each find that has a role with what the rules say of that person."""

    def __init__(self, claims: Sequence[tuple[Find, Observation]], witness: Witness) -> None:
        self._witness = witness
        of_faculty = [find.candidate.role for find, person in claims if person.role is Role.FACULTY]
        self._empties_the_sheet = sum(role is not Role.FACULTY for role in of_faculty) > _SWEEPING * len(of_faculty)
        self._all_faculty = all(find.candidate.role is Role.FACULTY for find, _ in claims)

    @property
    def tells_apart(self) -> bool:
        """Whether it is worth hearing on a role that the rules could only guess."""
        return not (self._empties_the_sheet or self._all_faculty)

    def believes(self, find: Find, person: Observation) -> bool:
        """Whether the model's role replaces a different one that the rules gave."""
        if person.role is Role.FACULTY:
            is_professor = has_word("senior", person.title or "") and not person.role_doubt
            if is_professor and find.candidate.role not in (Role.EMERITUS, Role.ADJUNCT):
                return False
            return not self._empties_the_sheet or self._page_bears_out(find, person)
        return not (self._all_faculty and self._plainly_stated(find, person))

    def _page_bears_out(self, find: Find, person: Observation) -> bool:
        role, title = find.candidate.role, find.candidate.title
        if Field.ROLE in person.evidence:
            return role in (Role.EMERITUS, Role.ADJUNCT) and role in self._captioned
        return role in self._captioned or bool(title and not find_rank(title))

    def _plainly_stated(self, find: Find, person: Observation) -> bool:
        """A line that merely looks like a heading may be a tab or a side menu, and govern nobody."""
        quote = person.evidence[Field.ROLE].quote if Field.ROLE in person.evidence else None
        lines = self._witness.outline.lines
        headings = [lines[n] for n in self._witness.headings_above(find.sighting.line) if lines[n].text == quote]
        if quote in self._witness.page_headings or any(map(has_heading_tag, headings)):
            return True
        return not headings and person.role in _PLAIN_ROLES

    @cached_property
    def _captioned(self) -> set[Role | None]:
        """The roles that the page's own name, or any short line outside its menus and records, speaks of."""
        witness = self._witness
        aside = witness.outline.menus | witness.recorded
        lines = (line for line in witness.outline.lines if line.number not in aside)
        captions = [line.text for line in lines if len(line.text) <= _LONGEST_CAPTION]
        return set(map(heading_role, (*witness.page_headings, *captions)))
