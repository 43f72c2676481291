"""Dividing a list of sources into jobs. A university stays in one job, so that only one process visits its hosts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from extraction.discovery.scope import registered_domain
from extraction.llm.ledger import Budget
from scraper.inputs.names import university_named
from scraper.inputs.sources import GivenSource, is_name

_SOURCES_PER_JOB = 150  # they travel on the job's command line, which Windows limits to 32,000 characters


class Share(NamedTuple):
    sources: list[GivenSource]
    budget: Budget


def share_out(sources: Sequence[GivenSource], nodes: int, budget: Budget) -> list[Share]:
    """Return shares of similar size, to give to the nodes in turn. Together they never exceed the budget."""
    jobs: list[list[GivenSource]] = [[] for _ in range(nodes * math.ceil(len(sources) / nodes / _SOURCES_PER_JOB))]
    for university in sorted(_by_university(sources), key=len, reverse=True):
        min(jobs, key=len).extend(university)
    return [Share(job, _part(budget, len(job), len(sources))) for job in jobs if job]


def _by_university(sources: Sequence[GivenSource]) -> list[list[GivenSource]]:
    domains: dict[str, list[GivenSource]] = defaultdict(list)
    for source in sources:
        domains[_domain_of(source)].append(source)
    universities: dict[str, list[GivenSource]] = defaultdict(list)
    for domain, members in domains.items():
        universities[next(filter(None, (each.affiliation.university for each in members)), domain)] += members
    return list(universities.values())


def _domain_of(source: GivenSource) -> str:
    place = source.url or str(source.affiliation.university)
    return university_named(place).domain if is_name(place) else registered_domain(place)


def _part(budget: Budget, part: int, whole: int) -> Budget:
    """Return one job's share of the budget. The jobs run in parallel, so each gets all the seconds."""
    return Budget(calls=budget.calls * part // whole, tokens=budget.tokens * part // whole, seconds=budget.seconds)
