"""Reading profiles: by rule first, and with a model where the rules are not yet trusted."""

import asyncio
import time
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Collection, Sequence
from functools import partial
from itertools import groupby
from urllib.parse import urlsplit

from extraction.llm.prompt import Question
from extraction.llm.reader import ModelReader
from extraction.messages import Message, message
from extraction.profiles.excerpt import excerpt_of
from extraction.profiles.knowledge import NOTHING_KNOWN, SAMPLE, Colleagues, SiteKnowledge, learn
from extraction.profiles.model_check import CHUNK, Weighed, weigh
from extraction.profiles.rules import RuleReading, read_by_rule
from extraction.profiles.screening import Profile, Screened, by_rule, screened
from extraction.profiles.sub_pages import outline_or_none
from extraction.profiles.trust import Template, Trust, Why, template_of
from extraction.records import Action, Decision, Page, Paused, ProfileReading, ReaderName

_BUSY_SECONDS = 0.2  # the longest that the rules read before other tasks get a turn
_WAITING_PER_CALL = 2  # profiles held in memory for each call that may be in flight


Read = tuple[Profile, ProfileReading]
_Job = Callable[[], Awaitable[Read]]


async def read_profile(
    pages: Sequence[Page], name: str, model: ModelReader | None, site: SiteKnowledge = NOTHING_KNOWN
) -> ProfileReading:
    """Return what the `pages`, a profile and then its sub-pages, say of the person."""
    ruled = read_by_rule(pages, name, pages[0].url, site)
    return (await _checked(ruled, model, Why.ALONE)).reading if model and ruled.parts else ruled.reading


def reading_order(name: str, url: str) -> tuple[str, str, str]:
    return urlsplit(url).netloc, url, name


async def read_profiles(
    arriving: AsyncIterable[Sequence[Profile]], model: ModelReader | None, colleagues: Collection[str]
) -> AsyncIterator[Read]:
    """Yield each profile once, as it is ready. They must arrive in `reading_order`, in batches of any size.

    A model is asked in two rounds at most, however many profiles there are.
    """
    by_rules = _screen(arriving, Colleagues(colleagues), for_model=model is not None)
    if model is None:
        async for profile, _, each in by_rules:
            yield profile, each.reading
        return
    rounds = _Rounds(model)
    for jobs in (rounds.first(by_rules), rounds.second()):
        async for read in _as_ready(jobs, _WAITING_PER_CALL * model.settings.concurrency):
            yield read


async def _screen(
    arriving: AsyncIterable[Sequence[Profile]], colleagues: Colleagues, for_model: bool
) -> AsyncIterator[tuple[Profile, SiteKnowledge, Screened]]:
    async for batch, site in _with_knowledge(arriving, colleagues):
        began = time.monotonic()
        for profile in batch:
            yield profile, site, screened(profile, site, for_model)
            if profile is batch[-1] or time.monotonic() - began > _BUSY_SECONDS:
                await asyncio.sleep(0)  # lets fetches, Ctrl-C and the progress display through
                began = time.monotonic()


class _Rounds:
    """Probes, spot checks and misfits go first. The rest wait to learn whether their template is trusted."""

    def __init__(self, model: ModelReader) -> None:
        self._model = model
        self._trust = Trust()
        self._waiting: list[tuple[Profile, SiteKnowledge, ProfileReading, Template]] = []

    async def first(
        self, by_rules: AsyncIterable[tuple[Profile, SiteKnowledge, Screened]]
    ) -> AsyncIterator[Read | _Job]:
        async for profile, site, (reading, template, is_misfit) in by_rules:
            if not template:
                yield profile, reading
            elif why := Why.MISFIT if is_misfit else self._trust.why_ask(template, profile.url):
                yield partial(self._ask, profile, site, why)
            else:
                self._waiting.append((profile, site, reading, template))

    async def second(self) -> AsyncIterator[Read | _Job]:
        for profile, site, reading, template in self._waiting:
            if self._trust.holds_for(template):
                yield profile, _decided(reading, Action.KEEP, message("decided.trusted"))
            else:
                yield partial(self._ask, profile, site, Why.DISTRUST)

    async def _ask(self, profile: Profile, site: SiteKnowledge, why: Why) -> Read:
        ruled = by_rule(profile, site)  # read again, so that thousands of parsed pages need not be kept
        reading, agrees = await _checked(ruled, self._model, why)
        if why in (Why.PROBE, Why.SPOT_CHECK):
            self._trust.record(template_of(ruled), agrees)
        return profile, reading


async def _with_knowledge(
    arriving: AsyncIterable[Sequence[Profile]], colleagues: Colleagues
) -> AsyncIterator[tuple[list[Profile], SiteKnowledge]]:
    """Yield the profiles in batches, each with what the first ones on its host teach."""
    held: list[Profile] = []
    last_host, site = "", None
    async for batch in arriving:
        for host, on_host in groupby(batch, lambda profile: urlsplit(profile.url).netloc):
            if host != last_host:
                if held:
                    yield held, _learned(held, colleagues)
                last_host, site, held = host, None, []
            held += on_host
            if site or len(_sample(held)) == SAMPLE:
                site = site or _learned(held, colleagues)
                yield held, site
                held = []
    if held:
        yield held, _learned(held, colleagues)


def _sample(profiles: Sequence[Profile]) -> list[Profile]:
    """Return the first profiles that are of different people, and on different pages."""
    sample: list[Profile] = []
    for profile in profiles:
        if len(sample) < SAMPLE and all(profile.name != each.name and profile.url != each.url for each in sample):
            sample.append(profile)
    return sample


def _learned(profiles: Sequence[Profile], colleagues: Colleagues) -> SiteKnowledge:
    pages = {page.url: page for profile in _sample(profiles) for page in profile.load()[:1]}
    return learn(list(filter(None, map(outline_or_none, pages.values()))), colleagues)


async def _checked(ruled: RuleReading, model: ModelReader, why: Why) -> Weighed:
    name = ruled.reading.observation.name
    shown = excerpt_of(ruled, name)
    try:
        reply = await model.ask(Question(shown, about=name))
    except Paused as paused:
        pending = _decided(ruled.reading, Action.PENDING, paused.pause.reason)
        return Weighed(pending.model_copy(update={"pause": paused.pause}), None)
    return weigh(ruled, reply, shown, why)


def _decided(reading: ProfileReading, action: Action, reason: Message) -> ProfileReading:
    kept = (reading.observation.name,)
    decision = Decision(
        chunk=CHUNK, action=action, reason=reason, reader=ReaderName.BUILT_IN, witness_count=1, kept=kept
    )
    return reading.model_copy(update={"decisions": (decision,)})


async def _as_ready(steps: AsyncIterable[Read | _Job], most: int) -> AsyncIterator[Read]:
    """Yield finished readings at once, and run the jobs, at most `most` at a time."""
    running: set[asyncio.Future[Read]] = set()
    try:
        async for step in steps:
            if callable(step):
                running.add(asyncio.ensure_future(step()))
            else:
                yield step
            if len(running) >= most:
                await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for job in [job for job in running if job.done()]:
                running.remove(job)
                yield job.result()
        for next_done in asyncio.as_completed(running):
            yield await next_done
    finally:
        for job in running:
            job.cancel()
