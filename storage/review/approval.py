"""Approving and rejecting runs."""

import json
from collections.abc import Sequence
from enum import StrEnum

from extraction.messages import Message, keyword, message
from extraction.people.person import Person, digest
from extraction.records import FIELDS_SINCE_FIRST_RELEASE, Field
from storage.db.store import Store, now
from storage.errors import Outdated, UserError
from storage.people.people import people_as_of
from storage.people.selection import Filters, roll_call, select
from storage.runs.events import EventKind, Status, write_event
from storage.runs.runs import (
    MOVES,
    Approval,
    Run,
    State,
    all_runs,
    find_run,
    is_working,
    later_runs,
    move,
    removed_sources,
)

APPROVED = (State.APPROVED, State.PUBLISHED)


class Obstacle(StrEnum):
    STATE = "state"
    REJECTED = "rejected"
    HOLDS = "holds"
    OLD_HOLDS = "old_holds"  # a newer run exists, and the review queue shows only that run's holds
    GAPS = "gaps"
    FLAGS = "flags"


def approved_content(people: Sequence[Person]) -> str:
    """Return a hash of what an approval covers: every published mentor's values, without the user's own columns."""
    mentors = select(people, Filters()).people
    return digest(json.dumps(sorted(map(_content_of, mentors))))


def _content_of(person: Person) -> list[str]:
    """Return the values to hash. Newer fields count only when filled, so that older approvals stay valid."""
    values = {field: person.stated(field) for field in Field}
    later = [f"{field}: {text}" for field in FIELDS_SINCE_FIRST_RELEASE if (text := values.pop(field))]
    return [person.id, *person.emails, *values.values(), *later]


def is_approved(store: Store, run: Run, people: Sequence[Person]) -> bool:
    """Return whether the run is approved, and its content is still what was approved.

    Reviews made after a newer run began belong to that run, and don't cancel this approval.
    """
    if run.state not in APPROVED or not run.approval:
        return False
    if run.approval.content_hash == approved_content(people):
        return True
    return any(
        run.approval.content_hash == approved_content(people_as_of(store, run, max(newer.started, run.approval.time)))
        for newer in later_runs(store, run)[:1]
    )


def superseded(store: Store, run: Run) -> Message | None:
    """Return a note on what will be published, if the source has a newer run."""
    later = later_runs(store, run)
    if approved := [each for each in later if each.state in APPROVED]:
        return message("run.newer_approved", run=approved[-1].id)
    return message("run.newer_waits", run=later[-1].id) if later else None


def approved_runs(store: Store) -> tuple[list[Run], list[Run]]:
    """Return each source's newest approved run, and the newest run of each source that has none."""
    removed = removed_sources(store)
    runs = [run for run in all_runs(store) if run.source not in removed]
    approved = {run.source: run for run in runs if run.state in APPROVED}
    return list(approved.values()), list({run.source: run for run in runs if run.source not in approved}.values())


def approve(
    store: Store, run: Run, by: str, accept_gaps: bool = False, accept_flags: bool = False
) -> dict[Obstacle, Message]:
    """Approve the run, or return the obstacles, each with its remedy."""
    people_as_of(store, run)  # the slow part, done before the lock is taken
    with store.transaction():
        run = find_run(store, run.id)
        people = people_as_of(store, run)
        if is_approved(store, run, people):
            write_event(store, run.event(EventKind.APPROVE, status=Status.SKIPPED, approver=by))
            return {}
        obstacles = _obstacles(run, later_runs(store, run), roll_call(people).held, accept_gaps, accept_flags)
        content = approved_content(people)
        accepted = f"accepted {len(run.gaps)} gaps and {len(run.flags)} flags" if run.gaps or run.flags else None
        status, why = (Status.REFUSED, ", ".join(obstacles)) if obstacles else (Status.OK, accepted)
        write_event(
            store, run.event(EventKind.APPROVE, status=status, input_hash=content, approver=by, gate_reason=why)
        )
        if not obstacles:
            move(store, run, State.APPROVED, by, why, approval=Approval(by=by, time=now(), content_hash=content))
    return obstacles


def _obstacles(
    run: Run, later: Sequence[Run], held: int, accept_gaps: bool, accept_flags: bool
) -> dict[Obstacle, Message]:
    if run.state is State.REJECTED:
        return {Obstacle.REJECTED: message("obstacle.rejected")}
    if State.APPROVED not in MOVES[run.state]:
        return {Obstacle.STATE: message("obstacle.state", state=keyword(run.state))}
    obstacles = {}
    if held and later:
        obstacles[Obstacle.OLD_HOLDS] = message("obstacle.old_holds", n=held, run=later[-1].id)
    elif held:
        obstacles[Obstacle.HOLDS] = message("obstacle.holds", n=held)
    if run.gaps and not accept_gaps:
        obstacles[Obstacle.GAPS] = message("obstacle.gaps", n=len(run.gaps), run=run.id)
    if run.flags and not accept_flags:
        obstacles[Obstacle.FLAGS] = message("obstacle.flags", flags=tuple(flag.reason for flag in run.flags[:3]))
    return obstacles


def reject(store: Store, run: Run, by: str, why: str | None = None) -> None:
    """Reject the run. Raise Outdated if its state has changed since `run` was loaded."""
    with store.transaction():
        current = find_run(store, run.id)
        if current.state is State.REJECTED:
            return
        if (current.state, current.approval) != (run.state, run.approval):
            raise Outdated(message("run.changed", run=run.id, state=keyword(current.state)))
        if is_working(store, run):
            raise UserError(message("run.working", run=run.id))
        if run.state is State.PUBLISHED:
            raise UserError(message("run.published", run=run.id))
        move(store, run, State.REJECTED, by, why)
