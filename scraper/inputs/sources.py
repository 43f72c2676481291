"""Start URLs and the names that stand for them: typed, or listed in a file."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from extraction.discovery.affiliation import affiliation_in
from extraction.discovery.schools import is_known_home
from extraction.discovery.universities import split_off_school, universities_named
from extraction.document.urls import web_url
from extraction.document.workbooks.rows import Row, Tab
from extraction.messages import Message, legible, message, verbatim
from extraction.records import Affiliation, filled
from extraction.text.normalising import HAN, has_cjk, plain, squeeze, visible
from extraction.text.wordlists import folded
from scraper.inputs.cut_urls import with_whole_urls
from scraper.inputs.headers import Table, header_key, table_in
from scraper.inputs.names import is_next_university, university_named
from scraper.inputs.tables import read_tabs
from scraper.output.terminal import warn
from storage.errors import UserError

_FIELDS = {
    header_key(header): field
    for field in ("url", *Affiliation.model_fields)
    for header in folded("url-list-headers", field)
}

_SCHEME = re.compile(r"(?i)(https?)[:：][/／\\]{1,3}")
_HOST = re.compile(
    r"(?i)localhost|[\da-f:.]*:[\da-f:.]*|\d{1,3}(?:\.\d{1,3}){3}|(?:[\w-]{1,63}\.)+[^\W\d][\w-]{1,62}\.?"
)
_FILE_NAME = re.compile(r"(?i).*\.(?:s?html?|mht(?:ml)?|txt|csv|tsv|xlsx?|pdf|json|php|aspx?|jsp)")
_WRAPPING = "<>\"'“”‘’「」《》,;，；。、"
_BETWEEN_WORDS = re.compile(
    r"[\s，；、（）【】]+|[,;|(](?=https?:|www\.)|(?<!http)(?<!https)：|(?<![=?&])(?<!\d/)(?=https?[:：][/／])"
    rf"|(?:(?<=\.htm)|(?<=\.html)|(?<=\.[jap][sh]p)|(?<=\.aspx)|(?<=\.cn)|(?<=\.edu))(?=[{HAN}])"
)
_NUMBER = re.compile(r"^(?:#\d{1,3}[.:]?|\(?\d{1,3}[.)](?=$|[^\d.]+\.|[^\x00-\x7f]|https?:)|[①-⑳•·*-])")
_COMMENT = re.compile(r"(?:^|(?<= ))#(?!\d{1,3}(?!\d)|N/A|REF!)")  # `#1` numbers a row
_DOTTED = re.compile(r"[a-zA-Z\d]。[a-zA-Z]")
_UNIVERSITYS_HOST = re.compile(r"^www\.|\.(?:edu|ac)(?:\.\w\w)?$")
_OTHER_SCHEME = re.compile(r"[a-z]+:\S|[/\\]")
_BETWEEN_NAMES = re.compile(rf"[，；;、]|(?<=[{HAN})）])[ ,]+(?=[{HAN}])")
_BROKEN_URL = re.compile(r"(?i)://|^www\b|^htt?ps?\b|[a-z]\.[a-z]{2,}[/.]")


class GivenSource(NamedTuple):
    """With an empty `url`, the affiliation says what to find. Its `university` is then a name or a home page's URL."""

    url: str
    affiliation: Affiliation


def sources_csv(sources: Iterable[GivenSource]) -> bytes:
    """Return the sources as a CSV file that `read_sources` can read."""
    rows = ([url, *dict(affiliation).values()] for url, affiliation in sources)
    csv.writer(text := io.StringIO()).writerows([["url", *Affiliation.model_fields], *rows])
    return text.getvalue().encode("utf-8-sig")


def start_url(text: str) -> str:
    """Return the URL with its scheme. If we add HTTPS and the site has none, the fetcher falls back to HTTP."""
    if url := _as_url(text):
        return url
    raise UserError(message("urls.bad", text=plain(text)[:200]))


def is_name(text: str) -> bool:
    """Return whether the text is meant as a name. A mistyped URL is not."""
    return bool(squeeze(text)) and not (_as_url(text) or _BROKEN_URL.search(text) or _OTHER_SCHEME.match(text))


