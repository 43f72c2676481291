"""People whom the page holds but not as text, in inline scripts, JSON-LD or photos, written into its tree."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from extraction import limits
from extraction.document.elements import Element
from extraction.document.script_arrays import array_tables
from extraction.document.script_values import read_value
from extraction.text.name_shapes import Shape, shape_of
from extraction.text.names import clean_name, leading_shape
from extraction.text.normalising import plain, squeeze

Row = dict[str, object]

_HAS_ROWS = re.compile(r"""\[\s{0,200}\{|"Person\"""")
_DATA_START = re.compile(r"""[=(:]\s{0,20}(\[\s{0,200}\{|\{\s{0,200}["'])|^\s{0,200}([\[{])""")
_MOST_TRIES = 20  # in one script, each of which may read to its end
_LONGEST_VALUE = 600
_SHORT_VALUE = 40  # a title or an email; biographies come after them
_FEWEST_PHOTOS = 3
_NAME_SHARE = 0.6
_STRONG_SHARE = 0.25
_NAME_KEY = re.compile(r"(?i)name|title|\bxm$|姓名|标题|^nom")
_OTHERS_KEY = re.compile(
    r"(?i)author|creat|publish|edit|review|modif|updat|user(?!_?name)|comment|performer|founder|speaker"
)
_LINK_KEY = re.compile(r"(?i)url|link|href|homepage")
_PICTURE_KEY = re.compile(r"(?i)img|image|pic|photo|avatar|thumb|icon")
_RESEARCH_KEY = re.compile(r"(?i)research|interest|direction|expertise|knowsAbout|yjfx|yjly|研究")
_NOT_PROSE = re.compile(
    r"[\W\d_]*|(?:https?:|\.\.)?/\S*|[a-zA-Z_-]*\d[a-zA-Z\d_-]*|[a-z_]+|[A-Z]|\S+\.(?:html?|jpe?g|png)"
)
_MARKUP = re.compile(r"<[^<>]{0,500}>|&nbsp;|[\ud800-\udfff\ufffe\uffff]")


def add_script_data(root: Element) -> bool:
    """Return whether some of it was left out, for its size."""
    room = limits.ELEMENTS
    for script in list(root.iter("script")):
        if script.text and script.get("type", "").endswith("/xml"):
            _add_markup(script.text, root)
        elif script.text and sum(map(script.text.count, ",[{")) > limits.SCRIPT_VALUES:
            return True
        elif script.text:
            tables = [*_tables(script.text)] if _HAS_ROWS.search(script.text) else []
            tables += array_tables(script.text, root)
            data = etree.Element("data")
            for item in _add_lists(tables, data):
                if (room := room - len(list(item.iter()))) < 0:
                    return True
            if len(data):
                root.append(data)  # at the very end, where no heading of the visible page governs them by accident
    return False


def name_photos(root: Element) -> None:
    """Where several linked photos bear names that the page has nowhere as text, write each beside its photo."""
    alts = [(photo, alt) for photo in root.iterfind(".//a//img[@alt]") if (alt := plain(photo.get("alt", "")))]
    named = [
        (photo, alt) for photo, alt in alts if len(alts) >= _FEWEST_PHOTOS and shape_of(clean_name(alt)) is Shape.STRONG
    ]
    if len(named) < _FEWEST_PHOTOS:
        return
    text = squeeze("".join(map(str, root.itertext())))
    if not any(squeeze(clean_name(alt).split()[-1]) in text for _, alt in named[:_FEWEST_PHOTOS]):
        for photo, alt in alts:
            photo.tail = f" {_MARKUP.sub('', alt)} {plain(_MARKUP.sub('', photo.tail or ''))}"


def _add_markup(store: str, root: Element) -> None:
    """Add the entries of an XML store to the tree. Some CMSes keep their HTML there, and page through it by script."""
    entries = "".join(part.partition("]]>")[0] for part in store.split("<![CDATA[")[1:])
    parsed = etree.fromstring(
        f"<ul>{entries}".encode(errors="replace"),
        etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True),
    )
    etree.SubElement(root, "data").extend(parsed.iterfind("body/*"))


def _values(script: str) -> Iterator[object]:
    done = 0
    for found in islice((each for each in _DATA_START.finditer(script) if each.start() >= done), _MOST_TRIES):
        try:
            value, done = read_value(script, found.start(found.lastindex or 0))
        except (ValueError, RecursionError):
            continue
        yield value


def _tables(script: str) -> Iterator[list[Row]]:
    """Yield every list of objects, at any depth, and then all that JSON-LD calls a Person."""
    people: list[Row] = []
    pending = list(_values(script))[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            people += [value] if value.get("@type") == "Person" else []
            pending += [inner for key, inner in reversed(value.items()) if not _OTHERS_KEY.search(key)]
        elif isinstance(value, list):
            pending += value[::-1]
            yield [_flat(row) for row in value if isinstance(row, dict) and "@type" not in row]
    yield [person for person in people if len(people) > 1 or "jobTitle" in person or "email" in person]


def _key_of_names(rows: list[Row]) -> str | None:
    """Return the first key whose values mostly look like names, and often like well-known ones."""
    shapes: dict[str, list[Shape]] = {}
    for row in rows:
        for key, value in row.items():
            if isinstance(value, str) and _NAME_KEY.search(key) and not _OTHERS_KEY.search(key):
                shapes.setdefault(key, []).append(leading_shape(plain(value[:_LONGEST_VALUE])))
    for key, found in shapes.items():
        are_names = sum(shape >= Shape.FAIR for shape in found) >= _NAME_SHARE * len(rows)
        if are_names and found.count(Shape.STRONG) >= _STRONG_SHARE * len(rows):
            return key
    return None


def _add_lists(tables: list[list[Row]], data: Element) -> Iterator[Element]:
    """Add a list for each table of names, and yield each item as it is made, so that the caller can stop."""
    for rows in tables:
        if name_key := _key_of_names(rows):
            people = etree.SubElement(data, "ul")
            yield from (_add_item(row, name_key, people) for row in rows)


def _add_item(row: Row, name_key: str, people: Element) -> Element:
    item = etree.SubElement(people, "li")
    links = (_text(value) for key, value in row.items() if _LINK_KEY.search(key) and not _PICTURE_KEY.search(key))
    link = etree.SubElement(etree.SubElement(item, "div"), "a", href=next(filter(None, links), ""))
    link.text = _text(row.get(name_key))
    for text in sorted(_details(row, link.text), key=lambda text: len(text) > _SHORT_VALUE):
        etree.SubElement(item, "p").text = text
    return item


def _details(row: Row, name: str) -> Iterator[str]:
    """Yield the row's readable values. Only research gets a label, since titles and emails are known by their text."""
    for key, value in row.items():
        text = _text(value).removeprefix("mailto:")
        if text != name and key[:1] != "@" and not _OTHERS_KEY.search(key) and not _NOT_PROSE.fullmatch(text):
            yield f"Research interests: {text}" if _RESEARCH_KEY.search(key) else text


def _flat(row: Row) -> Row:
    """Return the row with the fields of its inner objects, where a CMS keeps the custom ones."""
    inner = ((key, value) for key, value in row.items() if isinstance(value, dict) and not _OTHERS_KEY.search(key))
    return row | {f"{key}.{name}": each for key, value in inner for name, each in value.items() if name[:1] != "@"}


def _text(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return plain(_MARKUP.sub(" ", "; ".join(part for part in parts if isinstance(part, str))[:_LONGEST_VALUE]))
