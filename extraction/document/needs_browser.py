"""Pages whose people only a script would bring."""

import re
from collections.abc import Callable

from extraction.document.layout import linked_share
from extraction.document.pager import next_pages, pages_by_button
from extraction.document.tabs import Tab
from extraction.document.urls import link_url
from extraction.fields.text import squeeze
from extraction.gaps import Gap, GapKind
from extraction.lists.witness import Witness

_PLACEHOLDER = re.compile(r"(?:\{\{|\$\{|<%=)[^{}]{0,60}?(?i:name|title|xm|姓名|标题)")
_ANY_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,80}\}\}")
_LOAD_MORE = re.compile(
    r"(?i)\W{0,3}(?:(?:点击)?(?:加载|載入)更多.{0,4}|もっと見る|더 ?보기"
    r"|(?:load|show) more(?: \w+)?|mehr laden|cargar m[aá]s|carregar mais)\W{0,3}"
)
_LOADING = re.compile(r"(?i)(?:(?:正在|努力|数据)?(?:加载|載入)中?|[上下][拉滑]加载(?:更多)?|loading(?: more)?)\W{0,6}")
_FETCHES = re.compile(
    r"\.ajax\(|\$\.(?:get|post|getJSON)\(|\bfetch\(|axios|XMLHttpRequest"
    r"|new Vue|createApp|document\.write\(.{0,40}<(?:a|li|td)\b"
)
_EVERYONE = re.compile(r"(?i)^(?:全部|所有|全体|不限|all\b)")
_THIN = 200  # characters of a page's own text, outside its menus and links
_BARE = 5  # lines in all


def script_gap(witness: Witness) -> Gap | None:
    """Where the plain page falls short. A rendered one has had its buttons pressed, so only what is unfilled counts."""
    outline = witness.outline
    signs: dict[str, Callable[[Witness], bool]] = {"the list is a template that a script fills in": _has_placeholders}
    if not outline.rendered:
        signs |= {
            "the page shows nobody until its scripts have run": _is_shell,
            'the rest of the list is behind a "load more" button': _loads_more,
            "the rest of the list comes only on scrolling": _loads_on_scrolling,
            "the list's further pages are turned by a script": _turns_by_script,
            "the list has tabs that a script fills in": _has_empty_tabs,
        }
    reason = next((reason for reason, shows in signs.items() if shows(witness)), None)
    return Gap(kind=GapKind.NEEDS_BROWSER, url=outline.url, reason=reason) if reason else None


def _has_placeholders(witness: Witness) -> bool:
    """Beside people who were found, a template is that of a pop-up or a search box, or their own."""
    if witness.sightings:
        return False
    texts = (line.text for line in witness.outline.lines if line.number not in witness.menus)
    return any(_PLACEHOLDER.search(text) or _ANY_PLACEHOLDER.fullmatch(text) for text in texts)


def _is_shell(witness: Witness) -> bool:
    if witness.sightings:
        return False
    outline = witness.outline
    scripts = list(outline.root.iter("script"))
    own = [line for line in outline.lines if line.number not in witness.menus]
    if len(outline.lines) <= _BARE:
        return bool(scripts)
    thin = sum(len(line.text) for line in own if linked_share(line) < 0.5 and len(line.text) > 20) < _THIN
    headlines = sum(len(line.text) > 14 and linked_share(line) > 0.5 for line in own)
    fetches = any(_FETCHES.search(script.text or "") for script in scripts)
    return (
        thin
        and headlines < _BARE
        and (fetches or (witness.is_about_people and any(each.get("src") for each in scripts)))
    )


def _loads_more(witness: Witness) -> bool:
    """One button under the list; one in each card only unfolds that card."""
    outline = witness.outline
    start = witness.sightings[-1].line if witness.sightings else len(outline.lines)
    buttons = [line for line in outline.lines if _LOAD_MORE.fullmatch(line.text) and line.number not in witness.menus]
    if not buttons or buttons[0].number < start or _is_complete(witness):
        return False
    anchor = buttons[0].pieces[0].anchor
    return anchor is None or link_url(anchor, outline.base) not in next_pages(outline)


def _loads_on_scrolling(witness: Witness) -> bool:
    """The sign is a "loading" note just under the list, since many sites watch the scrolling only for their menus."""
    if not witness.sightings or _is_complete(witness):
        return False
    below = witness.outline.lines[witness.sightings[-1].line : witness.sightings[-1].record.stop + _BARE]
    has_scripts = witness.outline.root.find(".//script") is not None
    return has_scripts and any(_LOADING.fullmatch(line.text) for line in below) and not next_pages(witness.outline)


def _is_complete(witness: Witness) -> bool:
    return witness.stated_total is not None and len(witness.sightings) >= witness.stated_total


def _turns_by_script(witness: Witness) -> bool:
    outline = witness.outline
    return (
        bool(witness.sightings) and not _is_complete(witness) and pages_by_button(outline) and not next_pages(outline)
    )


def _has_empty_tabs(witness: Witness) -> bool:
    return any(_is_unfilled(strip, witness) for strip in witness.tab_strips)


def _is_unfilled(strip: list[Tab], witness: Witness) -> bool:
    panels = [tab.panel for tab in strip if tab.panel is not None]
    if panels:
        return len(panels) == len(strip) and sum(bool(witness.layout.span(panel)) for panel in panels) <= 1
    if any(_EVERYONE.match(tab.text) for tab in strip) or not all(map(_is_clickable, strip)):
        return False
    # Tabs that only filter or scroll name what the page also shows elsewhere.
    own = {tab.line for tab in strip}
    rest = squeeze(
        " ".join(
            line.text for line in witness.outline.lines if line.number not in own and line.number not in witness.menus
        )
    )
    return 2 * sum(squeeze(tab.text) in rest for tab in strip) <= len(strip) and strip[0].line not in witness.menus


def _is_clickable(tab: Tab) -> bool:
    names = [str(name) for element in tab.element.iter() for name in element.attrib]
    scripted = any(name.startswith(("on", "data-", "@", "ng-")) for name in names)
    return scripted or any(link.get("href", "").startswith(("javascript", "#")) for link in tab.element.iter("a"))
