"""Pages whose people only a script would bring."""

import re

from extraction.document.pager import pages_by_button, says_load_more
from extraction.document.scripts import has_placeholders, is_shell
from extraction.document.tabs import Tab
from extraction.document.urls import link_url
from extraction.fields.text import squeeze
from extraction.gaps import Gap, GapKind
from extraction.lists.witness import Witness
from extraction.messages import Message, message

_LOADING = re.compile(r"(?i)(?:(?:正在|努力|数据)?(?:加载|載入)中?|[上下][拉滑]加载(?:更多)?|loading(?: more)?)\W{0,6}")
_JUST_BELOW = 5  # lines
_EVERYONE = re.compile(r"(?i)^(?:全部|所有|全体|不限|all\b)")


def script_gap(witness: Witness) -> Gap | None:
    """Return why the page needs a browser. Beside people who were found, a template is a pop-up's or their own."""
    outline, sign = witness.outline, None
    if not witness.sightings and has_placeholders(outline):
        sign = message("scripted.template")
    elif outline.rendered:  # its buttons have been pressed
        return None
    elif not witness.sightings and is_shell(outline, witness.is_about_people):
        sign = message("scripted.shell")
    elif witness.sightings and not _is_complete(witness):
        sign = _hidden_rest(witness)
    if not sign and any(_is_unfilled(strip, witness) for strip in witness.tab_strips):
        sign = message("scripted.tabs")
    return Gap(kind=GapKind.NEEDS_BROWSER, url=outline.url, reason=sign) if sign else None


def _hidden_rest(witness: Witness) -> Message | None:
    outline, last = witness.outline, witness.sightings[-1]
    buttons = [line for line in outline.lines if says_load_more(line.text) and line.number not in outline.menus]
    if buttons and buttons[0].number >= last.line:  # one in each card only unfolds that card
        anchor = buttons[0].pieces[0].anchor
        if anchor is None or link_url(anchor, outline.base) not in outline.next_pages:
            return message("scripted.load_more")
    if outline.next_pages:
        return None
    # Many sites watch the scrolling only for their menus, so the sign is a note just under the list.
    below = outline.lines[last.line : last.record.stop + _JUST_BELOW]
    if outline.root.find(".//script") is not None and any(_LOADING.fullmatch(line.text) for line in below):
        return message("scripted.scrolling")
    return message("scripted.pager") if pages_by_button(outline) else None


def _is_complete(witness: Witness) -> bool:
    return witness.stated_total is not None and len(witness.sightings) >= witness.stated_total


def _is_unfilled(strip: list[Tab], witness: Witness) -> bool:
    panels = [tab.panel for tab in strip if tab.panel is not None]
    if panels:
        return len(panels) == len(strip) and sum(bool(witness.outline.span(panel)) for panel in panels) <= 1
    if any(_EVERYONE.match(tab.text) for tab in strip) or not all(map(_is_clickable, strip)):
        return False
    # Tabs that only filter or scroll name what the page also shows elsewhere.
    own = {tab.line for tab in strip}
    rest = squeeze(
        " ".join(
            line.text
            for line in witness.outline.lines
            if line.number not in own and line.number not in witness.outline.menus
        )
    )
    return (
        2 * sum(squeeze(tab.text) in rest for tab in strip) <= len(strip) and strip[0].line not in witness.outline.menus
    )


def _is_clickable(tab: Tab) -> bool:
    names = [str(name) for element in tab.element.iter() for name in element.attrib]
    scripted = any(name.startswith(("on", "data-", "@", "ng-")) for name in names)
    return scripted or any(link.get("href", "").startswith(("javascript", "#")) for link in tab.element.iter("a"))
