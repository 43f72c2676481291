"""Estimating a crawl's cost. The rules read its lists into a temporary database, and no model is called."""

import math
import tempfile
from pathlib import Path

from extraction.document.outline import outline_of
from extraction.estimate import estimate_list
from extraction.llm.ledger import Usage
from extraction.llm.settings import ModelSettings
from extraction.messages import message
from extraction.records import Page, PageKind
from scraper.config import Config
from scraper.crawl.plan import Plan
from scraper.launch.runner import run_plan
from scraper.output import json_mode, phrases, problems, terminal
from scraper.output.terminal import say
from storage.database import open_store
from storage.db.store import Store
from storage.people.people import everyone
from storage.people.selection import roll_call
from storage.runs.ledger import Spend
from storage.runs.pages import saved_fetch
from storage.runs.runs import Run
from storage.runs.tasks import tasks_of

_PROFILE = Usage(input_tokens=200, output_tokens=70)  # one profile's question and answer; see docs/figures.md
_SHARE_ASKED = 0.2  # the first of each template, and the spot checks


def say_estimate(config: Config, plan: Plan) -> int:
    with tempfile.TemporaryDirectory() as folder:
        scratch = config.model_copy(update={"db": Path(folder, "estimate.db"), "model": None, "profiles": False})
        outcome = run_plan(scratch, plan, config.overrides)
        runs, model = [summary.run for summary in outcome.summaries], config.model or ModelSettings(model="any")
        with open_store(scratch.db) as store:
            people = everyone(store)
            lists = _total([spend for run in runs for spend in _list_spends(store, run, model)])
    gaps = [gap for run in runs for gap in run.gaps]
    for line in problems.gap_lines(gaps):
        say(line, "yellow")
    say(phrases.roll_call(roll_call(people), len(gaps)))
    profiles = sum(len(person.links) for person in people if person.is_mentor) if config.profiles else 0
    json_mode.add(mentors=roll_call(people).mentors, profiles=profiles, gaps=list(map(phrases.gap_record, gaps)))
    _say_costs(config, lists, profiles)
    return terminal.COMPLETE if all(run.complete for run in runs) else terminal.INCOMPLETE


def _say_costs(config: Config, lists: Spend, profiles: int) -> None:
    say(message("estimate.profiles", n=profiles))
    if not config.model:
        say(message("estimate.no_model"))
    for key, case, asked in (
        ("least", message("estimate.shared"), math.ceil(profiles * _SHARE_ASKED)),
        ("most", message("estimate.unshared"), profiles),
    ):
        total = _total([lists, *[Spend(calls=1, usage=_PROFILE)] * asked])
        json_mode.add(**{key: {"calls": total.calls, **total.usage.model_dump(), "cost": config.money(total.usage)}})
        say(message("estimate.cost", case=case, spend=phrases.spend(total, config)))
    say(message("estimate.end"))


def _list_spends(store: Store, run: Run, model: ModelSettings) -> list[Spend]:
    spends = []
    for task in tasks_of(store, run.id, PageKind.LIST):
        for page in (saved_fetch(store, run.id, task.url, render) for render in (False, True)):
            if isinstance(page, Page) and not task.skip_reason:
                spends.append(Spend(**estimate_list(outline_of(page), model, task.label)._asdict()))
    return spends


def _total(spends: list[Spend]) -> Spend:
    sent, received = sum(s.usage.input_tokens for s in spends), sum(s.usage.output_tokens for s in spends)
    return Spend(calls=sum(s.calls for s in spends), usage=Usage(input_tokens=sent, output_tokens=received))
