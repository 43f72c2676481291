"""Fetching and reading the emails that a run's pages draw as pictures."""

import asyncio

from w3lib.url import parse_data_uri

from extraction.discovery.tasks import Task
from extraction.document.urls import without_fragment
from extraction.fields.email_pictures import site_domains, with_text_read
from extraction.fields.emails import emails_in
from extraction.gaps import Gap, GapKind
from extraction.people.person import digest
from extraction.profiles.sub_pages import outline_or_none
from extraction.records import MAY_BE_MENTORS, EmailPicture, Empty, Page
from scraper.crawl import ocr
from scraper.crawl.context import RunContext
from storage.people.rulings import rulings_over
from storage.runs.pages import Fetch, save_fetch, saved_fetch
from storage.runs.tasks import observations_by_task, observations_of, replace_observations, tasks_with_pictures

# Kept among the picture's headers, so that a replay needs no OCR. A site's own headers can't set them.
_TEXT_HEADER, _FAULT_HEADER = "x-faculty-text", "x-faculty-fault"


async def read_pictures(context: RunContext) -> None:
    """Read the email picture of each possible mentor who has no email as text, or record why that failed."""
    store, run = context.store, context.run.id
    tasks = tasks_with_pictures(store, run)
    reachable = (
        {(seen.name, seen.profile_url) for seen in observations_of(store, run) if seen.emails} if tasks else set()
    )
    rulings = rulings_over(store, context.run)
    for task in tasks:
        observations = observations_by_task(store, run, task)
        domains = _domains(context, task)
        for n, seen in enumerate(observations):
            key = (seen.name, seen.profile_url)
            role = ruling.role if (ruling := rulings.deciding(seen)) else seen.role
            if seen.email_picture and role in MAY_BE_MENTORS and not (seen.emails or key in reachable):
                saved_as, text = await _text_of(context, seen.email_picture, seen.url)
                observations[n] = with_text_read(seen, text, domains, saved_as)
        replace_observations(store, run, task, observations)


def _domains(context: RunContext, task: Task) -> set[str]:
    page = saved_fetch(context.store, context.run.id, without_fragment(task.url))
    outline = outline_or_none(page) if isinstance(page, Page) else None
    written = [found.email for found in emails_in(outline.lines)] if outline else []
    return site_domains([context.run.source, task.url], written)


async def _text_of(context: RunContext, picture: EmailPicture, page_url: str) -> tuple[str, str | Empty]:
    """Return the URL under which the picture is saved, and its text or why there is none."""
    is_inline = picture.url.startswith("data:")
    url = f"{without_fragment(page_url)}#picture-{digest(picture.url)}" if is_inline else picture.url
    file = saved_fetch(context.store, context.run.id, url)
    if not (isinstance(file, Page) and _TEXT_HEADER in file.headers):
        if not ocr.is_installed() or (not context.fetcher and not is_inline and file is None):
            return url, Empty.IN_PICTURE
        file = _inline(url, picture.url) if is_inline else await context.page(url, picture=True)
        if isinstance(file, Gap):
            return url, Empty.PICTURE_TOO_BIG if file.kind is GapKind.LIMIT else Empty.PICTURE_NOT_FETCHED
        file = await _read(file)
        save_fetch(context.store, context.run.id, Fetch(url, False, file))
    fault = file.headers.get(_FAULT_HEADER)
    return url, next((each for each in Empty if each == fault), file.headers[_TEXT_HEADER])


def _inline(url: str, data_url: str) -> Page:
    try:
        return Page(url=url, body=parse_data_uri(data_url).data)
    except ValueError:
        return Page(url=url, body=b"")


async def _read(file: Page) -> Page:
    """Return the picture with its text in its headers. Drop the bytes of a picture that can't be read."""
    text = await asyncio.to_thread(ocr.text_in, file.body)
    if isinstance(text, Empty):
        return Page(url=file.url, body=b"", headers={_TEXT_HEADER: "", _FAULT_HEADER: text.value})
    return file.model_copy(update={"headers": file.headers | {_TEXT_HEADER: text}})
