"""A run's tasks, and the observations and decisions that each one gave."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from extraction.discovery.tasks import Task, TaskState
from extraction.records import Decision, Observation, PageKind
from storage.db.store import Store, now


def add_tasks(store: Store, run: str, tasks: Iterable[Task]) -> list[Task]:
    """Add the tasks that the run doesn't have yet, and return them with their positions."""
    added = []
    with store.transaction():
        position = store.value("SELECT coalesce(max(position), 0) FROM tasks WHERE run = ?", run)
        for task in tasks:
            placed = task.model_copy(update={"position": position + 1})
            if store.execute("INSERT OR IGNORE INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?)", *_row(run, placed)):
                added.append(placed)
                position += 1
    return added


def save_tasks(store: Store, run: str, tasks: Iterable[Task]) -> None:
    with store.transaction():
        store.execute_many("REPLACE INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?)", (_row(run, task) for task in tasks))


def finish_tasks(store: Store, run: str, kind: PageKind) -> None:
    sql = "UPDATE tasks SET state = ?1, data = json_set(data, '$.state', ?1) WHERE run = ?2 AND kind = ?3"
    store.execute(sql, TaskState.DONE, run, kind)


def _row(run: str, task: Task) -> tuple[object, ...]:
    return run, task.kind, task.url, task.name, task.position, task.state, task.model_dump_json(exclude_defaults=True)


def tasks_of(store: Store, run: str, kind: PageKind) -> list[Task]:
    return list(store.records(Task, "SELECT data FROM tasks WHERE run = ? AND kind = ? ORDER BY position", run, kind))


def task_counts(store: Store, run: str) -> tuple[int, int]:
    """Return how many of a run's URLs have been visited, and how many it has."""
    sql = """SELECT count(fetches.url), count(*) FROM tasks
             LEFT JOIN fetches ON fetches.run = tasks.run AND fetches.url = tasks.url AND NOT render
             WHERE tasks.run = ?"""
    visited, known = store.rows(sql, run)[0]
    return visited, known


def save_reading(
    store: Store, run: str, task: Task, observations: Sequence[Observation], decisions: Sequence[Decision]
) -> None:
    """Store a task's observations and decisions, replacing any from an unfinished reading."""
    if task.pager != task.url:
        observations = [seen.model_copy(update={"listing": task.pager}) for seen in observations]
    with store.transaction():
        for table, records in (("observations", observations), ("decisions", decisions)):
            store.execute(f"DELETE FROM {table} WHERE run = ? AND task = ?", run, task.position)
            rows = ((run, task.position, n, record.model_dump_json()) for n, record in enumerate(records))
            store.execute_many(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", rows)
        store.execute("UPDATE runs SET updated = ? WHERE id = ?", now(), run)


def replace_observations(store: Store, run: str, task: Task, observations: Sequence[Observation]) -> None:
    """Overwrite a task's observations, position by position."""
    sql = "UPDATE observations SET data = ? WHERE run = ? AND task = ? AND position = ?"
    with store.transaction():
        store.execute_many(
            sql, ((seen.model_dump_json(), run, task.position, n) for n, seen in enumerate(observations))
        )


def tasks_with_pictures(store: Store, run: str) -> list[Task]:
    """Return the tasks whose pages draw someone's email as a picture."""
    sql = """SELECT data FROM tasks WHERE run = ?1 AND position IN (SELECT task FROM observations
             WHERE run = ?1 AND json_extract(data, '$.email_picture') IS NOT NULL) ORDER BY position"""
    return list(store.records(Task, sql, run))


def homepages_in(store: Store, run: str) -> list[str]:
    sql = "SELECT DISTINCT json_extract(data, '$.homepage') FROM observations WHERE run = ?"
    return [url for (url,) in store.rows(sql, run) if url]


def observations_of(store: Store, run: str) -> list[Observation]:
    return list(_observations(store, run))


def has_observations(store: Store, run: str, expected: Sequence[Observation]) -> bool:
    """Return whether the run has exactly these observations. Compare them one by one, to save memory."""
    return all(stored == seen for stored, seen in zip_longest(_observations(store, run), expected))


def _observations(store: Store, run: str) -> Iterator[Observation]:
    return store.records(Observation, "SELECT data FROM observations WHERE run = ? ORDER BY task, position", run)


def save_ids(store: Store, run: str, labelled: Sequence[Observation]) -> None:
    """Store the people's ids on the observations that lack one. `labelled` is all of the run's, in order."""
    sql = "SELECT rowid, json_extract(data, '$.person') FROM observations WHERE run = ? ORDER BY task, position"
    stored = zip(store.rows(sql, run), labelled, strict=True)
    rows = ((seen.model_dump_json(), row) for (row, person), seen in stored if seen.person and not person)
    store.execute_many("UPDATE observations SET data = ? WHERE rowid = ?", rows)


def observations_by_task(store: Store, run: str, task: Task) -> list[Observation]:
    sql = "SELECT data FROM observations WHERE run = ? AND task = ? ORDER BY position"
    return list(store.records(Observation, sql, run, task.position))


def decisions_of(store: Store, run: str) -> list[tuple[Task, list[Decision]]]:
    """Return each task that has decisions, with its decisions."""
    by_task: dict[int, list[Decision]] = defaultdict(list)
    for task, data in store.rows("SELECT task, data FROM decisions WHERE run = ? ORDER BY task, position", run):
        by_task[task].append(Decision.model_validate_json(data))
    sql = """SELECT data FROM tasks WHERE run = ?1 AND position IN (SELECT task FROM decisions WHERE run = ?1)
             ORDER BY position"""
    return [(task, by_task[task.position]) for task in store.records(Task, sql, run)]
