"""Which profiles a model must see. Once it agrees with the rules on a template, the rules read the rest."""

import hashlib
from collections import Counter, defaultdict
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlsplit

from extraction.profiles.rules import RuleReading
from extraction.records import Field
from extraction.text.quoted import Placement

_PROBES = 3  # the first profiles of a template, which the model always sees
_AGREEMENTS = 2  # one unusable answer among the probes doesn't cost the whole template
_SPOT_CHECK_EVERY = 16


class Why(StrEnum):
    """Why a model is asked about a profile."""

    ALONE = "alone"
    MISFIT = "misfit"  # the rules left something unread
    PROBE = "probe"
    SPOT_CHECK = "spot_check"
    DISTRUST = "distrust"


class Template(NamedTuple):
    """Profiles that the rules read in the same way: the same place for the name, the same kinds of source."""

    host: str
    name_path: int
    title: Placement | None
    research: Placement | None


def template_of(ruled: RuleReading) -> Template:
    body = ruled.parts[0].body
    host = urlsplit(body.outline.url).hostname or ""
    return Template(host, body.lines[0].path, ruled.source(Field.TITLE), ruled.source(Field.RESEARCH))


def is_spot_check(url: str) -> bool:
    return int.from_bytes(hashlib.sha256(url.encode()).digest()[:4]) % _SPOT_CHECK_EVERY == 0


class Trust:
    """Profiles must be shown to it in URL order. The order in which answers come back makes no difference."""

    def __init__(self) -> None:
        self._seen: Counter[Template] = Counter()
        self._verdicts: defaultdict[Template, Counter[bool | None]] = defaultdict(Counter)

    def why_ask(self, template: Template, url: str) -> Why | None:
        """Return why the model must be asked now, or None if the profile can wait for the verdict on its template."""
        self._seen[template] += 1
        if self._seen[template] <= _PROBES:
            return Why.PROBE
        return Why.SPOT_CHECK if is_spot_check(url) else None

    def record(self, template: Template, agrees: bool | None) -> None:
        self._verdicts[template][agrees] += 1

    def holds_for(self, template: Template) -> bool:
        verdicts = self._verdicts[template]
        return verdicts[True] >= _AGREEMENTS and not verdicts[False]
