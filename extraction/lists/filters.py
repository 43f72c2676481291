"""Drop-down filters that are set to show only some of a list's people."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from extraction.document.captions import is_unit, names_people
from extraction.document.elements import Element, text_of
from extraction.document.urls import web_url
from extraction.lists.rule_result import RuleResult
from extraction.text.normalising import squeeze
from extraction.text.wordlists import pattern

_JUST_ABOVE = 12  # lines between a filter and the first name: a button, a count, a table's header
_MOST_OPTIONS = 200  # more are countries or people
_URL = re.compile(r"^(?:https?:|\.{0,2}/|\?)|\.(?:[sx]?html?|php|aspx?|[jp]sp)\b")
_NUMBER = re.compile(r"\d+|(?:19|20)\d\d(?: ?[-–/] ?\d{2,4})?(?:学?年度?)?")  # a page's length, or an academic year
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Filter:
    """`options` together show everyone. They are "All" alone, unless there is none or the groups are ranks."""

    name: str
    options: list[Element]


def means_everyone(text: str) -> bool:
    return bool(pattern("page", "everyone").match(text.strip(" -—=[<（(")))


def hiding_filters(ruled: RuleResult) -> list[Filter]:
    """Return the filters whose other options may show people who aren't on the page."""
    found = []
    for name, menu in named_menus(ruled.outline.root):
        options = [option for option in menu.iter("option") if "disabled" not in option.attrib or _is_chosen(option)]
        groups = [option for option in options if not _is_neutral(option)]
        if 2 <= len(groups) <= _MOST_OPTIONS and "disabled" not in menu.attrib:
            chosen = next(filter(_is_chosen, options), options[0])
            if _hides_some(chosen, groups, ruled) and _divides_people(menu, groups, ruled):
                everyone = [] if _are_ranks(groups) else list(filter(_shows_everyone, options))
                found.append(Filter(name, everyone[:1] or groups))
    return found


def named_menus(root: Element) -> Iterator[tuple[str, Element]]:
    """Yield each drop-down with a name by which it can be found again."""
    for number, menu in enumerate(root.iter("select")):
        yield menu.get("name") or menu.get("id") or str(number), menu


def _are_ranks(options: list[Element]) -> bool:
    return _most((names_people(text_of(option)) for option in options), len(options))


def _shows_everyone(option: Element) -> bool:
    return means_everyone(text_of(option)) or option.get("value", "").lower() in ("all", "any", "*")


def _is_chosen(option: Element) -> bool:
    return "selected" in option.attrib


def _is_neutral(option: Element) -> bool:
    """Return whether it says "All", or only asks for a choice."""
    text = text_of(option)
    asks = text.startswith(("-", "—", "=")) or pattern("page", "choose").match(text)
    return bool(not text or asks or option.get("value") in ("", "#", "-1") or _shows_everyone(option))


def _divides_people(menu: Element, groups: list[Element], ruled: RuleResult) -> bool:
    """Return whether the options are groups of the page's people.

    Ranks always are. Other options must be next to the list, and must not be languages, sort orders or links.
    """
    texts = [text_of(option) for option in groups]
    if _is_for_writing(menu) or next(menu.iterancestors("footer"), None) is not None or _leads_off(groups, ruled):
        return False
    if _are_ranks(groups):
        return bool(ruled.entries or ruled.is_about_people)
    names = _CAMEL.sub(" ", " ".join(menu.get(name, "") for name in ("name", "id", "class", "aria-label", "title")))
    is_setting = (pattern("page", "setting-option").search(text) or _NUMBER.fullmatch(text) for text in texts)
    if pattern("page", "setting").search(names) or _most(is_setting, len(texts)):
        return False
    is_named = bool(pattern("page", "filter").search(names)) or _most(map(is_unit, texts), len(texts))
    if not is_named and _most(map(pattern("page", "language").search, texts), len(texts)):
        return False
    if not ruled.entries:
        return ruled.is_about_people and is_named and not any(map(_url_of, groups))
    below = _line_below(menu, ruled)
    is_in_menu = {below - 1, below} <= ruled.outline.menus or next(menu.iterancestors("nav"), None) is not None
    is_by_the_list = 0 <= ruled.entries[0].line - below <= _JUST_ABOVE and not is_in_menu
    if any(map(_url_of, groups)):  # quick links never mark the page itself
        return any(map(_is_chosen, groups)) and (is_named or is_by_the_list)
    return is_by_the_list or (is_named and below <= ruled.entries[0].line)


def _most(verdicts: Iterator[object], among: int) -> bool:
    return 2 * sum(map(bool, verdicts)) > among


def _is_for_writing(menu: Element) -> bool:
    """Return whether it is in a form for feedback or an application, which must never be sent.

    One that acts as soon as it is changed is not, since ASP.NET puts a whole page in one form.
    """
    form = next(menu.iterancestors("form"), None)
    fields = ".//textarea | .//input[@type='email' or @type='file' or @type='password']"
    return form is not None and not menu.get("onchange") and bool(form.xpath(fields))


def _url_of(option: Element) -> str:
    value = option.get("value", "").strip()
    return value if _URL.search(value) else ""


def _leads_off(groups: list[Element], ruled: RuleResult) -> bool:
    base = ruled.outline.base
    urls = filter(None, (web_url(url, base) for url in map(_url_of, groups) if url))
    return any(urlsplit(url).hostname != urlsplit(base).hostname for url in urls)


def _line_below(menu: Element, ruled: RuleResult) -> int:
    places = {element: place for place, element in enumerate(ruled.outline.root.iter())}
    lines = ruled.outline.lines
    return next((line.number for line in lines if places[line.pieces[0].element] > places[menu]), len(lines))


def _hides_some(chosen: Element, groups: list[Element], ruled: RuleResult) -> bool:
    """Return whether the choice leaves people out. A filter that works within the page names what the records do."""
    if not ruled.entries:
        return True
    if chosen not in groups:
        return False
    outline, has_urls = ruled.outline, any(map(_url_of, groups))
    lines = (line for line in outline.lines if (line.is_link if has_urls else line.number in ruled.recorded))
    shown = squeeze(" ".join(line.text for line in lines))
    own = squeeze(text_of(chosen))
    others = [squeeze(text_of(option)) for option in groups if option is not chosen]
    return not all(len(other) > 1 and other not in own and other in shown for other in others)
