"""A run as a folder that reads well in a diff. docs/replay.md describes the format."""

import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import TypeAdapter

from extraction.discovery.tasks import Origin
from extraction.gaps import Gap
from extraction.llm.ledger import Answer
from extraction.messages import message
from extraction.people.changes import Entry
from extraction.people.person import digest
from extraction.people.rulings import Ruling
from extraction.records import Affiliation, Decision, Frozen, Page, PageKind
from scraper.config import RESULT_SETTING_NAMES
from scraper.crawl.plan import Start
from scraper.replay.folders import SNAPSHOT, damaged, inside, read_bytes, read_json
from storage.db.store import Store
from storage.errors import UserError
from storage.files import replace_file
from storage.paths import file_error
from storage.people.people import people_of_run
from storage.people.rulings import rulings_of
from storage.reports.audit import crawls_gaps
from storage.runs.ledger import answers_of
from storage.runs.pages import Fetch, fetches_of
from storage.runs.runs import Run
from storage.runs.tasks import decisions_of, tasks_of

FORMAT = 3  # 2 has none of the career fields; in 1, a reason is always an English sentence
_ANSWERS, _EXPECTED = "answers.json", "expected.json"
_SLUG_CHARACTERS = 40
_SUFFIXES = {b"%PDF": "pdf", b"\x89PNG": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif"}


class _Format(Frozen):
    format: int


class SavedFetch(Frozen):
    """A request, and either its page's `file` or its `gap`."""

    url: str
    render: bool = False
    file: str | None = None
    final_url: str | None = None
    headers: dict[str, str] = {}
    rendered: bool = False
    gap: Gap | None = None


class Manifest(_Format):
    source: str
    lists: tuple[str, ...] = ()
    given: Affiliation = Affiliation()
    settings: dict[str, str] = {}
    versions: dict[str, str] = {}
    rulings: tuple[Ruling, ...] = ()  # they decided which pages were fetched
    fetches: tuple[SavedFetch, ...]


class PageDecision(Frozen):
    url: str
    decision: Decision


class Result(Frozen):
    people: tuple[Entry, ...]
    gaps: tuple[Gap, ...] = ()
    decisions: tuple[PageDecision, ...] = ()


class Snapshot(NamedTuple):
    manifest: Manifest
    start: Start
    answers: list[Answer]
    expected: Result


def result_of(store: Store, run: Run) -> Result:
    """Return what the run found by itself, without reviews, rulings, the audit or earlier runs."""
    decisions = (
        PageDecision(url=task.url, decision=decision.model_copy(update={"text": ""}))
        for task, made in decisions_of(store, run.id)
        for decision in made
    )
    return Result(
        people=tuple(map(Entry.of, people_of_run(store, run))), gaps=tuple(crawls_gaps(run)), decisions=tuple(decisions)
    )


def write_snapshot(store: Store, run: Run, folder: Path) -> None:
    """Write the run to the folder. The manifest comes last, so that a half-written folder isn't a case."""
    try:
        inside(folder, "pages").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error(folder, error) from error
    given = (task.url for task in tasks_of(store, run.id, PageKind.LIST) if task.origin is Origin.GIVEN)
    start = run.began_at or run.source
    manifest = Manifest(
        format=FORMAT,
        source=start,
        lists=tuple(url for url in given if url != start),
        given=run.given,
        settings=run.settings,
        versions=run.versions,
        rulings=tuple(
            r.model_copy(update={"by": "", "source": start}) for r in rulings_of(store, run.source, until=run.finished)
        ),
        fetches=tuple(_write_fetch(folder, fetch) for fetch in fetches_of(store, run.id)),
    )
    for name, value in (
        (_ANSWERS, answers_of(store, run.id)),
        (_EXPECTED, result_of(store, run)),
        (SNAPSHOT, manifest),
    ):
        replace_file(inside(folder, name), TypeAdapter(Any).dump_json(value, indent=1, exclude_defaults=True) + b"\n")


def _write_fetch(folder: Path, fetch: Fetch) -> SavedFetch:
    url, render, page = fetch
    if isinstance(page, Gap):
        return SavedFetch(url=url, render=render, gap=page)
    slug = "-".join(re.findall(r"[a-z0-9]+", urlsplit(url).path.lower()))[-_SLUG_CHARACTERS:].strip("-") or "home"
    file = f"pages/{slug}-{digest(url, str(render))[:8]}.{_suffix(page.body)}"
    replace_file(inside(folder, file), page.body)
    final_url = None if page.url == url else page.url
    return SavedFetch(
        url=url, render=render, file=file, final_url=final_url, headers=page.headers, rendered=page.rendered
    )


def _suffix(body: bytes) -> str:
    return next((suffix for start, suffix in _SUFFIXES.items() if body.startswith(start)), "html")


def read_snapshot(folder: Path) -> Snapshot:
    if (found := read_json(folder, SNAPSHOT, _Format).format) > FORMAT:
        raise UserError(message("case.newer", folder=folder, found=found, known=FORMAT))
    manifest = read_json(folder, SNAPSHOT, Manifest)
    if foreign := next((name for name in manifest.settings if name not in RESULT_SETTING_NAMES), None):
        raise damaged(folder, message("case.foreign_setting", name=foreign))
    fetches = [_read_fetch(folder, saved) for saved in manifest.fetches]
    start = Start(manifest.source, manifest.given, fetches, manifest.lists)
    return Snapshot(manifest, start, read_json(folder, _ANSWERS, list[Answer]), read_json(folder, _EXPECTED, Result))


def _read_fetch(folder: Path, saved: SavedFetch) -> Fetch:
    if saved.gap:
        return Fetch(saved.url, saved.render, saved.gap)
    if not saved.file:
        raise damaged(folder, message("case.no_file", url=saved.url))
    body = read_bytes(folder, saved.file)
    page = Page(url=saved.final_url or saved.url, body=body, headers=saved.headers, rendered=saved.rendered)
    return Fetch(saved.url, saved.render, page)
