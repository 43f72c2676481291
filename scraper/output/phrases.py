"""The sentences that several commands share."""

from collections.abc import Sequence
from datetime import datetime
from enum import Enum

from extraction.gaps import Gap
from extraction.messages import Message, keyword, message, term, verbatim
from extraction.people.changes import Changes
from extraction.people.person import Person
from extraction.people.reviews import Review
from extraction.people.shortlist import STARRED, is_starred
from extraction.records import Decision, Field, HoldKind, Recruiting, Role, Supervises
from scraper.catalogue import entries, json_of, words
from scraper.config import Config
from scraper.output.terminal import worded
from storage.people.columns import FIELD_OF_COLUMN
from storage.people.selection import Doubted, RollCall
from storage.releases.publishing import Omissions
from storage.releases.releases import Release
from storage.reports.summaries import Summary
from storage.runs.ledger import Spend
from storage.runs.runs import Run

_CODED: dict[str, type[Enum]] = {"role": Role, "supervises": Supervises, "recruiting": Recruiting, "held": HoldKind}
_MOST_NAMED = 12
_NEW, _GONE = message("change.new"), message("change.gone")


def reader(config: Config) -> str:
    if config.model:
        return worded(message("phrase.model_reader", endpoint=config.model.shown))
    return worded(message("phrase.built_in_reader"))


def roll_call(people: RollCall, gaps: int) -> str:
    parts = [
        message("count.mentors", n=people.mentors),
        message("count.others", n=people.others),
        message("count.held", n=people.held),
        *([message("count.rejected", n=people.rejected)] if people.rejected else []),
        message("count.gaps", n=gaps),
    ]
    return worded(message("phrase.roll_call", people=message("count.people", n=people.people), parts=tuple(parts)))


def clause(member: Enum) -> str:
    """Return the member's term with no capital, for use inside a sentence."""
    text = worded(term(member))
    return text[:1].lower() + text[1:]


def state(summary: Summary) -> str:
    if summary.replaced:
        return worded(message("report.replaced"))
    return worded(message("phrase.interrupted")) if summary.interrupted else clause(summary.run.state)


def gap_record(found: Gap) -> dict[str, str]:
    return json_of(found) | {"remedy": words(found.remedy)}


def headline(person: Person) -> str:
    """Return the person's name, with the facts that help a student decide whether to write."""
    year = f" ({person.recruiting_year})" if person.recruiting_year else ""
    is_held = person.held and not person.wants_no_contact
    states = (("gone", person.gone), ("held", is_held), ("rejected", person.rejected))
    parts = [
        f"{STARRED * is_starred(person)}{person.name}",
        person.title,
        person.supervises and worded(term(person.supervises, "who")),
        person.recruiting and worded(term(person.recruiting)) + year,
        *(worded(Message(code=f"page.state.{name}")) for name, is_so in states if is_so),
        worded(term(HoldKind.NO_CONTACT)) if person.wants_no_contact else None,
    ]
    return "  ".join(filter(None, parts))


def holds(person: Person) -> str:
    return "; ".join(worded(hold.reason) for hold in person.held)


def spend(spent: Spend, config: Config) -> str:
    usage = spent.usage
    parts = [message("spend.calls", n=spent.calls, sent=usage.input_tokens, received=usage.output_tokens)]
    if spent.unsettled_tokens:
        parts.append(message("spend.reserved", n=spent.unsettled_tokens))
    if money := config.money(usage):
        parts.append(message("spend.cost", money=money))
    return worded(message("phrase.parts", parts=tuple(parts)))


def doubts(counted: Doubted) -> Message | None:
    """Return how many rows need a check, and how many people who were left out may be mentors."""
    parts = [
        *([message("count.to_check", n=counted.rows)] if counted.rows else []),
        *([message("count.may_belong", n=counted.left_out)] if counted.left_out else []),
    ]
    return message("phrase.doubts", parts=tuple(parts)) if parts else None


def verdict(summary: Summary) -> Message | None:
    if not summary.verdict:
        return None
    return message("source.verdict", verdict=term(summary.verdict), figures=summary.figures)


