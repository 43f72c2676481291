"""A Word document as HTML: its paragraphs, headings, tables and links."""

import email
import io
import re
import zipfile
from collections.abc import Iterator
from html import escape
from typing import cast

from lxml import etree

from extraction import limits
from extraction.document.attachments.faults import Unreadable
from extraction.document.attachments.markup import table_markup, text_markup, with_breaks
from extraction.document.decode import decode, decode_text
from extraction.document.elements import Element
from extraction.document.office import attribute, is_xml, part, relations, tag_of
from extraction.messages import Message, message

_MAIN = re.compile(r"word/document\d*\.xml")
_HEADING_STYLE = re.compile(r"(?i)heading ?(\d)|title")
_FIELD_LINK = re.compile(r'HYPERLINK\s+"?([^"\s\\][^"\s]*)')
_PAGE_TAGS = re.compile(r"(?i)</?(?:html|head|body)\b[^<>]*>")
_SPACES = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ON = ("", "1", "true", "on")
_MOST_COLUMNS = 63  # as in Word


def docx_markup(archive: zipfile.ZipFile) -> tuple[str, Message | None]:
    """Return the document as HTML, and which of the files inside it are left unread."""
    inserts = _Inserts()
    markup = _Document(archive, inserts).markup()
    return markup, message("attachment.unread_inserts", n=inserts.unread) if inserts.unread else None


class _Inserts:
    """The files that a document holds in place of its own text. Programs that make documents from web pages do that."""

    def __init__(self) -> None:
        self.unread = self._bytes = 0

    def markup(self, archive: zipfile.ZipFile, name: str) -> str:
        self._count(archive.getinfo(name).file_size)
        body = archive.read(name)
        match name.rpartition(".")[2].lower():
            case "docx":
                inner = zipfile.ZipFile(io.BytesIO(body))
                self._count(sum(member.file_size for member in inner.infolist() if is_xml(member.filename)))
                return _Document(inner, self).markup()
            case "htm" | "html" | "xhtml":
                return _PAGE_TAGS.sub("", decode(body))
            case "mht" | "mhtml":
                parts = email.message_from_bytes(body).walk()
                page = next(each for each in parts if each.get_content_type() == "text/html")
                return _PAGE_TAGS.sub("", decode(cast(bytes, page.get_payload(decode=True)), page["content-type"]))
            case "txt":
                return "".join(f"<p>{escape(line)}</p>" for line in decode_text(body).splitlines())
        self.unread += 1
        return ""

    def _count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > limits.PAGE_BYTES:
            raise Unreadable(message("attachment.unpacks_too_big", n=limits.PAGE_BYTES))


class _Document:
    def __init__(self, archive: zipfile.ZipFile, inserts: _Inserts) -> None:
        self._archive, self._inserts = archive, inserts
        [self._main, *_] = filter(_MAIN.fullmatch, archive.namelist())
        self._targets = {key: each.target for key, each in relations(archive, self._main).items()}
        styles = {attribute(each, "styleId"): each for each in part(archive, "word/styles.xml").iter("{*}style")}
        names = {key: _HEADING_STYLE.fullmatch(_value(style, "name") or "") for key, style in styles.items()}
        self._heading_levels = {key: int(named[1] or 1) for key, named in names.items() if named}
        self._hidden_styles = {key for key, style in styles.items() if _value(style, "rPr/{*}vanish") in _ON}

    def markup(self) -> str:
        body = part(self._archive, self._main)
        # A text box is stored twice, the second time for older programs; moved text stays where it was; and `rt` is
        # the pinyin above a character.
        etree.strip_elements(body, "{*}Fallback", "{*}moveFrom", "{*}rt", with_tail=False)
        return "".join(self.blocks(body))

    def blocks(self, holder: Element) -> Iterator[str]:
        for element in holder:
            if tag_of(element) == "tbl":
                yield table_markup(self._rows(element))
                continue
            if tag_of(element) == "p":
                yield self._paragraph(element)
            elif tag_of(element) == "altChunk":
                yield self._inserts.markup(self._archive, self._targets[attribute(element, "id")])
            yield from self.blocks(element)  # content controls and text boxes hold more

    def _rows(self, table: Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in _own(table, "tr", "tbl"):
            cells = list(_own(row, "tc", "tr"))
            texts = [""] * min(int(_value(row, "trPr/{*}gridBefore") or 0), _MOST_COLUMNS)
            for cell in cells:
                goes_on = _value(cell, "tcPr/{*}vMerge") in ("", "continue") and len(texts) < len(above)
                texts.append(above[len(texts)] if goes_on else "".join(self.blocks(cell)))
                span = min(int(_value(cell, "tcPr/{*}gridSpan") or 1), _MOST_COLUMNS)
                texts += [""] * (span - 1 if len(cells) > 1 else 0)
            yield (above := texts)

    def _paragraph(self, paragraph: Element) -> str:
        runs = [run for run in _own(paragraph, "r", "p") if _text(run) and not self._is_hidden(run, paragraph)]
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
        is_bold = all(_value(run, "rPr/{*}b") in _ON for run in runs)
        return f"<p><b>{markup}</b></p>" if is_bold else f"<p>{markup}</p>"

    def _is_hidden(self, run: Element, paragraph: Element) -> bool:
        if (own := _value(run, "rPr/{*}vanish")) is not None:
            return own in _ON
        return not self._hidden_styles.isdisjoint((_value(run, "rPr/{*}rStyle"), _value(paragraph, "pPr/{*}pStyle")))

    def _links_of(self, paragraph: Element) -> dict[Element, str]:
        """Return each run's link. One is an element around the runs, or a field that runs begin and end."""
        links, instruction = {}, ""
        for run in _own(paragraph, "r", "p"):
            if any(attribute(mark, "fldCharType") in ("begin", "end") for mark in run.iterfind("{*}fldChar")):
                instruction = ""
            instruction += "".join(each.text or "" for each in run.iterfind("{*}instrText"))
            around = next(run.iterancestors("{*}hyperlink", "{*}fldSimple"), None)
            if around is not None and tag_of(around) == "hyperlink":
                links[run] = self._targets.get(attribute(around, "id"), "")
            else:
                field = _FIELD_LINK.search(instruction if around is None else attribute(around, "instr"))
                links[run] = field[1] if field else ""
        return links


def _own(holder: Element, tag: str, holder_tag: str) -> Iterator[Element]:
    """Yield the holder's elements of this tag, without those of a table or a text box inside it."""
    return (each for each in holder.iter(f"{{*}}{tag}") if next(each.iterancestors(f"{{*}}{holder_tag}")) is holder)


def _text(run: Element) -> str:
    return "".join((each.text or "") if tag_of(each) == "t" else _SPACES.get(tag_of(each), "") for each in run)


def _value(element: Element, path: str) -> str | None:
    found = element.find(f"{{*}}{path}")
    return None if found is None else attribute(found, "val")
