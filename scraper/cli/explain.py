"""`faculty explain`."""

from dataclasses import asdict
from enum import Enum

import click

from extraction.messages import Message, keyword, message, term
from extraction.people.person import Person
from extraction.people.rulings import LEAVING_OUT, Ruling
from extraction.records import Field, ReaderName
from faculty_scraper import Explained
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.output import hints, json_mode, phrases, problems, terminal
from scraper.output.explanations import Explanation, PageWithName, explanations, pages_with_name
from scraper.output.terminal import say
from storage.db.store import Store
from storage.people.rulings import rulings_about
from storage.reports.summaries import gaps_so_far
from storage.runs.runs import State, newest_runs


@click.command()
@click.argument("name", nargs=-1, required=True)
@options.stored
def explain(config: Config, store: Store, name: tuple[str, ...]) -> int:
    """Show why a person is in the export, or why not.

    It also shows the pages that have the name. NAME can be a person's id. The exit status is 1 if no saved page has the
    name.
    """
    who = " ".join(name)
    found = explanations(store, who)
    json_mode.add(people=[asdict(Explained._of(each.person)) for each in found], rulings=[], pages=[])
    if found:
        for explanation in found:
            _say_person(explanation, rulings_about(store, explanation.person.listed_name))
        return terminal.COMPLETE
    if rulings := [ruling for ruling in rulings_about(store, who) if ruling.kind in LEAVING_OUT]:
        json_mode.add(rulings=[words(ruling.description) for ruling in rulings])
        say(message("ruling.left_out", who=who), "bold")
        _say_rulings(rulings)
        return terminal.COMPLETE
    if seen := pages_with_name(store, who):
        json_mode.add(pages=[{"url": p.url, "quote": p.quote, "reasons": list(map(words, p.reasons))} for p in seen])
        say(message("explain.no_person", who=who), "bold")
        for page in seen:
            _say_page(page)
        say(message("explain.add", who=hints.quoted(who), source=hints.quoted(seen[0].run.source)))
        return terminal.COMPLETE
    say(message("explain.nowhere", who=who))
    for line in problems.gap_lines(gap for run in newest_runs(store) for gap in gaps_so_far(store, run)):
        say(line, "yellow")
    return terminal.FAILED


def _say_rulings(rulings: list[Ruling]) -> None:
    for each in rulings:
        say(message("ruling.explained", id=each.id, by=each.by, time=phrases.when(each.time), ruling=each.description))


def _say_person(explanation: Explanation, rulings: list[Ruling]) -> None:
    person = explanation.person
    say(message("explain.person", name=person.name, id=person.id, status=_export_status(person)), "bold")
    say(message("explain.dates", first=phrases.when(person.first_seen), last=phrases.when(person.last_seen)))
    for seen in explanation.observations:
        said = ", ".join(filter(None, (seen.title, *seen.emails)))
        say(message("explain.seen", kind=keyword(seen.kind), url=seen.url, said=said and f": {said}"))
        if seen.headings:
            say(message("ruling.under", headings=" > ".join(seen.headings)), "dim")
    for field in Field:
        _say_field(person, field)
    for hold in person.shown_holds:
        say(
            message("explain.held", kind=term(hold.kind), why=hold.reason, quote=hold.quote and f" “{hold.quote}”"),
            "yellow",
        )
    for doubt in dict.fromkeys(person.doubts.values()):
        say(message("explain.doubt", why=doubt), "yellow")
    for review in explanation.reviews:
        time, changed = phrases.when(review.time), phrases.changed_by(review)
        say(message("explain.review", by=review.by, time=time, verdict=keyword(review.kind), changed=changed))
    _say_rulings([ruling for ruling in rulings if ruling.source == person.source])
    say()


def _export_status(person: Person) -> Message:
    if person.rejected:
        return message("explain.rejected")
    if person.gone:
        return message("explain.gone")
    if not person.is_mentor:
        return message("explain.other_role", role=keyword(person.role))
    if person.held:
        return message("explain.on_hold")
    return message("explain.exported", role=keyword(person.role))


def _one_line(person: Person, field: Field) -> str:
    if field is Field.ON_LEAVE:
        return terminal.worded(message("explain.on_leave", period=person.stated(field)))
    member = getattr(person, field)
    text = terminal.worded(keyword(member)) if isinstance(member, Enum) else person.value(field).replace("\n", " | ")
    return f"{text} ({person.recruiting_year})" if field is Field.RECRUITING and person.recruiting_year else text


def _say_field(person: Person, field: Field) -> None:
    if person.value(field):
        say(message("explain.value", field=keyword(field), value=_one_line(person, field)))
    elif field in person.empty:
        say(message("explain.empty", field=keyword(field), why=phrases.clause(person.empty[field])))
    shown = person.evidence.get(field)
    if shown and shown.reader is ReaderName.REVIEW:
        say(message("explain.corrected", by=shown.quote), "dim")
        if field in person.page_values and not person.is_added:  # a role from a ruling has none
            say(message("explain.page_value", value=person.page_values[field]), "dim")
    elif shown:
        say(message("explain.quote", quote=shown.quote, reader=keyword(shown.reader), url=shown.url), "dim")
    if field in person.kept:
        say(message("explain.kept", time=phrases.when(person.kept[field])), "yellow")


def _say_page(page: PageWithName) -> None:
    say(f"  {page.url}: “{page.quote}”")
    if page.run.state is State.REJECTED:
        say(message("explain.run_rejected", run=page.run.id))
    elif not page.is_list:
        say(message("explain.on_profile"))
    elif page.reasons:
        say(message("explain.left_out", reasons=tuple(page.reasons)))
    elif not page.decisions:
        say(message("explain.no_chunk"))
    else:
        say(message("explain.not_kept"))
        for decision in page.decisions:
            say(f"    {phrases.decision(decision)}", "dim")