def typed_sources(places: Iterable[str]) -> list[GivenSource]:
    """Return the sources for URLs and names. The names after a university's name or URL are its schools."""
    groups: list[list[str]] = []
    for place in (part for typed in places for part in _names_apart(typed)):
        if not is_name(place):
            groups.append([start_url(place)])
            continue
        first, *school = split_off_school(plain(legible(place)))
        if groups and not is_next_university(first):
            groups[-1].append(plain(legible(place)))
        else:
            university_named(first)  # refuses an unknown name before any request
            groups.append([first, *school])
    return [source for first, *schools in groups for source in _sources_at(first, schools)]


def _names_apart(place: str) -> list[str]:
    """Return the names in a word such as `北航，计算机、软件`. An English name may have a comma of its own."""
    parts = filter(squeeze, _BETWEEN_NAMES.split(place)) if is_name(place) and has_cjk(place) else ()
    return list(parts) or [place]


def _sources_at(place: str, schools: list[str]) -> list[GivenSource]:
    if not schools and not is_name(place):
        return [GivenSource(place, Affiliation())]
    return [GivenSource("", Affiliation(university=place, school=school or None)) for school in schools or [""]]


def read_sources(path: Path | str) -> list[GivenSource]:
    """Return each URL once, in the file's order, from every visible sheet."""
    sources: dict[tuple[str, ...], GivenSource] = {}
    tabs = [tab for tab in _tabs(path) if not tab.is_hidden]
    found = [source for tab in tabs for source in _sources_in(path, tab)]
    for source in found or (source for tab in tabs for source in _names_in(_place(path, tab), tab)):
        first = sources.setdefault(_identity(source), source)
        sources[_identity(source)] = GivenSource(first.url, filled(first.affiliation, source.affiliation))
    if not sources:
        raise UserError(message("urls.none", file=path))
    return list(sources.values())


def _identity(source: GivenSource) -> tuple[str, ...]:
    """Return one key for the repeats of a source. Rows that share a university's home page differ by their school."""
    if not source.url:
        return tuple(name or "" for _, name in source.affiliation)
    return *_key(source.url), (source.affiliation.school or "") if is_known_home(source.url) else ""


def _names_in(place: Message, tab: Tab) -> Iterator[GivenSource]:
    """Yield the sources in a file with no URL at all. Among URLs, a line of names is only a heading."""
    rows = [row for row in tab.rows if not _is_comment(row)]
    if table := table_in(rows, _FIELDS):
        yield from _from_columns(place, table, has_loose_cells=bool(tab.delimiter.strip()))
        return
    lines = {row.line: _names_on(row) for row in rows}
    if any(names and universities_named(names[0]) for names in lines.values()):
        for line, (first, *schools) in ((line, names) for line, names in lines.items() if names):
            _check_university(place, line, first)
            yield from _sources_at(first, schools)


def _names_on(row: Row) -> list[str]:
    cells = (part for cell in row.cells for part in _BETWEEN_NAMES.split(plain(_COMMENT.split(cell)[0])))
    names = [name.strip() for name in cells if squeeze(name) and not name.strip(" .").isdecimal()]
    return [*split_off_school(names[0]), *names[1:]] if names else []


def _check_university(place: Message, line: int, name: str) -> None:
    try:
        university_named(name) if is_name(name) else start_url(name)
    except UserError as error:
        raise UserError(message("campus.in_file", file=place, line=line, why=error.message)) from None


def listed_sources(path: Path) -> list[GivenSource]:
    """Return the file's sources, and warn about each URL in it that was skipped."""
    sources = read_sources(path)
    for warning in _passed_over(path, sources):
        warn(warning)
    return sources


def _passed_over(path: Path | str, sources: Iterable[GivenSource]) -> Iterator[Message]:
    named = {_key(source.url) for source in sources}
    for tab in _tabs(path):
        for row in tab.rows:
            written = (
                url for cell in row.cells for url in _written(cell.lstrip(" #")) if "://" in cell or "www." in cell
            )
            for url in (*written, *filter(None, (_as_url(link) for _, link in row.links))):
                if _key(url) not in named:
                    named.add(_key(url))
                    yield message(
                        "urls.passed_over", url=url, file=_place(path, tab), line=row.line, why=_why(tab, row)
                    )


def _why(tab: Tab, row: Row) -> Message:
    if tab.is_hidden:
        return message("urls.hidden")
    return message("urls.comment" if any(map(_COMMENT.search, row.cells)) else "urls.beside")


