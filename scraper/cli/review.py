"""`faculty review` and its subcommands."""

from collections.abc import Sequence

import click

from extraction.messages import Message, keyword, message, term
from extraction.people.person import Person
from extraction.records import Field, HoldKind
from scraper.catalogue import words
from scraper.cli import options, review_groups, review_import
from scraper.cli.releases import after_subcommand
from scraper.config import Config
from scraper.output import hints, json_mode, phrases, problems
from scraper.output.terminal import say, worded
from storage.database import open_store
from storage.db.store import Store
from storage.errors import UserError, WrongUsage
from storage.people.columns import FIELD_OF_COLUMN, record_of
from storage.people.people import everyone, lookalikes
from storage.reports.summaries import gaps_so_far
from storage.review.groups import Groups
from storage.review.reviews import ReviewSession, review_session, version_of
from storage.runs.runs import newest_runs

_FIELDS = FIELD_OF_COLUMN | {field.value: field for field in Field}
_who = click.argument("who", nargs=-1)
_every = click.option("--all", "every", is_flag=True, help="Everyone who is held.")
_KINDS = [kind.replace("_", "-") for kind in HoldKind]


class _Kind(click.Choice[str]):
    """A kind of hold, written with hyphens or, as in JSON, with underscores."""

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert(value.replace("_", "-"), param, ctx).replace("-", "_")


_kind = click.option(
    "--kind", type=_Kind(_KINDS), metavar="KIND", help=f"Everyone held only for this reason: {', '.join(_KINDS)}."
)


@click.group(invoke_without_command=True)
@click.option("-i", "--interactive", is_flag=True, help="Decide about the held people one by one.")
@options.configured
def review(config: Config, interactive: bool) -> None:
    """Show what needs a check, and decide about people.

    It lists the gaps, the flags and the people who are held. WHO is a name. If two people have the same name, use the
    id.
    """
    if click.get_current_context().invoked_subcommand:
        return
    with open_store(config.db) as store:
        session = ReviewSession(store, config.user)
        runs = newest_runs(store)
        gaps = [gap for run in runs for gap in gaps_so_far(store, run)]
        for line in (*problems.gap_lines(gaps), *(line for run in runs for line in problems.flag_lines(run))):
            say(line, "yellow")
        json_mode.add(
            held=[record_of(person, words) for person in session.held()],
            gaps=list(map(phrases.gap_record, gaps)),
            flags=[{"url": flag.url, "reason": words(flag.reason)} for run in runs for flag in run.flags],
        )
        groups = Groups(store)
        for person in session.held():
            _say_held(person, session)
            for hint in hints.for_holds(person, groups):
                say(hint, "dim")
            if interactive and not _ask_about(store, config.user, person):
                return
    if not interactive:
        say(message("review.tally", held=len(session.held()), gaps=message("count.gaps", n=len(gaps))), "bold")
        if session.held():
            say(message("review.how"))


for command in (*review_groups.COMMANDS, review_import.import_):
    review.add_command(command)
review.result_callback()(after_subcommand)


def _say_held(person: Person, session: ReviewSession) -> None:
    say(f"{person.name} ({person.id})  {person.title or ''}  {person.email or ''}".rstrip(), "bold")
    say(f"  {person.profile_url or person.source}", "dim")
    for hold in person.held:
        shown = person.evidence.get(hold.field)
        say(message("review.hold", kind=term(hold.kind), why=hold.reason), "yellow")
        for side in hold.sides:
            say(f"    “{side.quote}”  {side.url}")
        if not hold.sides and (quote := hold.quote or (shown and shown.quote)):
            say(f"    “{quote}”")
    for other in lookalikes(person, session.people.values()):
        say(message("review.may_be", id=person.id, other=other.id, url=other.profile_url or other.source))


def _ask_about(store: Store, by: str, person: Person) -> bool:
    """Ask for a decision on one person, and return whether to go on."""
    choices = click.Choice(["a", "e", "r", "s", "q"])
    while (answer := click.prompt(worded(message("review.ask")), type=choices, show_choices=False)) in "aer":
        try:
            changes = _changes([click.prompt(worded(message("review.ask_correction")))]) if answer == "e" else {}
            with review_session(store, by) as session:
                if version_of(session.with_id(person.id) or person) != version_of(person):
                    say(message("review.changed"), "red")
                elif changes:
                    session.edit(person, changes, person.held)
                else:
                    (session.accept if answer == "a" else session.reject)(person)
            break
        except UserError as error:
            say(error.message, "red")
    return bool(answer != "q")


@review.command()
@_who
@_every
@_kind
@options.stored
def accept(config: Config, store: Store, who: tuple[str, ...], every: bool, kind: str | None) -> None:
    """Accept people, so that they are exported.

    If someone asks not to be contacted, you must give their name to accept them.
    """
    with review_session(store, config.user) as session:
        chosen = _chosen(session, who, every, kind)
        asking = [person for person in chosen if person.wants_no_contact and not who]
        people = [person for person in chosen if who or not person.wants_no_contact]
        for person in people:
            session.accept(person)
    say(message("review.accepted", people=message("count.people", n=len(people))))
    for person in asking:
        _say_not_exported(person, message("review.wants_no_contact"))
    unrejected = {person.id for person in people if person.rejected}
    for person in everyone(store) if unrejected else ():
        if person.id in unrejected and person.wants_no_contact:
            _say_not_exported(person, message("review.wants_no_contact"))


