"""Strips of tabs such as `教授 | 副教授 | 退休教师`, and the panel that each one shows."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from extraction.document.captions import is_unit, names_people
from extraction.document.layout import Layout, leads_away, with_wrappers
from extraction.document.outline import Element, Outline
from extraction.fields.text import plain

_LONGEST_TAB = 40
_MOST_TABS = 30
_CLIMB = 3  # levels between a strip and the element that also holds its panels
_TAB_TAGS = frozenset(["li", "a", "span", "button", "div", "label", "dd", "td"])
_PANEL_TAGS = frozenset(
    ["div", "section", "article", "ul", "ol", "dl", "table", "tbody"]
)  # the rest are only jumped to
_POINTERS = ("aria-controls", "data-target", "data-bs-target", "href")


@dataclass(frozen=True, slots=True)
class Tab:
    text: str
    line: int
    element: Element
    panel: Element | None


def tab_strips(outline: Outline, layout: Layout, taken: Collection[int]) -> list[list[Tab]]:
    """The strips outside the `taken` lines, which are menus and people's records."""
    counts: Counter[Element | None] = Counter()
    for line in outline.lines:
        for piece in () if line.number in taken or len(line.pieces) > _MOST_TABS else line.pieces:
            text = piece.text.strip()
            if len(text) <= _LONGEST_TAB and (names_people(text) or is_unit(text)) and not leads_away(piece, outline):
                counts[with_wrappers(piece.element).getparent()] += 1
    strips = [
        strip for strip, count in counts.items() if count > 1 and strip is not None and _is_strip(strip, layout, taken)
    ]
    by_id = {element.get("id", ""): element for element in outline.root.iterfind(".//*[@id]")} if strips else {}
    return [_tabs(strip, layout, by_id) for strip in strips[:_MOST_TABS]]


def _items(strip: Element, layout: Layout) -> list[Element]:
    return [item for item in strip if layout.span(item)]


def _is_strip(strip: Element, layout: Layout, taken: Collection[int]) -> bool:
    span = layout.span(strip)
    if len(span) > _MOST_TABS or any(number in taken for number in span):
        return False
    items = _items(strip, layout)
    if len(items) < 2 or len({item.tag for item in items}) > 1 or items[0].tag not in _TAB_TAGS:
        return False
    is_text = items[0].tag == "span" and strip.tag not in ("div", "li", "td")  # an editor's spans in one heading
    return not is_text and all(len(layout.span(item)) == 1 for item in items)


def _tabs(strip: Element, layout: Layout, by_id: dict[str, Element]) -> list[Tab]:
    items = _items(strip, layout)
    named = [_named_panel(item, by_id) for item in items]
    panels = named if any(panel is not None for panel in named) else _panels_in_order(strip, len(items)) or named
    texts = [plain("".join(map(str, item.itertext()))) for item in items]
    return [
        Tab(text, layout.span(item).start, item, panel) for text, item, panel in zip(texts, items, panels, strict=True)
    ]


def _named_panel(item: Element, by_id: dict[str, Element]) -> Element | None:
    pointers = (element.get(name, "").rpartition("#")[2] for element in item.iter() for name in _POINTERS)
    return next(
        (by_id[pointer] for pointer in pointers if pointer and pointer in by_id and by_id[pointer].tag in _PANEL_TAGS),
        None,
    )


def _panels_in_order(strip: Element, count: int) -> list[Element | None]:
    """As many like elements as there are tabs, after the strip or inside what follows it."""
    for element in [strip, *strip.iterancestors()][:_CLIMB]:
        following = [each for each in element.itersiblings() if each.tag not in ("script", "style", "br")]
        options = [following, list(following[0])] if following else []
        for panels in options:
            if len(panels) == count and len({panel.tag for panel in panels}) == 1 and panels[0].tag in _PANEL_TAGS:
                return list(panels)
    return []