def unread_lines(path: Path | str) -> list[str]:
    """Return the lines that `read_sources` skips, except a header and comments without a URL."""
    rows = (row for tab in _tabs(path) for row in tab.rows if not any(header_key(c) in _FIELDS for c in row.cells))
    unread = (row for row in rows if _is_comment(row) == any(_written(cell.lstrip(" #")) for cell in row.cells))
    return [plain(" ".join(row.cells))[:80] for row in unread]


def _tabs(path: Path | str) -> list[Tab]:
    return [with_whole_urls(tab, _FIELDS) for tab in read_tabs(path, _FIELDS)]


def _place(path: Path | str, tab: Tab) -> Message:
    return message("urls.on_sheet", file=path, sheet=tab.name) if tab.name else verbatim(legible(str(path)))


def _sources_in(path: Path | str, tab: Tab) -> Iterator[GivenSource]:
    place, rows = _place(path, tab), [row for row in tab.rows if not _is_comment(row)]
    for row in rows:
        _refuse_two_urls(place, row)
    if tab.name and not any(_urls_in(row) or any("://" in cell for cell in row.cells) for row in rows):
        return  # a sheet of notes
    table = table_in(rows, _FIELDS)
    if table and not _urls_in(table.header):
        yield from _from_columns(place, table, has_loose_cells=bool(tab.delimiter.strip()))
    else:
        yield from _from_lines(place, rows)


def _from_columns(place: Message, table: Table, has_loose_cells: bool) -> Iterator[GivenSource]:
    """Yield the sources under a header, and those that a sort has put above it.

    In a file with `has_loose_cells`, a comma in a name makes one cell too many.
    """
    fields = [_FIELDS.get(header_key(cell)) for cell in table.header.cells]
    has_urls = "url" in fields or any(map(_urls_in, [*table.above, *table.below]))
    column = _url_column(place, table.header, fields, table.below or table.above) if has_urls else len(fields)
    fields[column : column + 1] = ["url"]
    rows = [*(row for row in table.above if _urls_in(row, column)), *table.below]
    yield from _from_lines(place, [row for row in table.above if _urls_in(row) and not _urls_in(row, column)])
    last = max((row.line for row in rows if _urls_in(row, column)), default=0)
    university = None
    for row in rows:
        urls = _urls_in(row, column)
        names = Affiliation(**{f: plain(cell) or None for f, cell in zip(fields, row.cells, strict=False) if f})
        written = row.cells[column].strip() if column < len(row.cells) else ""
        if not has_urls and names.school and not names.university:  # it is written once, above its schools
            names = filled(names, Affiliation(university=university))
        university = names.university
        is_known = not (urls or written) and names.university and universities_named(names.university)
        if not (urls or is_known) and row.line > last and _is_note(row) and (has_urls or row is rows[-1]):
            continue
        if not urls and (written or not names.university):
            raise _no_url(place, row, written)
        if has_loose_cells and any(cell.strip() for cell in row.cells[len(fields) :]):
            raise UserError(message("urls.extra_cells", file=place, line=row.line))
        if not urls:
            _check_university(place, row.line, str(names.university))
        yield from (GivenSource(url, names) for url in urls or [""])


def _url_column(place: Message, header: Row, fields: list[str | None], rows: list[Row]) -> int:
    """Return the column that has a URL header and holds URLs, or else the only column that holds any."""
    width = max((len(row.cells) for row in rows), default=0)
    holding = [column for column in range(width) if any(_urls_in(row, column) for row in rows)]
    headed = [column for column, field in enumerate(fields) if field == "url"]
    plainest = [column for column in headed if header_key(header.cells[column]) == "url"]
    columns = [c for c in plainest if c in holding] or [c for c in headed if c in holding] or holding or headed or [0]
    if len(columns) > 1 and holding:
        numbers = tuple(verbatim(str(column + 1)) for column in columns)
        raise UserError(message("urls.two_columns", file=place, columns=numbers))
    return columns[0]


