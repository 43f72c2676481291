"""What happened in a run, gathered once for the terminal, JSON and the web page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import TypeVar

from extraction.discovery.tasks import Task
from extraction.gaps import Gap
from extraction.messages import Message, message
from extraction.people.across_sources import once_each
from extraction.people.changes import Changes, Entry, changes_between
from extraction.people.person import Person
from extraction.people.unread_pages import PROFILE_FAILURES
from extraction.records import Decision, Empty, Field, Frozen, PageKind, ReaderName, Role
from storage.db.store import Store
from storage.people.people import people_as_of, people_by_run
from storage.people.rulings import rulings_over
from storage.people.selection import Doubted, Filters, RollCall, doubted, roll_call, select
from storage.runs.events import Health, events_of
from storage.runs.ledger import Spend, run_spend
from storage.runs.runs import UNFINISHED, Run, State, all_runs, is_working, later_runs, previous_run
from storage.runs.tasks import decisions_of, observations_by_task, tasks_of

Kind = TypeVar("Kind")

_HELD_SHARE = 0.1  # of the mentors; most large lists have a hold or two, which needs no warning


class SourceVerdict(StrEnum):
    GOOD = "good"
    CHECK = "check"
    POOR = "poor"


class Summary(Frozen):
    """The figures of one run. `missing` counts people whom only an earlier run saw, and who may not be gone.

    There is no `verdict` until the run has ended. `with_email` and `with_research` are shares of its mentors.
    """

    run: Run
    roll_call: RollCall
    doubted: Doubted
    missing: int
    kept: int  # the mentors among the missing, who stay in the sheet
    unread_profiles: int
    interrupted: bool  # its process was killed
    replaced: bool  # it is unfinished, and a newer run has taken its place
    gaps: tuple[Gap, ...]
    verdict: SourceVerdict | None
    emails: int
    with_email: float
    with_research: float

    @property
    def percentages(self) -> tuple[int, int]:
        """The percentages with an email and with research, rounded down so that 100 means everyone."""
        return int(round(100 * self.with_email, 6)), int(round(100 * self.with_research, 6))

    @property
    def is_unread(self) -> bool:
        """Whether this run found nobody, so that the sheet has only the mentors of earlier runs."""
        return bool(self.kept) and not self.roll_call.people

    @property
    def many_are_held(self) -> bool:
        return _many_are_held(self.roll_call)

    @property
    def figures(self) -> Message:
        if self.is_unread:
            return message("source.unread", n=self.kept)
        if not self.roll_call.mentors:
            return message("source.empty_sheet")
        email, research = self.percentages
        return message("source.figures", n=self.roll_call.mentors, email=email, research=research)


class PageReport(Frozen):
    task: Task
    roles: dict[Role, int]
    decisions: tuple[Decision, ...]


class Entries(Frozen):
    """How the entries on a run's lists make its people."""

    listed: int
    ruled_out: int
    repeated: int
    added: int

    @property
    def explanation(self) -> Message | None:
        parts = {
            message("report.repeated", n=self.repeated): self.repeated,
            message("report.ruled_out", n=self.ruled_out): self.ruled_out,
            message("report.added", n=self.added): self.added,
        }
        why = tuple(part for part, number in parts.items() if number)
        people = self.listed - self.ruled_out - self.repeated + self.added
        return message("report.entries", n=self.listed, people=people, why=why) if why else None


class Report(Frozen):
    summary: Summary
    entries: Entries
    pages: tuple[PageReport, ...]
    profiles: tuple[PageReport, ...]  # only those with decisions
    empty: dict[Field, dict[Empty, int]]
    readers: dict[Field, dict[ReaderName, int]]
    spend: Spend
    health: Health
    previous_run: str | None
    changes: Changes


def listed_by(run: Run, people: Sequence[Person]) -> list[Person]:
    """Return the people whom this run saw, and those whom a review added."""
    return [person for person in people if not person.gone and (person.last_seen >= run.started or person.is_added)]


def is_counted(person: Person) -> bool:
    """Return whether the roll call counts the person as a mentor."""
    return person.is_mentor and not (person.held or person.rejected)


