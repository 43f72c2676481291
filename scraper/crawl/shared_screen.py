"""Sharing the rules' pass over a run's profiles between its two processes."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from extraction.profiles.knowledge import Colleagues, SiteKnowledge
from extraction.profiles.screening import Profile, Screened, screen_here
from scraper.crawl.second_core import SecondCore


class SharedScreen:
    """The second process reads them all until this one `is_idle`, with nothing left to fetch, and takes half."""

    def __init__(self, second_core: SecondCore, colleagues: Collection[str], is_idle: Callable[[], bool]) -> None:
        self._second_core, self._names, self._is_idle = second_core, "\n".join(colleagues), is_idle

    async def screen(self, profiles: Sequence[Profile], site: SiteKnowledge, for_model: bool) -> list[Screened]:
        if not self._second_core.is_running:
            return await screen_here(profiles, site, for_model)
        kept = len(profiles) // 2 if self._is_idle() else 0
        there, here = await asyncio.gather(
            self._send(profiles[kept:], site, for_model), screen_here(profiles[:kept], site, for_model)
        )
        return here + (there or await screen_here(profiles[kept:], site, for_model))

    async def _send(self, profiles: Sequence[Profile], site: SiteKnowledge, for_model: bool) -> list[Screened] | None:
        loaded = [replace(profile, load=partial(list, profile.load())) for profile in profiles]
        job = partial(_screen_there, loaded, replace(site, colleagues=Colleagues()), self._names, for_model)
        return await self._second_core.result_of(job)


async def _screen_there(profiles: list[Profile], site: SiteKnowledge, names: str, for_model: bool) -> list[Screened]:
    return await screen_here(profiles, replace(site, colleagues=_colleagues_called(names)), for_model)


@lru_cache(maxsize=1)
def _colleagues_called(names: str) -> Colleagues:
    """The names come with every batch, and are indexed once."""
    return Colleagues(names.split("\n"))
