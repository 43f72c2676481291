"""A run's tasks, and the observations and decisions that each one gave."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import zip_longest

from pydantic import ConfigDict, Field

from extraction.discovery.leads import Emptiness, LeftLink, ListLink, Promise
from extraction.gaps import Gap
from extraction.messages import Message
from extraction.records import Decision, Frozen, Observation, PageKind, Role
from extraction.roles.phrases import heading_role
from storage.db.store import Store, now


class TaskState(StrEnum):
    PENDING = "pending"
    DONE = "done"
    GAP = "gap"


class Origin(StrEnum):
    GIVEN = "given"
    NEXT_PAGE = "next_page"
    FOUND = "found"
    ADDED = "added"  # by a ruling


class SkipReason(StrEnum):
    """Why a list page gave nobody, and yet is no gap."""

    REPEAT = "repeat"
    DEAD_GUESS = "dead_guess"  # a link that only looked as if it led to a list


class Task(Frozen):
    """One URL to visit. `position` is its place in the run, and `pager` the first page of its list."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    kind: PageKind
    url: str
    name: str = ""
    position: int = 0
    origin: Origin = Origin.FOUND
    label: str = ""
    depth: int = 0
    pager: str = ""
    promise: Promise | None = None

    state: TaskState = TaskState.PENDING
    gaps: tuple[Gap, ...] = ()
    flags: tuple[Message, ...] = ()
    # `passed` is its key in databases and in `faculty report --json`.
    skip_reason: SkipReason | None = Field(None, alias="passed")
    records: int = 0
    leads: int = 0  # further pages that it was the first to link to
    is_home: bool = False
    fingerprint: str = ""
    stated_total: int | None = None
    next_pages: tuple[str, ...] = ()
    stated_pages: int | None = None
    redirected: bool = False
    emptiness: Emptiness | None = None  # what it shows, where it neither lists anyone nor leads on
    left_links: tuple[LeftLink, ...] = ()  # those that no earlier page left
    guesses: tuple[ListLink, ...] = ()

    @property
    def is_for_mentors(self) -> bool:
        """Whether its link's label leaves it open that the page lists faculty."""
        return heading_role(self.label) in (None, Role.FACULTY)


def add_tasks(store: Store, run: str, tasks: Iterable[Task]) -> list[Task]:
    """Add those that the run doesn't have yet, and return them with their positions."""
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
    """How many of a run's URLs have been visited, and how many it knows."""
    sql = """SELECT count(fetches.url), count(*) FROM tasks
             LEFT JOIN fetches ON fetches.run = tasks.run AND fetches.url = tasks.url AND NOT render
             WHERE tasks.run = ?"""
    visited, known = store.rows(sql, run)[0]
    return visited, known


def save_reading(
    store: Store, run: str, task: Task, observations: Sequence[Observation], decisions: Sequence[Decision]
) -> None:
    """Store what a task gave, in place of what an unfinished reading of it gave before."""
    if task.pager != task.url:
        observations = [seen.model_copy(update={"listing": task.pager}) for seen in observations]
    with store.transaction():
        for table, records in (("observations", observations), ("decisions", decisions)):
            store.execute(f"DELETE FROM {table} WHERE run = ? AND task = ?", run, task.position)
            rows = ((run, task.position, n, record.model_dump_json()) for n, record in enumerate(records))
            store.execute_many(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", rows)
        store.execute("UPDATE runs SET updated = ? WHERE id = ?", now(), run)


def replace_observations(store: Store, run: str, task: Task, observations: Sequence[Observation]) -> None:
    """Store a task's observations again, in their places."""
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
    """Return whether the run has just these. They are read one by one, since a second copy of all is large."""
    return all(stored == seen for stored, seen in zip_longest(_observations(store, run), expected))


def _observations(store: Store, run: str) -> Iterator[Observation]:
    return store.records(Observation, "SELECT data FROM observations WHERE run = ? ORDER BY task, position", run)


def save_ids(store: Store, run: str, labelled: Sequence[Observation]) -> None:
    """Store a run's observations, given in their order, in the place of those that have no person's id yet."""
    sql = "SELECT rowid, json_extract(data, '$.person') FROM observations WHERE run = ? ORDER BY task, position"
    stored = zip(store.rows(sql, run), labelled, strict=True)
    rows = ((seen.model_dump_json(), row) for (row, person), seen in stored if seen.person and not person)
    store.execute_many("UPDATE observations SET data = ? WHERE rowid = ?", rows)


def observations_by_task(store: Store, run: str, task: Task) -> list[Observation]:
    sql = "SELECT data FROM observations WHERE run = ? AND task = ? ORDER BY position"
    return list(store.records(Observation, sql, run, task.position))


def decisions_of(store: Store, run: str) -> list[tuple[Task, list[Decision]]]:
    """Every task that has decisions, with them."""
    by_task: dict[int, list[Decision]] = defaultdict(list)
    for task, data in store.rows("SELECT task, data FROM decisions WHERE run = ? ORDER BY task, position", run):
        by_task[task].append(Decision.model_validate_json(data))
    sql = """SELECT data FROM tasks WHERE run = ?1 AND position IN (SELECT task FROM decisions WHERE run = ?1)
             ORDER BY position"""
    return [(task, by_task[task.position]) for task in store.records(Task, sql, run)]
