"""`faculty explain`."""

import click

from extraction.people.person import Person
from extraction.records import Field, ReaderName
from scraper import phrases, terminal
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.terminal import say
from storage.explanations import Explanation, Mention, explanations, mentions
from storage.runs import State
from storage.store import Store


@click.command()
@click.argument("name", nargs=-1, required=True)
@options.stored
def explain(config: Config, store: Store, name: tuple[str, ...]) -> int:
    """Say where someone was seen, and why they are in the export or not.

    NAME may also be a person's id. The exit status is 1 if no saved page has the name.
    """
    who = " ".join(name)
    if found := explanations(store, who):
        for explanation in found:
            _say_person(explanation)
        return terminal.COMPLETE
    if seen := mentions(store, who):
        say(f"{who} is not in the export: the name is on a saved page, but gave no person.", "bold")
        for mention in seen:
            _say_mention(mention)
        say(f'If they are a mentor: faculty review add "{who}" --source {seen[0].run.source}')
        return terminal.COMPLETE
    say(f"{who} is on no page of the newest runs. Check the spelling, and the gaps in `faculty report`.")
    return terminal.FAILED


def _say_person(explanation: Explanation) -> None:
    person = explanation.person
    say(f"{person.name} ({person.id}): {_standing(person)}", "bold")
    say(f"First seen {phrases.when(person.first_seen)}, last seen {phrases.when(person.last_seen)}.")
    for seen in explanation.observations:
        said = ", ".join(filter(None, (seen.title, *seen.emails)))
        say(f"  On the {seen.kind} {seen.url}{said and f': {said}'}")
    for field in Field:
        _say_field(person, field)
    for hold in person.held:
        say(f"  Held ({hold.kind}): {words(hold.reason)}{hold.quote and f' “{hold.quote}”'}", "yellow")
    for review in explanation.reviews:
        changed = ", ".join((*review.changes, *review.own_columns))
        say(f"  Review by {review.by} at {phrases.when(review.time)}: {review.verdict} {changed}")
    say()


def _standing(person: Person) -> str:
    if person.rejected:
        return "not in the export: rejected in review (`faculty review accept` undoes that)"
    if person.gone:
        return "not in the export: gone, as a later run with no gaps lacks them"
    if not person.is_mentor:
        return f"not in the export: the role is {person.role}, and only faculty and adjuncts who supervise are mentors"
    if person.held:
        return "not in the export: held for `faculty review`"
    return f"in the export, as {person.role}"


def _say_field(person: Person, field: Field) -> None:
    if value := person.value(field):
        say(f"  {field}: {value.replace(chr(10), ' | ')}")
    elif field in person.empty:
        say(f"  {field}: empty, because {phrases.WHY_EMPTY[person.empty[field]]}")
    if shown := person.evidence.get(field):
        by_review = shown.reader is ReaderName.REVIEW
        say(
            f"      corrected by {shown.quote}"
            if by_review
            else f"      “{shown.quote}” ({shown.reader}, {shown.url})",
            "dim",
        )


def _say_mention(mention: Mention) -> None:
    say(f"  {mention.url}: “{mention.quote}”")
    if mention.run.state is State.REJECTED:
        say(f"    Run {mention.run.id} was rejected, so nobody is taken from it.")
    elif not mention.is_list:
        say("    This page is someone's profile, and people are only taken from lists.")
    elif not mention.decisions:
        say("    The line is in no chunk: it was taken for a menu, or its page repeats another or is still to be read.")
    else:
        say("    No reader kept it as a person:")
        for decision in mention.decisions:
            say(f"    {phrases.decision(decision)}", "dim")