def graded(summary: Summary) -> tuple[Message | str, ...]:
    """Return a table's cells for the verdict, and for the shares with an email and with research."""
    shares = (f"{share}%" if summary.roll_call.mentors else "" for share in summary.percentages)
    return term(summary.verdict) if summary.verdict else "", *shares


def unfinished(run: Run) -> str:
    if run.error:
        return worded(message("phrase.failed", run=run.id, source=run.source, error=run.error))
    if run.pause:
        return worded(message("phrase.paused", run=run.id, source=run.source, why=run.pause.in_full))
    return worded(message("phrase.unfinished", run=run.id, source=run.source))


def missing(summary: Summary) -> str:
    return worded(message("phrase.missing", people=message("count.people", n=summary.missing)))


def unread_profiles(summary: Summary) -> str:
    mentors = message("count.mentors", n=summary.unread_profiles)
    return worded(message("phrase.unread_profiles", mentors=mentors, run=summary.run.id))


def decision(made: Decision) -> str:
    counts = message("chunk.witness", n=made.witness_count)
    if made.model_count is not None:
        counts = message("chunk.both_counts", witness=made.witness_count, model=made.model_count)
    parts = [
        message("chunk.decided", chunk=made.chunk, counts=counts, action=keyword(made.action), why=made.reason),
        *([message("chunk.dropped", names=first_few(made.dropped))] if made.dropped else []),
        *([message("chunk.discarded", values=first_few(made.discarded))] if made.discarded else []),
    ]
    return " ".join(map(worded, parts))


def first_few(values: Sequence[str]) -> str:
    return ", ".join(values[:_MOST_NAMED]) + ", …" * (len(values) > _MOST_NAMED)


def changes(found: Changes, new: Message | str = _NEW, gone: Message | str = _GONE) -> list[str]:
    """Return one line for each person who is gone or new, and for each value that changed."""
    lines = [
        *(message("change.person", change=gone, name=name) for name in found.gone),
        *(message("change.person", change=new, name=name) for name in found.new),
        *(
            message(
                "change.value",
                name=c.name,
                field=field_name(c.field),
                before=value_words(c.field, c.before),
                after=value_words(c.field, c.after),
            )
            for c in found.changed
        ),
    ]
    return list(map(worded, lines))


def changed_by(review: Review) -> tuple[Message, ...]:
    """Return the names of the fields and the columns that a review has changed."""
    return *map(keyword, (*review.changes, *review.undone)), *map(heading, review.own_columns)


def filter_name(name: str) -> Message:
    return Message(code=f"page.filter.{name}")


def value_words(field: str, text: str) -> Message:
    """Return the words for a compared value. For some fields, the text holds one or more codes."""
    if kind := _CODED.get(field):
        return message("phrase.parts", parts=tuple(keyword(each) for each in kind if each.value in text.split()))
    return verbatim(text)


def field_name(name: str) -> Message:
    """Return the words for a field, or for another thing that is compared between runs."""
    if field := FIELD_OF_COLUMN.get(name) or next((field for field in Field if field == name), None):
        return keyword(field)
    return Message(code=code) if (code := f"page.changes.{name}") in entries() else heading(name)


def heading(column: str) -> Message:
    return Message(code=code) if (code := f"heading.{column}") in entries() else verbatim(column)


def release_notes(notes: Omissions) -> list[Message]:
    names = first_few([person.name for person in notes.withheld])
    return [
        *(message("release.left_out", source=run.source) for run in notes.unapproved),
        *(message("release.newer_waits", source=run.source, run=run.id) for run in notes.waiting),
        *([message("release.withheld", names=names)] if names else []),
    ]


def withheld_from(release: Release) -> Message | None:
    """Return what a restored release lacks, compared with the one that it repeats."""
    if release.restores is None:
        return None
    notes = message("release.without_notes", number=release.restores, columns=first_few(release.dropped_columns))
    if not release.withheld:
        return notes
    people = message("release.repeats", number=release.restores, names=first_few(release.withheld))
    return message("release.both", people=people, notes=notes) if release.dropped_columns else people


def tally(found: Changes) -> Message:
    changed = len({change.name for change in found.changed})
    counts = message("release.differs", new=len(found.new), gone=len(found.gone), changed=changed)
    return counts if found else message("release.no_difference")


def when(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}"