def _from_lines(place: Message, rows: list[Row]) -> Iterator[GivenSource]:
    """Yield the sources of a file with no header. A name beside a URL counts if it says what it is: 示例大学."""
    for row in rows:
        urls = _urls_in(row)
        broken = [word for cell in row.cells for word in _words(cell) if _BROKEN_URL.search(word) and not _as_url(word)]
        if any("@" not in word for word in broken) or (not urls and any(map(_BROKEN_URL.search, row.cells))):
            raise _no_url(place, row, " ".join(broken if urls else row.cells))
        beside = (" ".join(word for word in _words(cell) if not _as_url(word)) for cell in row.cells)
        affiliation = affiliation_in(["|".join(beside)])
        yield from (GivenSource(url, affiliation) for url in urls)


def _urls_in(row: Row, column: int | None = None) -> list[str]:
    """Return the URL that each cell links to, or else those that it shows."""
    found: list[str] = []
    links = dict(row.links)
    for number, cell in enumerate(row.cells):
        if column in (None, number):
            written, link = _written(_COMMENT.split(cell)[0]), _as_url(links.get(number, ""))
            found += [link] if link and _key(link) not in map(_key, written) else written
    return found


def _refuse_two_urls(place: Message, row: Row) -> None:
    """Refuse a cell that shows one whole URL and links to another. Excel keeps the old link behind a corrected text."""
    for number, target in row.links:
        link, shown = _as_url(target), _written(row.cells[number]) if _SCHEME.search(row.cells[number]) else []
        starts = [unquote(url).partition("://")[2].rstrip("/.…").lower() for url in shown]
        if link and shown and not any(unquote(link).partition("://")[2].lower().startswith(each) for each in starts):
            raise UserError(message("urls.two_urls", file=place, line=row.line, text=shown[0], link=link))


def _written(text: str) -> list[str]:
    """Return the URLs in a text. A bare name such as "St.Andrews" is not a URL."""
    words = _words(text)
    has_full = any(map(_SCHEME.match, words))
    likely = (w for w in words if "/" in w or (_UNIVERSITYS_HOST.search(w) if has_full else not w.istitle()))
    return list(filter(None, map(_as_url, likely)))


def _words(text: str) -> list[str]:
    """Return the words of a line. Each URL is one word, without its list number or the text next to it.

    >>> _words("1.示例大学https://a.example.edu/x.htm（教授）。2、b。example。edu。")
    ['示例大学', 'https://a.example.edu/x.htm', '教授', 'b.example.edu']
    """
    words = []
    for word in _BETWEEN_WORDS.split(visible(text)):
        are_dots = "." not in word and _DOTTED.search(word)  # as a Chinese keyboard types them
        parts = [word.strip("。").replace("。", ".")] if are_dots else word.split("。")
        words += [_NUMBER.sub("", part).rstrip(".") for part in parts]
    return [word for word in words if word and not word.isdecimal()]


def _as_url(text: str) -> str | None:
    text = plain(text).strip(_WRAPPING)
    text = text.rstrip(")）") if "(" not in text else text
    scheme = _SCHEME.match(text)
    rest = text[scheme.end() :] if scheme else text.removeprefix("//")
    parts = urlsplit(url) if (url := web_url(f"http://{rest}")) else None
    if parts is None or " " in parts.netloc:
        return None
    if scheme:
        return f"{scheme[1].lower()}://{rest}" if parts.hostname not in ("http", "https") else None
    host = parts.hostname or ""
    if "@" in parts.netloc or len(host) > 253 or not _HOST.fullmatch(host) or _FILE_NAME.fullmatch(host):
        return None
    is_local = parts.port not in (None, 443) or host == "localhost" or host[-1].isdigit()
    return f"{'http' if is_local else 'https'}://{rest}"


def _key(url: str) -> tuple[str, ...]:
    parts = urlsplit(url)
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return parts.netloc.lower(), parts.path.rstrip("/"), parts.query, route


def _is_comment(row: Row) -> bool:
    """Return whether the row starts with `#` and isn't a header. A header may have `#` over the row numbers."""
    return bool(_COMMENT.match(row.cells[0].strip())) and not any(header_key(cell) in _FIELDS for cell in row.cells)


def _is_note(row: Row) -> bool:
    texts = [cell for cell in row.cells if cell.strip()]
    return len(texts) == 1 and not _BROKEN_URL.search(texts[0]) and affiliation_in(texts) == Affiliation()


def _no_url(place: Message, row: Row, text: str) -> UserError:
    if text.strip():
        return UserError(message("urls.bad_line", file=place, line=row.line, text=plain(text)[:200]))
    return UserError(message("urls.empty_line", file=place, line=row.line))
