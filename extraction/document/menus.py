"""The site's navigation, header and footer, known by their shape and words and never by a class name."""

from extraction.document.elements import Element
from extraction.document.footer import FOOT_LINES, is_small_print
from extraction.document.layout import Layout
from extraction.document.lines import Line
from extraction.text.normalising import fold
from extraction.text.wordlists import folded_pattern

_LONGEST_ENTRY = 24
_FEWEST_ENTRIES = 3
_ENTRY_SHARE = 0.3  # of a menu's entries are the usual ones; the rest are the site's own
_LINK_SHARE = 0.7  # an unclosed <nav> or <header> holds the whole page, which is not mostly links
_SMALL_BLOCK = 12  # lines
_SMALL_HEADER = 3  # lines; so few are a list's own heading
_LANDMARKS = ("navigation", "banner", "contentinfo")


def navigation_lines(layout: Layout) -> frozenset[int]:
    """Return the lines of lists that read Home, About, News and the like, with all that drops down from them."""
    entries: dict[Element, dict[str, int]] = {}
    for line in layout.lines:
        if (word := _usual_word(line)) and (menu := _list_of(line, layout)) is not None:
            entries.setdefault(menu, {})[word] = line.number
    numbers: set[int] = set()
    for menu, used in entries.items():
        if len(used) >= _FEWEST_ENTRIES and _is_menu(menu, len(used), layout):
            span = layout.span(menu)
            left_open = span.stop == len(layout.lines)  # then its last entry holds the rest of the page
            numbers.update(range(span.start, max(used.values()) + 1) if left_open else span)
    return frozenset(numbers)


def border_lines(layout: Layout) -> frozenset[int]:
    """Return the lines that the page calls navigation, header or footer, and the small print.

    People are sometimes put there, so this is weaker than `navigation_lines`.
    """
    numbers: set[int] = set()
    for element in layout.root.iter("nav", "header", "footer", "div", "ul"):
        declared = element.tag in ("nav", "header", "footer") or element.get("role") in _LANDMARKS
        span = layout.span(element) if declared else range(0)
        if span and span[0] not in numbers and _is_border(element, span, layout):
            numbers.update(span)
    return frozenset(numbers.union(line.number for line in layout.lines[-FOOT_LINES:] if is_small_print(line)))


def _usual_word(line: Line) -> str | None:
    if len(line.text) > _LONGEST_ENTRY or line.pieces[0].anchor is None:
        return None
    found = folded_pattern("page", "menu").search(
        fold(line.text if line.text.isascii() else line.text.replace(" ", ""))
    )
    # An English word counts only where it opens the entry: "Research", but not "Our research".
    return found[0] if found and not (found.start() and found[0].isascii()) else None


def _list_of(line: Line, layout: Layout) -> Element | None:
    """Return the element of which this line opens an item: its own list, or the next one up if it heads a drop-down."""
    item = line.element
    while (parent := item.getparent()) is not None:
        span = layout.span(parent)
        if item.tag == "li" or span[0] < line.number or _has_twin(item, layout):
            return parent
        item = parent
    return None


def _has_twin(item: Element, layout: Layout) -> bool:
    following = item.getnext()
    return following is not None and following.tag == item.tag and len(layout.span(following)) > 0


def _is_menu(menu: Element, usual: int, layout: Layout) -> bool:
    items = [span for item in menu if (span := layout.span(item))]
    # Blocks of a page can begin with such a word too, but only a real list has long items that are menus.
    plain_items = menu.tag in ("ul", "ol") or all(len(span) == 1 or _drops_down(span, layout) for span in items)
    return plain_items and usual >= _ENTRY_SHARE * len(items) and _mostly_links(layout.span(menu), layout)


def _drops_down(span: range, layout: Layout) -> bool:
    return len(span) <= _SMALL_BLOCK and len({layout.lines[number].path for number in span[1:]}) == 1


def _is_border(element: Element, span: range, layout: Layout) -> bool:
    is_in_content = next(element.iterancestors("article", "section", "main", "li"), None) is not None
    if element.tag in ("header", "footer") and is_in_content:
        return False
    if element.tag == "header":
        return len(span) > _SMALL_HEADER and _mostly_links(span, layout)
    return len(span) <= _SMALL_BLOCK or _mostly_links(span, layout)


def _mostly_links(span: range, layout: Layout) -> bool:
    return layout.linked_lines(span) >= _LINK_SHARE * len(span)
