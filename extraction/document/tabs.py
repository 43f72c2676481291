"""Strips of tabs such as `教授 | 副教授` or `简介 | 研究方向`, and the panel that each one shows."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from extraction.document.elements import Element, and_ancestors, text_of, with_wrappers
from extraction.document.layout import Layout
from extraction.document.lines import Line, Piece

_LONGEST_TAB = 40
_MOST_TABS = 30
_CLIMB = 3  # wrappers between a strip and the element that also holds its panels, and from there down to them
_PANEL_TAGS = frozenset(["div", "section", "article", "ul", "ol", "dl", "table", "tbody", "td", "li", "dd"])
_POINTERS = ("aria-controls", "data-target", "data-bs-target", "href")


@dataclass(frozen=True, slots=True)
class Tab:
    text: str
    line: int
    element: Element
    panel: Element | None
    is_named: bool = False  # it points to its panel, which is otherwise known by their order


def tab_strips(layout: Layout, lines: Sequence[Line], is_tab: Callable[[Piece], bool]) -> list[list[Tab]]:
    """Return the strips that lie within these lines, and of whose items at least two pass the test."""
    pieces = (piece for line in lines if len(line.pieces) <= _MOST_TABS for piece in line.pieces)
    tabs = (piece for piece in pieces if len(piece.text.strip()) <= _LONGEST_TAB and is_tab(piece))
    counts = Counter(with_wrappers(piece.element).getparent() for piece in tabs)
    free = {line.number for line in lines}
    strips = [
        each for each, count in counts.items() if count > 1 and each is not None and _is_strip(each, layout, free)
    ]
    by_id = {element.get("id", ""): element for element in layout.root.iterfind(".//*[@id]")} if strips else {}
    return [_tabs(strip, layout, by_id) for strip in strips[:_MOST_TABS]]


def _is_strip(strip: Element, layout: Layout, free: set[int]) -> bool:
    span = layout.span(strip)
    if len(span) > _MOST_TABS or not free.issuperset(span):
        return False
    items = [item for item in strip if layout.span(item)]
    loose_text = "".join([strip.text or "", *(item.tail or "" for item in strip)])
    if len(items) < 2 or len({item.tag for item in items}) > 1 or any(map(str.isalpha, loose_text)):
        return False
    is_text = items[0].tag == "span" and strip.tag not in ("div", "li", "td")  # an editor's spans in one heading
    return not is_text and all(_is_one_label(item, layout) for item in items)


def _is_one_label(item: Element, layout: Layout) -> bool:
    texts = {layout.lines[number].text for number in layout.span(item)}  # a tab may repeat itself in a drop-down
    return len(texts) == 1


def _tabs(strip: Element, layout: Layout, by_id: dict[str, Element]) -> list[Tab]:
    items = [item for item in strip if layout.span(item)]
    named = [_named_panel(item, by_id) for item in items]
    is_named = any(panel is not None for panel in named)
    panels: Sequence[Element | None] = named if is_named else _panels_in_order(strip, len(items)) or named
    pairs = zip(items, panels, strict=True)
    return [Tab(text_of(item), layout.span(item).start, item, panel, is_named) for item, panel in pairs]


def _named_panel(item: Element, by_id: dict[str, Element]) -> Element | None:
    pointers = (element.get(name, "").rpartition("#")[2] for element in item.iter() for name in _POINTERS)
    targets = (by_id[pointer] for pointer in pointers if pointer and pointer in by_id)
    return next((target for target in targets if target.tag in _PANEL_TAGS), None)  # the rest are only jumped to


def _panels_in_order(strip: Element, count: int) -> list[Element]:
    """Return as many like elements as there are tabs, from after the strip or inside what follows it."""
    for level in and_ancestors(strip, _CLIMB):
        following = _shown(level.itersiblings())
        for panels in (*map(_contents, following[:2]), following):
            if len(panels) == count and _are_alike(panels):
                return panels
    return []


def _are_alike(panels: list[Element]) -> bool:
    """Return whether they could be panels. The parts of a page each have a class of their own, or its top heading."""
    classes = Counter(name for panel in panels for name in set(panel.get("class", "").split()) or {""})
    is_whole_page = sum(panel.find(".//h1") is not None for panel in panels) == 1
    is_styled_alike = len(panels) == 2 or 2 * max(classes.values()) > len(panels)
    has_one_tag = len({panel.tag for panel in panels}) == 1 and panels[0].tag in _PANEL_TAGS
    return has_one_tag and is_styled_alike and not is_whole_page


def _contents(element: Element) -> list[Element]:
    children = _shown(element)
    for _ in range(_CLIMB - 1):
        children = _shown(children[0]) if len(children) == 1 else children
    return children


def _shown(elements: Iterable[Element]) -> list[Element]:
    return list(islice((each for each in elements if each.tag not in ("script", "style", "br")), _MOST_TABS + 1))
