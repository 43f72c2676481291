"""Which of a rendered page's buttons bring more of its list."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from extraction.discovery.link_kinds import Label, entries, label_of
from extraction.fields.text import squeeze
from extraction.fields.wordlists import word_set
from extraction.records import Frozen

_ARROWS = (">", "›", "→", "＞", "▶", "❯", "»", ">>")  # the last two may also mean "the last page"
_SLIDE_SHOW = re.compile(r"(?i)carousel|swiper|slick|slide|banner|calendar|datepicker")
_NEXT_CLASS = re.compile(r"(?i)(?<![a-z])next")
_OFF_CLASS = re.compile(r"(?i)disabled")
_CHOSEN_CLASS = re.compile(r"(?i)(?<![a-z])(?:active|current|cur|selected|on)(?![a-z])")
_TAB_CLASS = re.compile(r"(?i)(?<![a-z])(?:tabs?|filters?)(?![a-z])")
_OF_PEOPLE = (Label.LIST, Label.UNIT, Label.INITIAL, Label.ALL)


class Control(Frozen):
    """Something that can be pressed, as `page.js` sees it. Controls that stand together share a `group`."""

    key: str
    group: str
    label: str
    hint: str = ""
    classes: str = ""
    surroundings: str = ""
    is_tab: bool = False
    leads_away: bool = False
    disabled: bool = False

    @property
    def is_chosen(self) -> bool:
        return bool(_CHOSEN_CLASS.search(self.classes))


def ways_onward(controls: Sequence[Control], page_number: int) -> list[Control]:
    """The controls that may bring the next people, likeliest first. A link with an address is left to the crawl."""
    live = [control for control in controls if not (control.disabled or _OFF_CLASS.search(control.classes))]
    buttons = [control for control in live if not control.leads_away]
    pagers = [control for control in buttons if not _SLIDE_SHOW.search(control.surroundings)]
    labels = Counter(control.label for control in controls)
    ways = [
        *(control for control in live if squeeze(control.label).startswith(entries("buttons", "load"))),
        *(control for control in pagers if squeeze(control.label) in word_set("next-words")),
        *(control for control in pagers if control.label == str(page_number + 1)),
        *(control for arrow in _ARROWS for control in pagers if control.label == arrow),
        *(control for control in pagers if not squeeze(control.label) and _hints_at_next(control)),
        *(c for c in buttons if says_more(c.label) and labels[c.label] == 1),
    ]
    return list({control.label or control.key: control for control in ways}.values())


def tabs_in(controls: Sequence[Control]) -> list[Control]:
    """The groups of buttons that divide people: by rank, by unit or by initial."""
    groups: dict[str, list[Control]] = defaultdict(list)
    for control in controls:
        if not control.leads_away and not control.disabled and any(map(str.isalpha, control.label)):
            groups[control.group].append(control)
    return [tab for group in groups.values() if _is_tab_bar(group) for tab in group]


def says_more(text: str) -> bool:
    return squeeze(text).startswith(entries("buttons", "load")) or squeeze(text) in entries("buttons", "more")


def heading_for(tab: Control) -> str:
    return "" if label_of(tab.label) in (Label.INITIAL, Label.ALL) else " ".join(tab.label.split())


def _is_tab_bar(group: list[Control]) -> bool:
    labels = [label_of(control.label) for control in group]
    of_people = sum(label in _OF_PEOPLE for label in labels)
    if len({control.label for control in group}) <= max(len(group) // 2, 1):
        return False  # a single button, or the same few words in every card
    if any(squeeze(control.label) in word_set("next-words") for control in group):
        return False
    is_styled_as_tabs = _TAB_CLASS.search(group[0].surroundings) and Label.SECTION not in labels
    return (
        all(control.is_tab for control in group)
        or 2 * of_people >= len(group)
        or bool(is_styled_as_tabs and labels.count(Label.OTHER) < len(group))
    )


def _hints_at_next(control: Control) -> bool:
    return squeeze(control.hint) in word_set("next-words") or bool(_NEXT_CLASS.search(control.classes))