def _say_not_exported(person: Person, why: Message) -> None:
    say(message("review.still_out", name=person.name, why=why, id=person.id), "yellow")


@review.command()
@_who
@_every
@_kind
@options.stored
def reject(config: Config, store: Store, who: tuple[str, ...], every: bool, kind: str | None) -> None:
    """Keep people out of every export."""
    with review_session(store, config.user) as session:
        people = _chosen(session, who, every, kind)
        for person in people:
            session.reject(person)
    say(message("review.rejected", people=message("count.people", n=len(people))))


def _chosen(session: ReviewSession, who: Sequence[str], every: bool, kind: str | None) -> list[Person]:
    if bool(who) == bool(every or kind):
        raise WrongUsage(message("review.whom"))
    held = [person for person in session.held() if not kind or all(hold.kind == kind for hold in person.held)]
    return [session.find(name) for name in who] or held


@review.command()
@click.argument("terms", nargs=-1, required=True, metavar="WHO... FIELD=VALUE...")
@options.stored
def edit(config: Config, store: Store, terms: tuple[str, ...]) -> None:
    """Correct people's details.

    This also ends their holds. People who were rejected, or who ask not to be contacted, stay out of exports.

    The fields are name, role, title, email, research, papers, supervises, profile_url, university, school, department,
    recruiting, homepage and grants. An empty value clears the field.
    """
    with review_session(store, config.user) as session:
        people = [session.find(word) for word in terms if "=" not in word]
        changes = _changes([word for word in terms if "=" in word])
        if not people or not changes:
            raise WrongUsage(message("review.edit_usage"))
        for person in people:
            session.edit(person, changes, [hold for hold in person.held if hold.kind is not HoldKind.NO_CONTACT])
    say(message("review.corrected", people=message("count.people", n=len(people))))
    for person in people:
        if person.rejected or person.wants_no_contact:
            _say_not_exported(person, message("review.is_rejected" if person.rejected else "review.wants_no_contact"))


@review.command()
@click.argument("name")
@click.argument("pairs", nargs=-1, metavar="[FIELD=VALUE]...")
@click.option("--source", help="The start URL of their list, if you crawled more than one.")
@options.stored
def add(config: Config, store: Store, name: str, pairs: tuple[str, ...], source: str | None) -> None:
    """Add a person that the crawl missed."""
    with review_session(store, config.user) as session:
        person = session.add({Field.NAME: name} | _changes(pairs), source)
    json_mode.add(name=person.name, id=person.id)
    say(message("review.added", name=person.name, id=person.id))


@review.command()
@click.argument("who")
@click.argument("fields", nargs=-1, type=click.Choice([field.value for field in Field]), metavar="[FIELD]...")
@options.stored
def undo(config: Config, store: Store, who: str, fields: tuple[str, ...]) -> None:
    """Undo your corrections for one person.

    Give field names to undo only those fields.
    """
    with review_session(store, config.user) as session:
        person = session.find(who)
        undone = session.undo(person, list(map(Field, fields)))
    for field in undone:
        say(message("review.undone", name=person.name, field=keyword(field), value=person.page_values[field]))
    if not undone:
        say(message("review.nothing_to_undo", name=person.name))


@review.command()
@click.argument("who")
@click.argument("other", metavar="WHO")
@options.stored
def same(config: Config, store: Store, who: str, other: str) -> None:
    """Join two rows that are the same person.

    The person keeps the reviews of both rows.
    """
    with review_session(store, config.user) as session:
        first = session.find(who)
        second = session.find(other, besides=first)
        if first.id == second.id and who == other:
            raise WrongUsage(message("review.same_twice", who=who))
        session.join(first, second)
    joined = ReviewSession(store, config.user).find(first.id)
    say(message("review.joined", name=joined.name, id=joined.id))
    if joined.rejected:
        say(message("review.joined_rejected", id=joined.id), "yellow")


@review.command()
@click.argument("who")
@click.argument("marks", nargs=-1, metavar="[URL_OR_EMAIL]...")
@options.stored
def split(config: Config, store: Store, who: str, marks: tuple[str, ...]) -> None:
    """Split one row that is really two people.

    Give the second person's profile link. If they have no link, give their email or the URL of their list. If you give
    nothing, the command shows the choices. The first person keeps the id and the reviews.
    """
    with review_session(store, config.user) as session:
        person = session.find(who)
        other = session.split(person, marks)
    say(message("review.split", name=person.name, id=person.id, other=other))


def _changes(pairs: Sequence[str]) -> dict[Field, str]:
    parts = [pair.partition("=") for pair in pairs]
    for name, equals, _ in parts:
        if not equals or name not in _FIELDS:
            raise WrongUsage(message("review.no_field", name=name, fields=", ".join(Field)))
    return {_FIELDS[name]: value for name, _, value in parts}
