"""Pages that show nothing until their scripts have run."""

import re
from collections.abc import Iterator
from itertools import islice

from extraction.document.elements import Element, and_ancestors, text_of
from extraction.document.layout import linked_share
from extraction.document.outline import Outline

_PLACEHOLDER = re.compile(r"(?:\{\{|\$\{|<%=)[^{}]{0,60}?(?i:name|title|xm|姓名|标题)")
_ANY_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,80}\}\}")
_FETCHES = re.compile(
    r"\.ajax\(|\$\.(?:get|post|getJSON)\(|\bfetch\(|axios|XMLHttpRequest"
    r"|new Vue|createApp|document\.write\(.{0,40}<(?:a|li|td)\b"
)
_BUILDS = re.compile(r"innerHTML|insertAdjacent|append(?:Child|To)?\(|replaceChildren|\.html\([^)]")
_ON_SCROLL = re.compile(r"""onscroll|['"]scroll['"]|\.scroll\(|IntersectionObserver""")
_VIRTUAL = re.compile(
    r"(?i)virtual(?:i[sz]ed|[-_]?(?:scroll|list|table))|virtuoso|recycle|infinite[-_]?(?:scroll|list)"
)
_SCROLL_BOX = re.compile(r"overflow(?:-y)? ?: ?(?:auto|scroll)")
_SPACER = re.compile(r"(?<![-\w])(?:height|padding-bottom) ?: ?\d{4,}")  # pixels that stand for the rows out of view
_OF_PEOPLE = re.compile(r"(?:people|person|staff|faculty|teacher|member|profile)s?-(?:list|grid|table|card)|directory")
_ORNAMENT = re.compile(r"icon|search|share|social|cookie|consent|chat|nav|menu|header|footer|banner|button|announcer")
_CONTENT = ("main", "article", "section", "div")
_OUTSIDE = ("svg", "nav", "header", "footer", "a", "button", "template")
_BOX_LEVELS = 4  # between the rows and the box that scrolls
_HEADER_ROWS = 2
_REACH = 800  # characters of script, on each side of a listener, that belong with it
_MOST_HANDLERS = 20
_THIN = 200  # characters of a page's own text, outside its menus and links
_BARE = 5  # lines in all
_SENTENCE = 20  # characters; a shorter line is a label
_HEADLINE = 14  # characters; a shorter link is a menu's
_MANY_HEADLINES = 5  # they make a page a column of articles


def has_placeholders(outline: Outline) -> bool:
    """Return whether the page shows a template, such as `{{name}}`, that is not filled in."""
    return any(_PLACEHOLDER.search(line.text) or _ANY_PLACEHOLDER.fullmatch(line.text) for line in outline.content)


def is_shell(outline: Outline, expects_people: bool) -> bool:
    """Return whether the page has next to no text of its own, and a script that may bring some."""
    scripts = list(outline.root.iter("script"))
    if len(outline.lines) <= _BARE:
        return bool(scripts)
    own = [(len(line.text), linked_share(line)) for line in outline.content]
    prose = sum(length for length, linked in own if linked < 0.5 and length > _SENTENCE)
    headlines = sum(length > _HEADLINE and linked > 0.5 for length, linked in own)
    fetches = any(_FETCHES.search(script.text or "") or (expects_people and script.get("src")) for script in scripts)
    return prose < _THIN and headlines < _MANY_HEADLINES and fetches


def fills_a_blank(outline: Outline) -> bool:
    """Return whether a script that fetches or builds content names an empty element, or the page has a component."""
    scripts = [text for text in _inline_scripts(outline.root) if _FETCHES.search(text) or "attachShadow" in text]
    blanks = (each for each in outline.root.iter("div", "ul", "tbody") if each.get("id") and _is_blank(each))
    is_filled = any(_refers_to(script, blank) and _BUILDS.search(script) for blank in blanks for script in scripts)
    return is_filled or any(each.getparent().tag in _CONTENT for each in _blank_components(outline))  # type: ignore[union-attr]


def lists_in_component(outline: Outline) -> bool:
    """Return whether an empty custom element, such as `<people-list>`, is named for people."""
    return any(_OF_PEOPLE.search(each.tag) for each in _blank_components(outline))


def scrolls_for_more(holder: Element, count: int) -> bool:
    """Return whether the element that holds these rows gets others as it is scrolled."""
    boxes = [box for box in and_ancestors(holder, _BOX_LEVELS) if box.tag not in ("body", "html")]
    counts = (each.get(name, "") for each in (*boxes, *islice(holder, 1)) for name in ("aria-rowcount", "aria-setsize"))
    if any(stated == "-1" or (stated.isdecimal() and int(stated[:9]) > count + _HEADER_ROWS) for stated in counts):
        return True
    if any(_VIRTUAL.search(f"{box.tag} {box.get('class', '')} {' '.join(map(str, box.attrib))}") for box in boxes):
        return True
    scrolling = [box for box in boxes if _SCROLL_BOX.search(box.get("style", ""))]
    if any(_SPACER.search(inner.get("style", "")) for box in scrolling for inner in islice(box.iter("div"), 1, None)):
        return True
    scripts = _inline_scripts(holder.getroottree().getroot())
    handlers = (
        script[max(found.start() - _REACH, 0) : found.end() + _REACH]
        for script in scripts
        for found in _ON_SCROLL.finditer(script)
    )
    return any(
        _BUILDS.search(code) and any(_refers_to(code, box) for box in boxes)
        for code in islice(handlers, _MOST_HANDLERS)
    )


def _inline_scripts(root: Element) -> list[str]:
    return [script.text for script in root.iter("script") if script.text]


def _is_blank(element: Element) -> bool:
    return len(element) <= 1 and len(text_of(element, 4)) <= _SENTENCE  # it may say "Loading"


def _blank_components(outline: Outline) -> Iterator[Element]:
    if outline.root.find(".//script") is not None:
        for element in outline.root.iter():
            is_component = "-" in element.tag and not _ORNAMENT.search(element.tag)
            if is_component and _is_blank(element) and next(element.iterancestors(*_OUTSIDE), None) is None:
                yield element


def _refers_to(script: str, element: Element) -> bool:
    """Return whether the script names the element's id or class. A browser also makes each id a variable."""
    name, classes = re.escape(element.get("id", "")), map(re.escape, element.get("class", "").split())
    forms = [
        *([rf"""['"#]{name}['" ]""", rf"(?<![\w.]){name}\."] if name else []),
        *(rf"""['"]\.{each}['" ]""" for each in classes),
    ]
    return bool(forms and re.search("|".join(forms), script))
