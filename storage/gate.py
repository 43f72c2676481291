"""Approving and rejecting runs."""

import json
from collections.abc import Sequence
from enum import StrEnum

from extraction.messages import Message, keyword, message
from extraction.people.person import Person, digest
from extraction.records import FIELDS_SINCE_FIRST_RELEASE, Field
from storage.errors import UserError
from storage.events import Status, Step, write_event
from storage.people import people_as_of
from storage.runs import MOVES, Approval, Run, State, is_working, move
from storage.selection import Filters, roll_call, select
from storage.store import Store, now

APPROVED = (State.APPROVED, State.PUBLISHED)


class Obstacle(StrEnum):
    STATE = "state"
    HOLDS = "holds"
    GAPS = "gaps"
    FLAGS = "flags"


def approved_content(people: Sequence[Person]) -> str:
    """What an approval covers: the values of every mentor who would be published. The user's own columns are free."""
    mentors = select(people, Filters()).people
    return digest(json.dumps(sorted(map(_content_of, mentors))))


def _content_of(person: Person) -> list[str]:
    """A later field counts only where it has a value, so that an approval from before it existed still holds."""
    values = {field: person.value(field) for field in Field}
    later = [f"{field}: {text}" for field in FIELDS_SINCE_FIRST_RELEASE if (text := values.pop(field))]
    return [person.id, *person.emails, *values.values(), *later]


def is_approved(run: Run, people: Sequence[Person]) -> bool:
    """Whether the run is approved, and its content is still what was approved."""
    return run.state in APPROVED and run.approval is not None and run.approval.content_hash == approved_content(people)


def approve(
    store: Store, run: Run, by: str, accept_gaps: bool = False, accept_flags: bool = False
) -> dict[Obstacle, Message]:
    """Approve the run, or return what stands in the way, each with its remedy."""
    people = people_as_of(store, run)
    if is_approved(run, people):
        write_event(store, run.event(Step.APPROVE, status=Status.SKIPPED, approver=by))
        return {}
    obstacles = _obstacles(run, roll_call(people).held, accept_gaps, accept_flags)
    content = approved_content(people)
    accepted = f"accepted {len(run.gaps)} gaps and {len(run.flags)} flags" if run.gaps or run.flags else None
    status, why = (Status.REFUSED, ", ".join(obstacles)) if obstacles else (Status.OK, accepted)
    with store.transaction():
        write_event(store, run.event(Step.APPROVE, status=status, input_hash=content, approver=by, gate_reason=why))
        if not obstacles:
            move(store, run, State.APPROVED, by, why, approval=Approval(by=by, time=now(), content_hash=content))
    return obstacles


def _obstacles(run: Run, held: int, accept_gaps: bool, accept_flags: bool) -> dict[Obstacle, Message]:
    if State.APPROVED not in MOVES[run.state]:
        return {Obstacle.STATE: message("obstacle.state", state=keyword(run.state))}
    obstacles = {}
    if held:
        obstacles[Obstacle.HOLDS] = message("obstacle.holds", n=held)
    if run.gaps and not accept_gaps:
        obstacles[Obstacle.GAPS] = message("obstacle.gaps", n=len(run.gaps), run=run.id)
    if run.flags and not accept_flags:
        obstacles[Obstacle.FLAGS] = message("obstacle.flags", flags=tuple(flag.reason for flag in run.flags[:3]))
    return obstacles


def reject(store: Store, run: Run, by: str, why: str | None = None) -> None:
    if is_working(store, run):
        raise UserError(message("run.working", run=run.id))
    if run.state is State.PUBLISHED:
        raise UserError(message("run.published", run=run.id))
    move(store, run, State.REJECTED, by, why)
