"""The text of a CV: a text file, a PDF or a Word document."""

from pathlib import Path

from extraction import limits
from extraction.document import attachments
from extraction.document.decode import decode_text
from extraction.document.outline import outline_of
from extraction.messages import message
from extraction.profiles.sub_pages import outline_or_none
from extraction.records import Page
from scraper.inputs.files import read_bytes
from scraper.output.terminal import language
from storage.errors import UserError


def read_cv(file: Path) -> str:
    body = read_bytes(file, limits.PAGE_BYTES)
    page = Page(url=file.resolve().as_uri(), body=body)
    if attachments.has_signature(body):
        # A list's reader looks for a PDF's tables, and a profile's for its paragraphs.
        outline = outline_or_none(page) or outline_of(page)
        if not outline.lines and outline.gaps:
            raise UserError(message("cv.unreadable", file=file, why=outline.gaps[0].reason))
        text = "\n".join(line.text for line in outline.lines)
    else:
        text = decode_text(body, language())
    if "\0" in text or not text.strip():
        raise UserError(message("cv.no_text", file=file))
    return text
