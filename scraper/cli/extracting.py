"""`faculty extract`."""

import asyncio
from pathlib import Path

import click

from extraction.model.client.memory import MemoryLedger
from extraction.model.client.reader import ModelReader
from extraction.records import Action, Page
from extraction.saved_page import Extracted
from extraction.saved_page import extract as extract_page
from scraper import phrases, terminal
from scraper.catalogue import json_of, words
from scraper.cli import options
from scraper.config import Config
from scraper.inputs.saved import saved_pages
from scraper.inputs.sources import start_url
from storage.selection import roll_call
from storage.sheets import record_of


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--url", help="The page's address, which its links are relative to.")
@click.option("--profile", metavar="NAME", help="Read the page as this person's profile.")
@options.as_json
@options.configured
def extract(config: Config, file: Path, url: str | None, profile: str | None, as_json: bool) -> int:
    """Read one saved page. Fetches and stores nothing."""
    page = saved_pages(file)[0]
    if url:
        page = page.model_copy(update={"url": start_url(url)})
    found = asyncio.run(_read(config, page, profile))
    fell_back = [decision.reason for decision in found.decisions if decision.action is Action.FALL_BACK]
    if as_json:
        terminal.say_json(
            {
                "people": [record_of(person, words) for person in found.people],
                "gaps": [phrases.gap_record(gap) for gap in found.gaps],
                "next_pages": found.next_pages,
                "decisions": [json_of(decision, exclude={"text"}) for decision in found.decisions],
            }
        )
    else:
        terminal.say(phrases.reader(config))
        _show(found)
    if fell_back:
        terminal.warn(f"Flag: {words(phrases.fell_back(fell_back[0]))}")
    return terminal.INCOMPLETE if found.gaps else terminal.COMPLETE


async def _read(config: Config, page: Page, profile: str | None) -> Extracted:
    model = ModelReader(config.model, MemoryLedger(config.budget)) if config.model else None
    try:
        return await extract_page(page, model, profile)
    finally:
        if model:
            await model.close()


def _show(found: Extracted) -> None:
    rows = [
        (p.name, p.role, p.title, p.email, "；".join(p.research), p.profile_url, phrases.holds(p)) for p in found.people
    ]
    if rows:
        terminal.say_table(("name", "role", "title", "email", "research", "profile", "held"), rows)
    for url in found.next_pages:
        terminal.say(f"Next page: {url}")
    for gap in found.gaps:
        terminal.say(phrases.gap(gap), "yellow")
    terminal.say(phrases.roll_call(roll_call(found.people), len(found.gaps)), "bold")
