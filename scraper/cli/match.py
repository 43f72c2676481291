"""`faculty match`."""

from pathlib import Path
from typing import Any

import click

from extraction.messages import message
from extraction.people.person import Person
from faculty_scraper.database import filters_of
from faculty_scraper.matches import find
from scraper import demo
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.output import phrases, terminal
from scraper.output.chinese_sheets import style_for
from scraper.output.terminal import say
from storage.db.store import Store
from storage.people.columns import record_of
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
@click.option("--out", type=options.FILE, help="Also write them to a .csv, .xlsx or .jsonl file.")
@options.as_json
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
    as_json: bool,
    chinese: bool,
    force: bool,
    **chosen: Any,
) -> None:
    """Find the mentors who fit what you want to study.

    TEXT is a topic or a paragraph, in Chinese or English. The best matches come first, with the lines that match. If a
    page has no value for one of your filters, that person comes lower.
    """
    if out:
        format_of(out)
    filters = filters_of(chosen)
    found = find(store, config, " ".join(text), cv, send_cv, filters)
    best = found.people[:top]
    because = {person.id: [quote.text for quote in found.because(person)] for person in best}
    if out:
        force = force or demo.is_left_over(out, store)
        sheet = Sheet(best, style_for(chinese, terminal.language()), filters.everyone, because)
        exports.export(store, out, sheet, force)
    if as_json:
        records = [record_of(p, words) | {"because": because[p.id], "unknown": found.unknown(p)} for p in best]
        terminal.say_json({"people": records})
        return
    for place, person in enumerate(best, 1):
        _say_match(place, person, found)
    say(message("match.shown", shown=len(best), n=len(found.people)) if best else message("match.nobody"), "bold")
    if found.selection.held:
        say(message("written.held", n=found.selection.held), "yellow")
    if out:
        say(message("written.people", who=message("count.mentors", n=len(best)), file=out))


def _say_match(place: int, person: Person, found: Found) -> None:
    say(f"{place}. {phrases.headline(person)}", "bold")
    where = (person.university, person.school, person.department, person.email, person.profile_url)
    say(f"   {'  '.join(filter(None, where))}", "dim")
    for quote in found.because(person):
        terminal.say_marked([("   “", False), *quote.around_marks(_QUOTE_CHARACTERS).pieces(), ("”", False)])
    if unknown := found.unknown(person):
        say(message("match.unknown", filters=tuple(map(phrases.filter_name, unknown))), "yellow")
