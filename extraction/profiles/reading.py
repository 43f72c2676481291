"""Reading profiles: by rule first, and with a model where the rules are not yet trusted."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice
from urllib.parse import urlsplit

from extraction.messages import Message, message
from extraction.model.client.reader import ModelReader
from extraction.model.question import Question
from extraction.profiles.excerpt import excerpt_of
from extraction.profiles.grounding import CHUNK, Weighed, weigh
from extraction.profiles.knowledge import NOTHING_KNOWN, SAMPLE, Colleagues, SiteKnowledge, learn
from extraction.profiles.rules import RuleReading, read_by_rule
from extraction.profiles.sub_pages import outline_or_none
from extraction.profiles.trust import Template, Trust, Why, template_of
from extraction.records import Action, Decision, Empty, Page, Paused, ProfileReading, ReaderName, blank_profile

logger = logging.getLogger(__name__)

_WAITING_PER_CALL = 2  # profiles held in memory for each call that may be in flight


@dataclass(frozen=True)
class Profile:
    """`url` is the list's link. `load` gives the page and its fetched sub-pages, and may be called more than once."""

    name: str
    url: str
    load: Callable[[], Sequence[Page]]


Read = tuple[Profile, ProfileReading]
_Job = Callable[[], Awaitable[Read]]


async def read_profile(
    pages: Sequence[Page], name: str, model: ModelReader | None, site: SiteKnowledge = NOTHING_KNOWN
) -> ProfileReading:
    """Return what the `pages`, a profile and then its sub-pages, say of the person."""
    ruled = read_by_rule(pages, name, pages[0].url, site)
    return (await _ask(ruled, model, Why.ALONE)).reading if model and ruled.parts else ruled.reading


async def read_profiles(
    profiles: Sequence[Profile], model: ModelReader | None, colleagues: Collection[str]
) -> AsyncIterator[Read]:
    """Each profile once, as it is ready. A model is asked in two rounds at most, however many profiles there are."""
    ordered = _with_knowledge(profiles, Colleagues(colleagues))
    if model is None:
        for profile, site in ordered:
            yield profile, _by_rule(profile, site).reading
            await asyncio.sleep(0)  # lets Ctrl-C and the progress display through
        return
    rounds = _Rounds(model)
    for jobs in (rounds.first(ordered), rounds.second()):
        async for read in _as_ready(jobs, _WAITING_PER_CALL * model.settings.concurrency):
            yield read


class _Rounds:
    """Probes, spot checks and misfits go first. The rest wait to learn whether their template is trusted."""

    def __init__(self, model: ModelReader) -> None:
        self._model = model
        self._trust = Trust()
        self._waiting: list[tuple[Profile, SiteKnowledge, Template]] = []

    def first(self, ordered: Iterable[tuple[Profile, SiteKnowledge]]) -> Iterator[Read | _Job | None]:
        for profile, site in ordered:
            ruled = _by_rule(profile, site)
            if not ruled.parts:
                yield profile, ruled.reading
            elif why := self._trust.why_ask(ruled, profile.url):
                yield partial(self._ask, profile, ruled, why)
            else:
                self._waiting.append((profile, site, template_of(ruled)))
                yield None

    def second(self) -> Iterator[Read | _Job | None]:
        for profile, site, template in self._waiting:
            ruled = _by_rule(profile, site)  # read again, so that thousands of pages need not be kept
            if self._trust.holds_for(template):
                yield profile, _decided(ruled, Action.KEEP, message("decided.trusted"))
            else:
                yield partial(self._ask, profile, ruled, Why.DISTRUST)

    async def _ask(self, profile: Profile, ruled: RuleReading, why: Why) -> Read:
        reading, agrees = await _ask(ruled, self._model, why)
        if why in (Why.PROBE, Why.SPOT_CHECK):
            self._trust.record(template_of(ruled), agrees)
        return profile, reading


def _with_knowledge(profiles: Sequence[Profile], colleagues: Colleagues) -> Iterator[tuple[Profile, SiteKnowledge]]:
    """The profiles in URL order, each with what the first ones on its host teach."""
    ordered = sorted(profiles, key=lambda profile: (_host(profile), profile.url, profile.name))
    for _, group in groupby(ordered, key=_host):
        on_host = list(group)
        distinct = {profile.name: profile for profile in {profile.url: profile for profile in on_host}.values()}
        pages = {page.url: page for profile in islice(distinct.values(), SAMPLE) for page in profile.load()[:1]}
        site = learn(list(filter(None, map(outline_or_none, pages.values()))), colleagues)
        yield from ((profile, site) for profile in on_host)


def _host(profile: Profile) -> str:
    return urlsplit(profile.url).netloc


def _by_rule(profile: Profile, site: SiteKnowledge) -> RuleReading:
    pages = profile.load()
    try:
        return read_by_rule(pages, profile.name, profile.url, site)
    except Exception:  # a page that trips the rules costs its own fields, and not the run
        logger.info("Reading %s failed", profile.url, exc_info=True)
        blank = blank_profile(profile.name, profile.url, Empty.PROFILE_UNREADABLE)
        return RuleReading(ProfileReading(observation=blank))


async def _ask(ruled: RuleReading, model: ModelReader, why: Why) -> Weighed:
    name = ruled.reading.observation.name
    shown = excerpt_of(ruled, name)
    try:
        reply = await model.ask(Question(shown, about=name))
    except Paused as paused:
        pending = _decided(ruled, Action.PENDING, paused.pause.reason)
        return Weighed(pending.model_copy(update={"pause": paused.pause}), None)
    return weigh(ruled, reply, shown, why)


def _decided(ruled: RuleReading, action: Action, reason: Message) -> ProfileReading:
    kept = (ruled.reading.observation.name,)
    decision = Decision(
        chunk=CHUNK, action=action, reason=reason, reader=ReaderName.BUILT_IN, witness_count=1, kept=kept
    )
    return ruled.reading.model_copy(update={"decisions": (decision,)})


async def _as_ready(steps: Iterable[Read | _Job | None], most: int) -> AsyncIterator[Read]:
    """Pass on what is read already, and run the jobs, at most so many at once. None is a step with no result yet."""
    running: set[asyncio.Future[Read]] = set()
    try:
        for step in steps:
            if callable(step):
                running.add(asyncio.ensure_future(step()))
            elif step:
                yield step
            await asyncio.sleep(0)
            if len(running) >= most:
                done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for job in done:
                    yield job.result()
        for next_done in asyncio.as_completed(running):
            yield await next_done
    finally:
        for job in running:
            job.cancel()