def summary_of(store: Store, run: Run, people: Sequence[Person] | None = None) -> Summary:
    people = people_as_of(store, run) if people is None else people
    listed = listed_by(run, people)
    counted, sheet = roll_call(listed), select(listed, Filters()).people
    return Summary(
        run=run,
        roll_call=counted,
        doubted=doubted(listed),
        missing=sum(not person.gone for person in people) - len(listed),
        kept=len(select(people, Filters()).people) - len(sheet),
        unread_profiles=sum(p.is_mentor and is_profile_unread(p, run) for p in listed),
        interrupted=run.state is State.RUNNING and not is_working(store, run),
        replaced=run.state in UNFINISHED and bool(later_runs(store, run)) and not is_working(store, run),
        gaps=gaps_so_far(store, run),
        verdict=_verdict(run, counted),
        emails=sum(bool(person.email) for person in sheet),
        with_email=sum(bool(person.email) for person in sheet) / max(len(sheet), 1),
        with_research=sum(bool(person.research) for person in sheet) / max(len(sheet), 1),
    )


def _verdict(run: Run, counted: RollCall) -> SourceVerdict | None:
    if run.gaps or run.error:
        return SourceVerdict.POOR
    if not run.finished:
        return None
    return SourceVerdict.CHECK if run.flags or _many_are_held(counted) else SourceVerdict.GOOD


def _many_are_held(counted: RollCall) -> bool:
    return counted.held > _HELD_SHARE * (counted.held + counted.mentors)


def is_profile_unread(person: Person, run: Run) -> bool:
    was_tried = run.finished and run.reads_profiles and person.links
    return bool(was_tried and person.kept) or not PROFILE_FAILURES.isdisjoint(person.empty.values())


def all_summaries(store: Store) -> list[Summary]:
    """Return a summary of every run, oldest first."""
    sources = {run.source for run in all_runs(store)}
    summaries = (summary_of(store, run, people) for source in sources for run, people in people_by_run(store, source))
    return sorted(summaries, key=lambda summary: summary.run.started)


def gaps_so_far(store: Store, run: Run) -> tuple[Gap, ...]:
    if run.finished:
        return run.gaps
    return tuple(dict.fromkeys(gap for task in tasks_of(store, run.id, PageKind.LIST) for gap in task.gaps))


def report_of(store: Store, run: Run) -> Report:
    people = people_as_of(store, run)
    listed = listed_by(run, people)
    mentors = list(filter(is_counted, listed))
    decided = {
        task.position: PageReport(task=task, roles={}, decisions=tuple(d)) for task, d in decisions_of(store, run.id)
    }
    previous = previous_run(store, run)
    return Report(
        summary=summary_of(store, run, people),
        entries=_entries(store, run, listed),
        pages=tuple(_page(store, run, task, decided) for task in tasks_of(store, run.id, PageKind.LIST)),
        profiles=tuple(page for page in decided.values() if page.task.kind is PageKind.PROFILE),
        empty=_tally([(field, reason) for person in mentors for field, reason in person.empty.items()]),
        readers=_tally([(field, shown.reader) for person in mentors for field, shown in person.evidence.items()]),
        spend=run_spend(store, run.id),
        health=Health.of([event for event in events_of(store, run.id) if event.is_outside_step]),
        previous_run=previous and previous.id,
        changes=_changes(people_as_of(store, previous), people) if previous else Changes(),
    )


def _entries(store: Store, run: Run, people: Sequence[Person]) -> Entries:
    lists = tasks_of(store, run.id, PageKind.LIST)  # the profiles' observations would double the memory
    seen = [each for task in lists for each in observations_by_task(store, run.id, task) if each.kind is PageKind.LIST]
    listed, kept = len(seen), len(rulings_over(store, run).applied(seen))
    added = sum(person.is_added for person in people)
    return Entries(listed=listed, ruled_out=listed - kept, repeated=max(kept - len(people) + added, 0), added=added)


def _page(store: Store, run: Run, task: Task, decided: dict[int, PageReport]) -> PageReport:
    roles = Counter(seen.role for seen in observations_by_task(store, run.id, task))
    decisions = decided[task.position].decisions if task.position in decided else ()
    return PageReport(task=task, roles=roles, decisions=decisions)


def _changes(before: Sequence[Person], after: Sequence[Person]) -> Changes:
    old, new = ([Entry.of(person) for person in once_each(people) if not person.gone] for people in (before, after))
    return changes_between(old, new, same_ids=True)


def _tally(pairs: Sequence[tuple[Field, Kind]]) -> dict[Field, dict[Kind, int]]:
    counts: dict[Field, Counter[Kind]] = defaultdict(Counter)
    for field, kind in pairs:
        counts[field][kind] += 1
    return {field: dict(counts[field].most_common()) for field in Field if field in counts}
