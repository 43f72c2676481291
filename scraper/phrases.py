"""The sentences that more than one command says."""

from datetime import datetime

from extraction.gaps import Gap
from extraction.messages import Message, message
from extraction.people.changes import Changes
from extraction.people.person import Person
from extraction.records import Decision, Empty
from scraper.catalogue import json_of, words
from scraper.config import Config
from scraper.terminal import counted
from storage.ledger import Spend
from storage.reports import Summary
from storage.runs import Flag, Run, State
from storage.selection import RollCall

_MOST_NAMED = 12

WHY_EMPTY = {
    Empty.NOT_STATED: "the pages don't state it",
    Empty.NO_PROFILE: "the list gives no profile link",
    Empty.PROFILE_NOT_READ: "the profile was not read",
    Empty.PROFILE_DEAD: "the profile link is dead",
    Empty.PROFILE_UNREACHABLE: "the profile could not be reached",
    Empty.PROFILE_BLOCKED: "the profile is closed to programs",
    Empty.PROFILE_WRONG: "the link leads to a page that isn't about this person",
    Empty.PROFILE_UNREADABLE: "the profile could not be read",
    Empty.NEEDS_BROWSER: "a script writes it, which takes the browser extra",
    Empty.PARTIAL_ADDRESS: "only part of the address is text",
    Empty.NOT_THEIRS: "the addresses on the page are an office's or a colleague's",
}


def reader(config: Config) -> str:
    if config.model:
        return f"Reader: {config.model.endpoint}"
    return "Reader: built-in (no FACULTY_MODEL is set, so no key is needed)"


def roll_call(people: RollCall, gaps: int) -> str:
    parts = [counted(people.mentors, "mentor"), f"{people.others:,} in other roles", f"{people.held:,} held"]
    if people.rejected:
        parts.append(f"{people.rejected:,} rejected")
    return f"{counted(people.people, 'person', 'people')}: {', '.join(parts)}, {counted(gaps, 'gap')}"


def state(summary: Summary) -> str:
    if summary.interrupted:
        return "interrupted"
    return "done" if summary.run.state is State.WAITING_APPROVAL else summary.run.state.lower().replace("_", " ")


def gap(found: Gap) -> str:
    return f"Gap ({found.kind}) at {found.url}: {words(found.reason)}.\n  {words(found.remedy)}"


def gap_record(found: Gap) -> dict[str, str]:
    return json_of(found) | {"remedy": words(found.remedy)}


def fell_back(why: Message) -> Message:
    return message("phrase.fell_back", why=why)


def holds(person: Person) -> str:
    return "; ".join(words(hold.reason) for hold in person.held)


def spend(spent: Spend, config: Config) -> str:
    usage = spent.usage
    parts = [counted(spent.calls, "call"), f"{usage.input_tokens:,} tokens in", f"{usage.output_tokens:,} out"]
    if spent.unsettled_tokens:
        parts.append(f"{spent.unsettled_tokens:,} reserved for calls whose cost is unknown")
    if money := config.money(usage):
        parts.append(f"cost {money}")
    return ", ".join(parts)


def flag(raised: Flag) -> str:
    return f"Flag at {raised.url}: {words(raised.reason)}."


def unfinished(run: Run) -> str:
    if run.error:
        return f"Run {run.id} of {run.source} failed with {run.error}. Add -s LOG_LEVEL=INFO to see where."
    why = f"is paused: {words(run.pause.reason)}." if run.pause else "is not finished."
    return f"Run {run.id} of {run.source} {why} Its results are kept; run the same command again to go on."


def missing(summary: Summary) -> str:
    people = counted(summary.missing, "person", "people")
    return f"{people} from earlier runs went unseen, and will stay in exports until a run with no gaps lacks them."


def unread_profiles(summary: Summary) -> str:
    mentors = counted(summary.unread_profiles, "mentor")
    return f"The profiles of {mentors} could not be read; `faculty report {summary.run.id}` says why."


def decision(made: Decision) -> str:
    model = "" if made.model_count is None else f", model {made.model_count}"
    details = "".join(
        f" [{word}: {', '.join(values[:_MOST_NAMED])}{', …' * (len(values) > _MOST_NAMED)}]"
        for word, values in (("dropped", made.dropped), ("discarded", made.discarded))
        if values
    )
    return f"chunk {made.chunk}: witness {made.witness_count}{model} → {made.action}: {words(made.reason)}{details}"


def changes(found: Changes, new: str = "new", gone: str = "gone") -> list[str]:
    return [
        *(f"{gone}: {name}" for name in found.gone),
        *(f"{new}: {name}" for name in found.new),
        *(f"changed: {c.name}: {c.field}: {c.before!r} → {c.after!r}" for c in found.changed),
    ]


def when(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}"
