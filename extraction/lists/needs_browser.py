"""Pages whose people, or whose emails, only a script would bring."""

import re
from itertools import chain, islice, takewhile

from extraction.document.elements import Element
from extraction.document.layout import is_within
from extraction.document.pager import pages_by_button, says_load_more
from extraction.document.scripts import fills_a_blank, has_placeholders, is_shell, lists_in_component, scrolls_for_more
from extraction.document.tabs import Tab
from extraction.document.urls import link_url
from extraction.gaps import Gap, GapKind
from extraction.lists.filters import hiding_filters, means_everyone
from extraction.lists.rule_result import Entry, RuleResult
from extraction.messages import Message, message
from extraction.records import Empty, Field, ListReading
from extraction.text.normalising import squeeze

FILTER_SIGN = message("scripted.filter")

_LOADING = re.compile(r"(?i)(?:(?:正在|努力|数据)?(?:加载|載入)中?|[上下][拉滑]加载(?:更多)?|loading(?: more)?)\W{0,6}")
_JUST_BELOW = 5  # lines
# It writes or decodes text, or is one call with a text, such as `m("ann", "example.edu")`.
_WRITES = re.compile(r"""(?i)mail|@|&#(?:64|x40)|atob|fromCharCode|unescape|document\.write|^\s*[\w.]+\(\s*["'\[]""")
_EMAIL_PART = re.compile(r"data-(?:e?-?mail|user|local|domain|host)")
_MOST_IN_RECORD = 200  # elements


def script_gap(ruled: RuleResult) -> Gap | None:
    """Return why the page needs a browser.

    A template doesn't count if people were found: it is theirs or a pop-up's.
    """
    outline, sign = ruled.outline, None
    if not ruled.entries and has_placeholders(outline):
        sign = message("scripted.template")
    elif outline.rendered:  # its buttons have been pressed
        return None
    elif _is_empty_shell(ruled):
        sign = message("scripted.shell")
    elif ruled.entries and not _is_complete(ruled):
        sign = _hidden_rest(ruled)
    if not sign and any(_is_unfilled(strip, ruled) for strip in ruled.tab_strips):
        sign = message("scripted.tabs")
    if not sign and hiding_filters(ruled):
        sign = FILTER_SIGN
    if not sign and lists_in_component(outline):
        sign = message("scripted.component")
    return Gap(kind=GapKind.NEEDS_BROWSER, url=outline.url, reason=sign) if sign else None


def wants_browser(reading: ListReading) -> bool:
    """Return whether rendering the page may bring more people, or emails. Only missing people are a gap."""
    has_gap = any(gap.kind is GapKind.NEEDS_BROWSER for gap in reading.gaps)
    return has_gap or any(seen.empty.get(Field.EMAIL) is Empty.NEEDS_BROWSER for seen in reading.observations)


def shows_fewer(rendered: ListReading, plain: ListReading) -> bool:
    """Return whether rendering lost people, as a script may that fails or that pages a whole list."""
    return len({seen.name for seen in rendered.observations}) < len({seen.name for seen in plain.observations})


def has_scripted_email(ruled: RuleResult, entry: Entry) -> bool:
    """Return whether the person's record holds a script, or a blank for one, that may write their email."""
    for element in islice(_elements_of(ruled, entry), _MOST_IN_RECORD):
        if element.tag == "script":
            if "json" not in element.get("type", "") and _WRITES.search((element.text or "")[:2000]):
                return True
        elif any(map(_EMAIL_PART.match, map(str, element.attrib))) and "." in "".join(map(str, element.values())):
            return True
    return False


def _elements_of(ruled: RuleResult, entry: Entry) -> list[Element]:
    """Return the elements of the blocks that hold only this record, since a cell with no text has no line."""
    outline, record, blocks = ruled.outline, entry.record, dict[Element, None]()
    for number in () if entry.mention.pieces else record:
        start = outline.lines[number].element
        own = takewhile(lambda each: is_within(outline.span(each), record), chain([start], start.iterancestors()))
        blocks.update(dict.fromkeys(list(own)[-1:]))
    return [each for block in blocks for each in block.iter()]


def _is_empty_shell(ruled: RuleResult) -> bool:
    outline, expects_people = ruled.outline, ruled.is_about_people
    return not ruled.entries and (is_shell(outline, expects_people) or (expects_people and fills_a_blank(outline)))


def _hidden_rest(ruled: RuleResult) -> Message | None:
    outline, last = ruled.outline, ruled.entries[-1]
    buttons = [line for line in outline.content if says_load_more(line.text)]
    if buttons and buttons[0].number >= last.line:  # one in each card only unfolds that card
        anchor = buttons[0].pieces[0].anchor
        if anchor is None or link_url(anchor, outline.base) not in outline.next_pages:
            return message("scripted.load_more")
    if outline.next_pages:
        return None
    # Many sites watch the scrolling only for their menus, so a sign must be tied to the list.
    below = range(last.line, min(last.record.stop + _JUST_BELOW, len(outline.lines)))
    has_note = any(_LOADING.fullmatch(outline.lines[number].text) for number in below)
    holder = outline.holder(outline.lines[ruled.entries[0].line].element, last.line)
    if outline.root.find(".//script") is not None and (has_note or scrolls_for_more(holder, len(ruled.entries))):
        return message("scripted.scrolling")
    return message("scripted.pager") if pages_by_button(outline, below) else None


def _is_complete(ruled: RuleResult) -> bool:
    return ruled.stated_total is not None and len(ruled.entries) >= ruled.stated_total


def _is_unfilled(strip: list[Tab], ruled: RuleResult) -> bool:
    panels = [tab.panel for tab in strip if tab.panel is not None]
    if panels:
        return len(panels) == len(strip) and sum(bool(ruled.outline.span(panel)) for panel in panels) <= 1
    if any(means_everyone(tab.text) for tab in strip) or not all(map(_is_clickable, strip)):
        return False
    # Tabs that only filter or scroll name what the page also shows elsewhere.
    own = {tab.line for tab in strip}
    rest = squeeze(" ".join(line.text for line in ruled.outline.content if line.number not in own))
    shown_elsewhere = sum(squeeze(tab.text) in rest for tab in strip)
    return 2 * shown_elsewhere <= len(strip) and strip[0].line not in ruled.outline.menus


def _is_clickable(tab: Tab) -> bool:
    names = [str(name) for element in tab.element.iter() for name in element.attrib]
    scripted = any(name.startswith(("on", "data-", "@", "ng-")) for name in names)
    return scripted or any(link.get("href", "").startswith(("javascript", "#")) for link in tab.element.iter("a"))
