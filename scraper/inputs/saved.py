"""Reading pages and files that the user saved from a browser, for sites that block crawlers."""

import email
import plistlib
import re
from collections import Counter
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message as MimePart
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from w3lib.encoding import read_bom

from extraction import limits
from extraction.document import attachments
from extraction.document.decode import decode
from extraction.document.elements import Element
from extraction.document.outline import outline_of
from extraction.document.tree import end_of_allowed, parse
from extraction.document.urls import web_url, without_fragment
from extraction.messages import message
from extraction.pipeline import find_entries
from extraction.records import Page
from scraper.inputs.files import read_bytes
from storage.errors import UserError

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht", ".webarchive")
SUFFIXES = (*PAGE_SUFFIXES, *attachments.SUFFIXES)
_FILE_BYTES = 10 * limits.PAGE_BYTES  # a single-file page holds its pictures too
_MOST_FRAMES = 1000  # a damaged archive can hold itself
_HEAD = 4000  # characters in which browsers note where a page came from
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+?)(?:\s|-->)|Page saved with SingleFile\s+url:\s*(\S+)")
_ARCHIVE_HEADER = re.compile(r"(?i)content-type:\s*multipart/")
_TAG = re.compile(r"<[a-zA-Z!]")
# The folder of pictures, scripts and frames that a browser puts beside a complete page.
_PARTS_FOLDER = re.compile(r"(?i).+[._-](?:files|dateien|fichiers|archivos|arquivos|file|bestanden|文件)")
_SAVE_AGAIN = message("saved.again")


def saved_pages(path: Path | str) -> list[Page]:
    """Return the pages in a file or a folder, each followed by its frames. No two have the same `url`."""
    path = Path(path)
    files = _files_in(path) if path.is_dir() else [path]
    if not files:
        raise UserError(message("saved.none", folder=path, suffixes=", ".join(SUFFIXES)))
    distinct = {(page.url, page.body): page for file in files for page in _pages_in(file)}
    return list(_with_distinct_urls(list(distinct.values())))


def is_workbook_of_people(file: Path) -> bool:
    """Return whether the file is a workbook that names people or can't be read. Then it isn't a list of URLs."""
    if file.suffix.lower() != ".xlsx":
        return False
    outline = outline_of(_pages_in(file)[0])
    return bool(outline.gaps or find_entries(outline).entries)


def _files_in(folder: Path) -> list[Path]:
    def is_page(file: Path) -> bool:
        *folders, name = file.relative_to(folder).parts
        aside = any(part.startswith((".", "__")) or _PARTS_FOLDER.fullmatch(part) for part in folders)
        return file.suffix.lower() in SUFFIXES and not aside and not name.startswith((".", "~$")) and file.is_file()

    files = sorted(filter(is_page, folder.rglob("*")))
    # Beside saved pages, a PDF or a workbook is likelier a CV or an export than a list.
    return [file for file in files if file.suffix.lower() in PAGE_SUFFIXES] or files


def _pages_in(file: Path) -> list[Page]:
    data = read_bytes(file, _FILE_BYTES)
    head = decode(data[:_HEAD]).lstrip()
    if data and attachments.is_attachment(attached := Page(url=file.resolve().as_uri(), body=data)):
        pages = [attached]
    elif data.startswith(b"bplist"):
        pages = _web_archive(file, data)
    elif not head.startswith("<") and _ARCHIVE_HEADER.search(head):
        pages = _mime_archive(file, data)
    else:
        is_markup = _TAG.search(head or decode(data)) and not data.startswith((b"\x89PNG", b"\xff\xd8"))
        pages = _with_frames(file, data) if is_markup else []
    if not pages:
        raise UserError(message("saved.no_page" if data.strip() else "saved.empty", file=file, remedy=_SAVE_AGAIN))
    return pages


