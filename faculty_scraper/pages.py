"""Reading one page. Nothing is fetched or stored."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from extraction.messages import message
from extraction.records import Page
from faculty_scraper.blocking import run_blocking
from faculty_scraper.records import Flag, Gap, Person, Rejected
from faculty_scraper.settings import config_of
from scraper.catalogue import words
from scraper.config import Config
from storage.errors import UserError, WrongUsage

if TYPE_CHECKING:
    from extraction.saved_page import Extracted

Html = str | bytes | os.PathLike[str]


@dataclass(frozen=True)
class ListPage:
    """What one page of a list shows. `people` has every role, and those who are held."""

    people: list[Person]
    gaps: list[Gap]
    flags: list[Flag]
    next_pages: list[str]
    rejected: list[Rejected]

    @classmethod
    def _of(cls, found: "Extracted") -> Self:
        return cls(
            people=[Person._of(person) for person in found.people],
            gaps=[Gap._of(gap) for gap in found.gaps],
            flags=[Flag(flag.url, words(flag.reason)) for flag in found.flags],
            next_pages=list(found.next_pages),
            rejected=[Rejected(each.text, words(each.reason)) for each in found.rejected],
        )


def extract_list(html: Html, url: str | None = None, *, settings: Mapping[str, Any] | None = None) -> ListPage:
    """Return the people on one page of a faculty list.

    `html` is the page's text, its bytes, or the Path of a file saved from a browser. Links are relative to `url`.
    """
    return ListPage._of(read_page(html, url, None, settings))


def extract_profile(
    html: Html, url: str | None = None, *, name: str, settings: Mapping[str, Any] | None = None
) -> Person:
    """Return what a profile page says about the person called `name`. Someone else's page gives empty fields."""
    if not name.strip():
        raise WrongUsage(message("library.no_name"))
    found = read_page(html, url, name, settings)
    if found.pause:  # a Person has no place for a gap
        raise UserError(message("model.stopped", why=found.pause.in_full))
    return Person._of(found.people[0])


def read_page(html: Html, url: str | None, profile_of: str | None, settings: Mapping[str, Any] | None) -> "Extracted":
    return run_blocking(_extract(_page(html, url), profile_of, config_of(settings)))


def _page(html: Html, url: str | None) -> Page:
    from scraper.inputs.saved import saved_pages
    from scraper.inputs.sources import start_url

    if isinstance(html, os.PathLike):
        page = saved_pages(Path(html))[0]
        return page.model_copy(update={"url": start_url(url)}) if url else page
    if not url:
        raise WrongUsage(message("library.no_url"))
    if isinstance(html, str):  # its <meta> tag may still name the encoding that it came in
        headers = {"content-type": "text/html; charset=utf-8"}
        return Page(url=start_url(url), body=html.encode(errors="replace"), headers=headers)
    return Page(url=start_url(url), body=html)


async def _extract(page: Page, profile_of: str | None, config: Config) -> "Extracted":
    # Imported here, so that a program which only opens a database doesn't wait for the rules to load.
    from extraction.llm.memory import MemoryLedger
    from extraction.llm.reader import ModelReader
    from extraction.saved_page import extract

    model = ModelReader(config.model, MemoryLedger(config.budget)) if config.model else None
    try:
        return await extract(page, model, profile_of)
    finally:
        if model:
            await model.close()
