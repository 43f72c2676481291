"""Making and undoing rulings."""

from collections.abc import Sequence
from typing import NamedTuple

from extraction.audit.rulings import Fit
from extraction.document.urls import web_url, without_fragment
from extraction.messages import Message, message
from extraction.people.person import Person
from extraction.people.rulings import Ruling, RulingKind
from extraction.records import Empty
from extraction.text.names import name_key
from extraction.text.normalising import plain
from storage.db.store import Store, now
from storage.errors import Outdated, UserError, WrongUsage
from storage.people.people import people_as_of
from storage.people.ruling_status import ruling_statuses
from storage.people.rulings import add_ruling, last_on
from storage.people.selection import Filters, select
from storage.reports.audit import store_audit
from storage.runs.events import Event, EventKind, write_event
from storage.runs.runs import Run, State, newest_runs, runs_of
from storage.runs.tasks import observations_of

_CHOICES_SHOWN = 12


class RulingEffect(NamedTuple):
    """What making or undoing a ruling did to the sheet. `unread` counts new mentors whose profiles are unread."""

    ruling: Ruling
    run: Run
    gained: int
    lost: int
    unread: int
    is_repeat: bool = False

    @property
    def needs_crawl(self) -> bool:
        return bool(self.unread) or (self.ruling.kind is RulingKind.READ and not self.ruling.undone)

    @property
    def description(self) -> Message:
        if self.is_repeat:
            effect = message("ruling.in_the_sheet")
        elif self.gained and self.lost:
            effect = message("ruling.gained_and_lost", gained=self.gained, lost=self.lost)
        elif self.gained or self.lost:
            effect = message("ruling.gained" if self.gained else "ruling.lost", n=self.gained or self.lost)
        else:
            effect = message("ruling.same_sheet")
        return message(
            "ruling.undone" if self.ruling.undone else "ruling.made", ruling=self.ruling.description, effect=effect
        )


def make_ruling(store: Store, ruling: Ruling, by: str, shown: str | None = None) -> list[RulingEffect]:
    """Make the ruling for its `source`, or else for each source that it matches.

    `shown` is the time of the last ruling that the user has seen. Raise Outdated if a later one has the same id.
    """
    ruling = _checked(ruling)
    with store.transaction():
        runs = _concerned(store, ruling)
        return [_record(store, run, ruling.model_copy(update={"source": run.source}), by, shown) for run in runs]


def undo_ruling(store: Store, ruling_id: str, by: str, shown: str | None = None) -> RulingEffect:
    with store.transaction():
        runs, ruling = {run.source: run for run in newest_runs(store)}, last_on(store, ruling_id)
        if not ruling or ruling.source not in runs:
            raise UserError(message("ruling.unknown", id=ruling_id))
        return _record(store, runs[ruling.source], ruling.model_copy(update={"undone": True}), by, shown)


def _checked(ruling: Ruling) -> Ruling:
    """Return the ruling with only the fields that its kind has."""
    kind, source, url, heading = ruling.kind, ruling.source, ruling.url.strip(), plain(ruling.heading)
    if kind is RulingKind.ROLE:
        if not (ruling.role and (url or heading)):
            raise WrongUsage(message("ruling.whom"))
        return Ruling(kind=kind, source=source, url=url, heading=heading, role=ruling.role)
    if kind is RulingKind.NO_NAME:
        if not name_key(ruling.name):
            raise WrongUsage(message("ruling.no_text"))
        return Ruling(kind=kind, source=source, name=plain(ruling.name))
    if kind is RulingKind.READ:
        url = without_fragment(web_url(url) or "")
    if "://" not in url:
        raise WrongUsage(message("ruling.no_url"))
    return Ruling(kind=kind, source=source, url=url)


def _concerned(store: Store, ruling: Ruling) -> list[Run]:
    """Return the newest run of each source that the ruling is for."""
    runs = [run for run in newest_runs(store) if ruling.source in ("", run.source)]
    if not runs:
        raise UserError(_which_source(newest_runs(store)))
    matching = runs if ruling.kind is RulingKind.READ else [run for run in runs if _matches(store, run, ruling)]
    if not matching:
        raise UserError(_no_match(store, runs, ruling))
    # A name or a URL means the same in every source, but a heading such as "Professors" doesn't.
    if len(matching) > 1 and (ruling.kind is RulingKind.READ or not (ruling.url or ruling.name)):
        raise UserError(_which_source(matching))
    return matching


def _matches(store: Store, newest: Run, ruling: Ruling) -> bool:
    """Return whether the ruling matches. Earlier runs count too, since their people stay while a list is down."""
    runs = (run for run in reversed(runs_of(store, newest.source)) if run.state is not State.REJECTED)
    fits = (ruling_statuses(store, run, [ruling])[0].fit for run in runs)
    return next((fit for fit in fits if fit is not Fit.UNREAD), None) is Fit.MATCHES


def _which_source(runs: Sequence[Run]) -> Message:
    return message("ruling.which_source", sources=" ".join(run.source for run in runs[:_CHOICES_SHOWN]) or "-")


def _no_match(store: Store, runs: Sequence[Run], ruling: Ruling) -> Message:
    if ruling.name:
        return message("ruling.no_such_name", name=ruling.name)
    whole_list = Ruling(kind=RulingKind.ROLE, url=ruling.url)
    if not ruling.heading or not any(_matches(store, run, whole_list) for run in runs):
        return message("ruling.no_such_list", url=ruling.url or "-")
    seen = (each for run in runs for each in observations_of(store, run.id))
    headings = list(dict.fromkeys(heading for each in seen for heading in each.headings))[:_CHOICES_SHOWN]
    return message("ruling.no_such_heading", heading=ruling.heading, headings=" | ".join(headings) or "-")


def _record(store: Store, run: Run, ruling: Ruling, by: str, shown: str | None) -> RulingEffect:
    if last := last_on(store, ruling.id):
        if last.undone == ruling.undone and (last.undone or last.role is ruling.role):
            return RulingEffect(last, run, 0, 0, 0, is_repeat=True)
        if shown is not None and last.time > shown:
            raise Outdated(message("ruling.changed"))
    ruling, before = ruling.model_copy(update={"time": now(), "by": by}), _sheet(store, run)
    add_ruling(store, ruling)
    effects = (f"{'undid' if ruling.undone else 'made'} a ruling: {ruling.kind}",)
    key = f"{ruling.id}:{ruling.time}"
    write_event(
        store, Event(step=EventKind.REVIEW, idempotency_key=key, subject=ruling.id, approver=by, side_effects=effects)
    )
    store_audit(store, run)
    after = _sheet(store, run)
    gained = [person for key, person in after.items() if key not in before]
    unread = sum(Empty.PROFILE_NOT_READ in person.empty.values() for person in gained if run.reads_profiles)
    return RulingEffect(ruling, run, len(gained), len(before.keys() - after.keys()), unread)


def _sheet(store: Store, run: Run) -> dict[str, Person]:
    return {person.id: person for person in select(people_as_of(store, run), Filters()).people}
