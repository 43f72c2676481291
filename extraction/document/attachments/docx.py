"""A Word document as HTML: its paragraphs, headings, tables and links."""

import re
import zipfile
from collections.abc import Iterator

from lxml import etree

from extraction.document.attachments.markup import table_markup, text_markup, with_breaks
from extraction.document.elements import Element

_MAIN = re.compile(r"word/document\d*\.xml")
_HEADING_STYLE = re.compile(r"(?i)heading ?(\d)|title")
_FIELD_LINK = re.compile(r'HYPERLINK\s+"([^"]+)"')
_SPACES = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MOST_COLUMNS = 63  # as in Word


def docx_markup(archive: zipfile.ZipFile) -> str:
    main = next(filter(_MAIN.fullmatch, archive.namelist()))
    body = _part(archive, main)
    # A text box is stored twice, the second time for older programs; and moved text stays where it was.
    etree.strip_elements(body, "{*}Fallback", "{*}moveFrom", with_tail=False)
    relations = _part(archive, f"word/_rels/{main.removeprefix('word/')}.rels")
    links = {each.get("Id", ""): each.get("Target", "") for each in relations}
    styles = {
        _attribute(style, "styleId"): int(named[1] or 1)
        for style in _part(archive, "word/styles.xml").iter("{*}style")
        if (named := _HEADING_STYLE.fullmatch(_value(style, "name") or ""))
    }
    return "".join(_Document(links, styles).blocks(body))


class _Document:
    def __init__(self, links: dict[str, str], heading_levels: dict[str, int]) -> None:
        self._links, self._heading_levels = links, heading_levels

    def blocks(self, holder: Element) -> Iterator[str]:
        for element in holder:
            if _tag(element) == "tbl":
                yield table_markup(self._rows(element))
                continue
            if _tag(element) == "p":
                yield self._paragraph(element)
            yield from self.blocks(element)  # content controls and text boxes hold more

    def _rows(self, table: Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in _own(table, "tr", "tbl"):
            cells = list(_own(row, "tc", "tr"))
            texts: list[str] = []
            for cell in cells:
                goes_on = _value(cell, "tcPr/{*}vMerge") in ("", "continue") and len(texts) < len(above)
                texts.append(above[len(texts)] if goes_on else "".join(self.blocks(cell)))
                span = min(int(_value(cell, "tcPr/{*}gridSpan") or 1), _MOST_COLUMNS)
                texts += [""] * (span - 1 if len(cells) > 1 else 0)
            yield (above := texts)

    def _paragraph(self, paragraph: Element) -> str:
        runs = [run for run in _own(paragraph, "r", "p") if _text(run)]
        if not "".join(map(_text, runs)).strip():
            return ""
        parts: list[list[str]] = []  # Word cuts a text into runs wherever it was edited
        links = self._links_of(paragraph)
        for run in runs:
            if not parts or parts[-1][1] != links[run]:
                parts.append(["", links[run]])
            parts[-1][0] += _text(run)
        markup = "".join(f" {text_markup(text, link)} " if link else with_breaks(text) for text, link in parts)
        if level := self._heading_levels.get(_value(paragraph, "pPr/{*}pStyle") or ""):
            return f"<h{min(level, 6)}>{markup}</h{min(level, 6)}>"
        is_bold = all(_value(run, "rPr/{*}b") in ("", "1", "true") for run in runs)
        return f"<p><b>{markup}</b></p>" if is_bold else f"<p>{markup}</p>"

    def _links_of(self, paragraph: Element) -> dict[Element, str]:
        """Return each run's link. One is an element around the runs, or a field that runs begin and end."""
        links, field = {}, ""
        for run in _own(paragraph, "r", "p"):
            if instruction := _FIELD_LINK.search(run.findtext("{*}instrText") or ""):
                field = instruction[1]
            if any(_attribute(mark, "fldCharType") == "end" for mark in run.iterfind("{*}fldChar")):
                field = ""
            around = next(run.iterancestors("{*}hyperlink"), None)
            links[run] = field if around is None else self._links.get(_attribute(around, "id"), "")
        return links


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(name) if name in archive.namelist() else b"<none/>", parser)


def _own(holder: Element, tag: str, holder_tag: str) -> Iterator[Element]:
    """The holder's elements of this tag, without those of a table or a text box inside it."""
    return (each for each in holder.iter(f"{{*}}{tag}") if next(each.iterancestors(f"{{*}}{holder_tag}")) is holder)


def _text(run: Element) -> str:
    return "".join((each.text or "") if _tag(each) == "t" else _SPACES.get(_tag(each), "") for each in run)


def _tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    """Return its value in any namespace, since strict and transitional documents use different ones."""
    return next((str(value) for key, value in element.items() if str(key).endswith(f"}}{name}")), "")


def _value(element: Element, path: str) -> str | None:
    found = element.find(f"{{*}}{path}")
    return None if found is None else _attribute(found, "val")
