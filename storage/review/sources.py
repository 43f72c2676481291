"""Replacing, removing and restoring sources. Each change is stored, so that it still holds after a merge.

In `source_changes`, a removed source has no replacement, and a restored source is its own replacement.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from extraction.document.url_keys import url_key
from extraction.messages import message
from extraction.text.names import name_key
from storage.db.store import Store, now
from storage.errors import UserError
from storage.people.people import Overlay, unreviewed
from storage.reports.audit import store_audit
from storage.runs.events import Event, EventKind, write_event
from storage.runs.runs import Run, all_sources, is_working, newest_runs, removed_sources, runs_of

_SHARED_NAMES = 0.6  # of the larger of two sources; an institute's list has fewer of its college's names
_FEWEST_SHARED = 0.2  # of the smaller of two sources; two departments share fewer by chance and by joint posts
# A moved row keeps its key, so that a merge doesn't add it again. `began_at` is its first source.
_MOVED = """json_set(data, '$.source', ?2, '$.began_at',
                     nullif(coalesce(json_extract(data, '$.began_at'), json_extract(data, '$.source')), ?2))"""
_MOVES = (
    f"UPDATE runs SET source = ?2, data = {_MOVED} WHERE json_extract(data, ?4) = ?1 AND started < ?3",
    f"UPDATE rulings SET source = ?2, data = {_MOVED} WHERE json_extract(data, ?4) = ?1 AND time < ?3",
    f"UPDATE reviews SET data = {_MOVED} WHERE json_extract(data, ?4) = ?1 AND time < ?3",
)


def find_source(store: Store, url: str) -> str:
    """Return the source with this URL, in any spelling. Raise UserError if there is none."""
    sources = all_sources(store)
    if found := [source for source in sources if url_key(source) == url_key(url)]:
        return url if url in found else found[0]
    raise UserError(message("sources.unknown", url=url))


def remove_source(store: Store, url: str, by: str) -> str:
    """Leave a source out of every export and release until it is crawled again, and return it. Nothing is deleted."""
    with store.transaction():
        source = find_source(store, url)
        if source not in removed_sources(store):
            _record(store, source, None, by)
    return source


def replace_source(store: Store, old: str, new: str, by: str) -> bool:
    """Move the old source's runs, reviews and rulings to the new one. Return whether the new URL needs a crawl."""
    with store.transaction():
        if not _is_replaced(store, old, new):
            source = find_source(store, old)
            _refuse_strangers(store, source, new)
            join_source(store, source, new, by)
    return any(run.began_at for run in runs_of(store, new)[-1:])


def join_source(store: Store, old: str, new: str, by: str) -> None:
    """Replace the old source, without checking that the new one lists the same people."""
    with store.transaction():
        _record(store, old, new, by)
        _move(store, old, new, now())
        join_spellings(store, [new])


def restore_source(store: Store, url: str, by: str) -> str:
    """Undo the removal or the replacement of a source, and return the source."""
    with store.transaction():
        changed = (*removed_sources(store), *replaced_sources(store))
        if source := next((each for each in changed if url_key(each) == url_key(url)), None):
            _record(store, source, source, by)
            _move_back(store, source, now())
    return find_source(store, url)


def replaced_sources(store: Store) -> dict[str, str]:
    """Map each replaced source to its replacement."""
    current = set(map(url_key, all_sources(store)))
    return {old: new for old, new in _last_changes(store).items() if new and url_key(old) not in current}


def restored_sources(store: Store) -> set[str]:
    return {old for old, new in _last_changes(store).items() if old == new}


def _last_changes(store: Store) -> dict[str, str | None]:
    return dict(store.rows("SELECT source, replacement FROM source_changes ORDER BY time"))


def _refuse_strangers(store: Store, old: str, new: str) -> None:
    """Raise UserError if the new URL is a source already, with other people."""
    for source in (source for source in all_sources(store) if url_key(source) == url_key(new)):
        before, found = names_in(store, old), names_in(store, source)
        if (shared := len(before & found)) < _FEWEST_SHARED * min(len(before), len(found)):
            raise UserError(message("sources.strangers", old=old, new=new, shared=shared, n=len(before)))


def _is_replaced(store: Store, old: str, new: str) -> bool:
    sources = set(map(url_key, all_sources(store)))
    made = store.rows("SELECT source FROM source_changes WHERE replacement = ?", new)
    return url_key(old) not in sources and any(url_key(source) == url_key(old) for (source,) in made)


