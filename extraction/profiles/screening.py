"""Reading one profile by rule, and noting whether a model should check it."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.profiles.excerpt import may_say_more
from extraction.profiles.knowledge import SiteKnowledge
from extraction.profiles.rules import RuleReading, read_by_rule
from extraction.profiles.trust import Template, template_of
from extraction.records import Empty, Page, ProfileReading, blank_profile

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Profile:
    """`url` is the list's link. `load` gives the page and its fetched sub-pages, and may be called more than once."""

    name: str
    url: str
    load: Callable[[], Sequence[Page]]


class Screened(NamedTuple):
    """With no `template` there is nothing to ask a model. A misfit seems to hold more than the rules got."""

    reading: ProfileReading
    template: Template | None = None
    is_misfit: bool = False


def screened(profile: Profile, site: SiteKnowledge, for_model: bool) -> Screened:
    ruled = by_rule(profile, site)
    if not (for_model and ruled.parts):
        return Screened(ruled.reading)
    return Screened(ruled.reading, template_of(ruled), may_say_more(ruled))


def by_rule(profile: Profile, site: SiteKnowledge) -> RuleReading:
    pages = profile.load()
    try:
        return read_by_rule(pages, profile.name, profile.url, site)
    except Exception:  # a page that trips the rules costs its own fields, and not the run
        logger.info("Reading %s failed", profile.url, exc_info=True)
        blank = blank_profile(profile.name, profile.url, Empty.PROFILE_UNREADABLE)
        return RuleReading(ProfileReading(observation=blank))
