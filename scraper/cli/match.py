"""`faculty match`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from extraction.messages import message
from extraction.people.person import Person
from faculty_scraper.database import filters_of
from faculty_scraper.matches import find
from faculty_scraper.searches import SearchResult
from scraper import demo
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode, phrases, search_notes, terminal
from scraper.output.chinese_sheets import style_for
from scraper.output.terminal import say
from storage.db.store import Store
from storage.errors import WrongUsage
from storage.people.people import everyone
from storage.people.search import Found
from storage.sheets import exports
from storage.sheets.formats import Sheet, format_of

_QUOTE_CHARACTERS = 200


@click.command()
@click.argument("text", nargs=-1)
@click.option("--cv", type=options.FILE, help="Match a CV: a text, PDF or DOCX file.")
@click.option("--send-cv", is_flag=True, help="Send the start of the CV to your model, if you have one.")
@click.option(
    "--top", type=click.IntRange(1), default=15, show_default=True, metavar="N", help="How many mentors to show."
)
@click.option("--out", type=options.FILE, help="Also write them to a .csv, .xlsx, .json or .jsonl file.")
@options.filtered
@options.chinese
@options.force
@options.stored
def match(
    config: Config,
    store: Store,
    text: tuple[str, ...],
    cv: Path | None,
    send_cv: bool,
    top: int,
    out: Path | None,
    chinese: bool,
    force: bool,
    **chosen: Any,
) -> None:
    """Find the mentors who fit what you want to study.

    TEXT is a topic or a paragraph, in Chinese or English. The best matches come first, with the lines that match. If a
    page has no value for one of your filters, that person comes last.
    """
    if not ("".join(text).strip() or cv):
        raise WrongUsage(message("match.nothing"))
    if out:
        format_of(out)
    filters = filters_of(chosen)
    found = find(store, everyone(store), config, " ".join(text), cv, send_cv, filters)
    best = found.people[:top]
    if out:
        force, style = force or demo.is_left_over(out, store), style_for(chinese, terminal.language())
        because = search_notes.reasons(found, best, style.words) or {person.id: [] for person in best}
        exports.export(store, out, Sheet(best, style, filters.everyone, because), force)
    if json_mode.is_on():
        json_mode.add(**asdict(SearchResult._of(found, top)))
        return
    _say_found(found, best)
    if out:
        say(message("written.people", who=message("count.mentors", n=len(best)), file=out))


def _say_found(found: Found, best: list[Person]) -> None:
    for said in search_notes.understood(found):
        say(said, "dim")
    for place, person in enumerate(best, 1):
        if place == len(found.people) - found.counts.unknown + 1:
            say(message("match.apart"), "yellow")
        _say_match(place, person, found)
    for said in search_notes.warnings(found):
        say(said, "yellow")
    if best:
        say(message("match.shown", shown=len(best), n=len(found.people), counts=search_notes.counted(found)), "bold")
    else:
        say(message("match.nobody"), "bold")
    if found.counts.left_out:
        say(message("match.left_out", n=found.counts.left_out), "yellow")
    if found.selection.held:
        say(message("written.held", n=found.selection.held), "yellow")


def _say_match(place: int, person: Person, found: Found) -> None:
    marks = (f"[{terminal.worded(mark)}]" for mark in search_notes.marks(found, person))
    say("  ".join((f"{place}. {phrases.headline(person)}", *marks)), "bold")
    where = (person.university, person.school, person.department, person.email, person.profile_url)
    say(f"   {'  '.join(filter(None, where))}", "dim")
    for quote in found.because(person):
        terminal.say_marked([("   “", False), *quote.around_marks(_QUOTE_CHARACTERS).pieces(), ("”", False)])