def _with_frames(file: Path, data: bytes) -> list[Page]:
    """Return the page and its frames. Read only its own folder of parts, since it could name any file as a frame."""
    pages, waiting, seen = [], [(file.resolve(), data)], {file.resolve()}
    home = file.resolve().parent
    for path, body in waiting:
        root = _tree_of(body)
        pages.append(Page(url=_original_url(body, root) or path.as_uri(), body=body))
        for frame in root.iter("frame", "iframe"):
            part = _part_file(path.parent, frame.get("src") or "", home)
            if part and part not in seen:
                seen.add(part)
                waiting.append((part, read_bytes(part, _FILE_BYTES)))
    return pages


def _tree_of(body: bytes) -> Element:
    markup = decode(body) if len(body) <= limits.PAGE_BYTES else ""
    return parse(markup[: end_of_allowed(markup)])[0]


def _part_file(folder: Path, source: str, home: Path) -> Path | None:
    relative = unquote(source).replace("\\", "/")
    if relative.startswith("/") or ":" in relative or "\x00" in relative:  # on Windows, //host/x opens a connection
        return None
    try:
        part = (folder / relative).resolve()
        inside = part.is_relative_to(home) and any(map(_PARTS_FOLDER.fullmatch, part.relative_to(home).parts[:1]))
        return part if inside and part.suffix.lower() in PAGE_SUFFIXES and part.is_file() else None
    except OSError:
        return None


def _original_url(body: bytes, root: Element) -> str | None:
    noted = _SAVED_FROM.search(decode(body[: 4 * _HEAD]))
    stated = [
        (noted[1] or noted[2]) if noted else None,
        *(link.get("href") for link in root.iter("link") if link.get("rel", "").lower() == "canonical"),
        *(meta.get("content") for meta in root.iter("meta") if meta.get("property") == "og:url"),
    ]
    return next(filter(None, (web_url(url) for url in stated if url)), None)


def _mime_archive(file: Path, data: bytes) -> list[Page]:
    # An editor may have saved it as UTF-16, put a BOM before the headers, or changed the line ends.
    source = (decode(data).encode() if read_bom(data)[1] else data).lstrip()
    archive = email.message_from_bytes(b"\n".join(line.rstrip(b" \t") for line in source.splitlines()))
    parts = [part for part in archive.walk() if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in archive.defects):
        raise UserError(message("saved.broken_off", file=file, remedy=_SAVE_AGAIN))
    main = _location(archive, "Snapshot-Content-Location") or (parts and _location(parts[0])) or file.resolve().as_uri()
    return [
        Page(url=_location(part) or main, body=body, headers={"content-type": str(part["Content-Type"])})
        for part in parts
        if isinstance(body := part.get_payload(decode=True), bytes) and body.strip()
    ]


def _location(part: MimePart, header: str = "Content-Location") -> str | None:
    raw = next((value for name, value in part.raw_items() if name.lower() == header.lower()), "")
    return web_url("".join(decode(raw.encode("utf-8", "surrogateescape")).split()))


def _web_archive(file: Path, data: bytes) -> list[Page]:
    """Return the page and its frames from Safari's format."""
    try:
        archives, pages = [plistlib.loads(data)], []
        for archive in islice(archives, _MOST_FRAMES):
            main = archive["WebMainResource"]
            url = web_url(main["WebResourceURL"]) or file.resolve().as_uri()
            headers = {"content-type": f"text/html; charset={main.get('WebResourceTextEncodingName', '')}"}
            pages.append(Page(url=url, body=main["WebResourceData"], headers=headers))
            archives += archive.get("WebSubframeArchives", [])
    except (ValueError, KeyError, TypeError):
        raise UserError(message("saved.damaged", file=file, remedy=_SAVE_AGAIN)) from None
    return pages


def _with_distinct_urls(pages: list[Page]) -> Iterator[Page]:
    """Yield the pages with distinct URLs. A list that is paged by buttons saves all its pages under one URL."""
    seen: Counter[str] = Counter()
    for page in pages:
        url = without_fragment(page.url)
        seen[url] += 1
        yield page if seen[url] == 1 else page.model_copy(update={"url": f"{url}#saved-{seen[url]}"})