def _record(store: Store, source: str, replacement: str | None, by: str) -> None:
    if working := next((run for run in runs_of(store, source) if is_working(store, run)), None):
        raise UserError(message("run.working", run=working.id))
    store.execute("INSERT INTO source_changes VALUES (?, ?, ?)", time := now(), source, replacement)
    others = {None: "removed the source", source: "restored the source"}
    effects = (others.get(replacement, f"replaced the source with {replacement}"),)
    key = f"{source}:{time}"
    write_event(
        store, Event(step=EventKind.REVIEW, idempotency_key=key, subject=source, approver=by, side_effects=effects)
    )


def join_spellings(store: Store, urls: Iterable[str]) -> None:
    """Move to each URL everything crawled under another spelling of it, such as `/list` for `/list/`."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for source in all_sources(store):
        spellings[url_key(source)].add(source)
    for url in urls:
        if spellings[url_key(url)] - {url}:
            _move(store, url, url, now())


def repeat_replacements(store: Store) -> None:
    """Apply the stored replacements again, to the runs that a merge has added."""
    sql = "SELECT source, replacement, time FROM source_changes WHERE replacement IS NOT NULL ORDER BY time"
    for old, new, time in store.rows(sql):
        if old == new:
            _move_back(store, old, time)
        else:
            _move(store, old, new, time)
    newest = {url_key(source): source for (source,) in store.rows("SELECT source FROM runs ORDER BY started")}
    join_spellings(store, newest.values())


def _move(store: Store, old: str, new: str, time: str) -> None:
    """Move to `new` the rows from before `time` that belong to any spelling of `old`."""
    sql = """SELECT source FROM runs WHERE started < ?1 UNION SELECT source FROM rulings WHERE time < ?1
             UNION SELECT json_extract(data, '$.source') FROM reviews WHERE time < ?1"""
    spellings = [source for (source,) in store.rows(sql, time) if url_key(source) == url_key(old) and source != new]
    _move_rows(store, "$.source", spellings, new, time)


def _move_back(store: Store, source: str, time: str) -> None:
    """Give a replaced source its rows back, including those of the sources that it had replaced."""
    sql = "SELECT source, replacement FROM source_changes WHERE time < ? ORDER BY time"
    changes = {url_key(old): url_key(new or old) for old, new in store.rows(sql, time)}
    own, heir = {url_key(source)}, changes.get(url_key(source))
    while taken := {old for old, new in changes.items() if new in own and old != heir} - own:
        own |= taken
    firsts = store.rows("SELECT DISTINCT json_extract(data, '$.began_at') FROM runs")
    _move_rows(store, "$.began_at", [url for (url,) in firsts if url and url_key(url) in own], source, time)


def _move_rows(store: Store, field: str, urls: Sequence[str], new: str, time: str) -> None:
    """Move to `new` the runs, rulings and reviews from before `time` that have one of the URLs in this field."""
    if not urls:
        return
    Overlay(store)  # stores every id, while each source still has only its own runs
    changed = {new}
    for url in urls:
        changed.update(
            old for (old,) in store.rows("SELECT source FROM runs WHERE json_extract(data, ?) = ?", field, url)
        )
        for statement in _MOVES:
            store.execute(statement, url, new, time, field)
    for source in changed - set(all_sources(store)):
        store.execute("DELETE FROM people WHERE source = ?", source)
        store.execute("DELETE FROM people_stamps WHERE source = ?", source)
        store.parsed.pop(source, None)
    for run in newest_runs(store):
        if run.source in changed:
            store_audit(store, run)


def likely_replaced(store: Store, runs: Sequence[Run]) -> Iterator[tuple[str, str]]:
    """Yield an old and a new source wherever a source's first run has mostly the same names as an older source."""
    firsts = [run for run in runs if run.finished and len(runs_of(store, run.source)) == 1]
    crawled = {run.source for run in runs}
    older = [run.source for run in newest_runs(store) if run.source not in crawled] if firsts else []
    names = {source: names_in(store, source) for source in older}
    for run in firsts if older else ():
        found = names_in(store, run.source)
        for source, before in names.items():
            if len(found & before) > _SHARED_NAMES * max(len(found), len(before)):
                yield source, run.source


def names_in(store: Store, source: str) -> set[str]:
    """Return the keys of the names that the source lists now."""
    return {name_key(person.name) for person in unreviewed(store, source) if not person.gone}
