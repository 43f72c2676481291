"""The site's navigation, header and footer."""

from extraction.page.outline import Outline


def menu_lines(outline: Outline) -> frozenset[int]:
    inside = {element for menu in outline.root.iter("nav", "footer") for element in menu.iter()}
    return frozenset(line.number for line in outline.lines if line.element in inside)
