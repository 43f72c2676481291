"""Which of a rendered page's buttons bring more of its list."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from extraction.discovery.link_kinds import LinkKind, link_kind
from extraction.document.captions import names_people
from extraction.document.pager import ARROWS, CAROUSEL_CLASS, CURRENT_CLASS, NEXT_CLASS, is_next_word, says_load_more
from extraction.lists.filters import means_everyone
from extraction.records import Frozen
from extraction.text.normalising import squeeze
from extraction.text.wordlists import folded

_OFF_CLASS = re.compile(r"(?i)disabled")
_TAB_CLASS = re.compile(r"(?i)(?<![a-z])(?:tabs?|filters?)(?![a-z])")
_OF_NO_MENTORS = frozenset([LinkKind.OTHERS, LinkKind.OTHER_MATTER, LinkKind.DOUBTFUL])
_OF_PEOPLE = (LinkKind.LIST, LinkKind.UNIT, LinkKind.INITIAL, LinkKind.ALL)


class Control(Frozen):
    """Something that can be pressed, as `page.js` reports it. Neighbouring controls share a `group`."""

    key: str
    group: str
    label: str
    hint: str = ""
    classes: str = ""
    surroundings: str = ""
    is_tab: bool = False
    is_onward: bool = False  # the list reader thinks that it leads to the next page
    leads_away: bool = False
    disabled: bool = False

    @property
    def is_chosen(self) -> bool:
        return bool(CURRENT_CLASS.search(self.classes))


def ways_onward(controls: Sequence[Control], page_number: int) -> list[Control]:
    """Return the controls that may show the next people, likeliest first. The crawl follows plain links itself."""
    live = [control for control in controls if not (control.disabled or _OFF_CLASS.search(control.classes))]
    buttons = [control for control in live if control.is_onward or not control.leads_away]
    pagers = [control for control in buttons if not CAROUSEL_CLASS.search(control.surroundings)]
    labels = Counter(control.label for control in controls)
    ways = [
        *(control for control in live if says_load_more(control.label)),
        *(control for control in pagers if is_next_word(control.label)),
        *(control for control in pagers if control.label == str(page_number + 1)),
        *(control for control in pagers if control.is_onward and not control.label.isdecimal()),
        *(control for arrow in ARROWS for control in pagers if control.label == arrow),
        *(control for control in pagers if not squeeze(control.label) and _hints_at_next(control)),
        *(c for c in buttons if says_more(c.label) and labels[c.label] == 1),
    ]
    return list({control.label or control.key: control for control in ways}.values())


def tabs_in(controls: Sequence[Control]) -> list[Control]:
    """Return the buttons that divide people by rank, by unit or by initial."""
    groups: dict[str, list[Control]] = defaultdict(list)
    for control in controls:
        if not control.leads_away and not control.disabled and any(map(str.isalpha, control.label)):
            groups[control.group].append(control)
    return [tab for group in groups.values() if _is_tab_bar(group) for tab in group]


def says_more(text: str) -> bool:
    return says_load_more(text) or squeeze(text) in folded("page", "more")


def heading_for(*labels: str) -> str:
    """Return the heading for what these tabs or options show together. Prefer a rank."""
    telling = [label for label in labels if link_kind(label) not in (LinkKind.INITIAL, LinkKind.ALL)]
    telling = [label for label in telling if names_people(label) or not means_everyone(label)]
    return " ".join(next(filter(names_people, telling), telling[0] if telling else "").split())


def _is_tab_bar(group: list[Control]) -> bool:
    labels = [link_kind(control.label) for control in group]
    of_people = sum(label in _OF_PEOPLE for label in labels)
    if len({control.label for control in group}) <= max(len(group) // 2, 1):
        return False  # a single button, or the same few words in every card
    if any(is_next_word(control.label) for control in group):
        return False
    is_styled_as_tabs = _TAB_CLASS.search(group[0].surroundings) and LinkKind.SECTION not in labels
    return (
        all(control.is_tab for control in group)
        or 2 * of_people >= len(group)
        or bool(is_styled_as_tabs and not _OF_NO_MENTORS.issuperset(labels))
    )


def _hints_at_next(control: Control) -> bool:
    return is_next_word(control.hint) or bool(NEXT_CLASS.search(control.classes))
