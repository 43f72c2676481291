"""Attached files, rewritten as HTML so that they go through the same stages as a page."""

import io
import re
import zipfile
from urllib.parse import urlsplit

from extraction import limits
from extraction.document.attachments.faults import Unreadable
from extraction.document.office import COMPOUND, is_encrypted, is_office_file, is_xml
from extraction.messages import Message, message
from extraction.records import Page

SUFFIXES = (".xlsx", ".docx", ".pdf")

_PDF = re.compile(rb"[^<]{0,1024}%PDF-")
_TAG = re.compile(rb"<\x00?[a-zA-Z!?]")
_HEAD = 1024  # bytes


def is_attachment(page: Page) -> bool:
    """Return whether it is a file and no web page. Servers also send error pages and HTML tables under such names."""
    is_named_so = urlsplit(page.url).path.lower().endswith(SUFFIXES) and not _TAG.match(page.body.lstrip()[:_HEAD])
    return has_signature(page.body) or (is_named_so and b"</" not in page.body[-_HEAD:])


def has_signature(body: bytes) -> bool:
    return is_office_file(body) or bool(_PDF.match(body))


def attachment_markup(body: bytes) -> tuple[str, Message | None]:
    """Return the file as HTML, and what of it is left unread. Raises `Unreadable` where all of it is."""
    if len(body) > limits.PAGE_BYTES:
        raise Unreadable(message("attachment.too_big", n=limits.PAGE_BYTES))
    if body.startswith(COMPOUND):
        raise Unreadable(message("attachment.encrypted" if is_encrypted(body) else "attachment.old_format"))
    try:
        markup, unread = _converted(body)
    except Unreadable:
        raise
    except Exception:  # the libraries pass on whatever their parsers raise
        raise Unreadable(message("attachment.damaged")) from None
    if len(markup) > limits.PAGE_BYTES:
        raise Unreadable(message("attachment.unpacks_too_big", n=limits.PAGE_BYTES))
    if not markup:
        raise Unreadable(unread if unread and not _PDF.match(body) else message("attachment.no_text"))
    return markup, unread


def _converted(body: bytes) -> tuple[str, Message | None]:
    """Return the file as HTML. Each reader is imported only when needed, since their libraries are slow to load."""
    if _PDF.match(body):
        from extraction.document.attachments.pdf import pdf_markup

        return pdf_markup(body)
    archive = zipfile.ZipFile(io.BytesIO(body))
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise Unreadable(message("attachment.encrypted"))
    # `zipfile` gives no more of a member than its stated size.
    if sum(member.file_size for member in members if is_xml(member.filename)) > limits.PAGE_BYTES:
        raise Unreadable(message("attachment.unpacks_too_big", n=limits.PAGE_BYTES))
    folders = {member.filename.partition("/")[0] for member in members}
    if "xl" in folders:
        from extraction.document.attachments.xlsx import xlsx_markup

        return xlsx_markup(archive), None
    if "word" in folders:
        from extraction.document.attachments.docx import docx_markup

        return docx_markup(archive)
    raise Unreadable(message("attachment.other_format"))
