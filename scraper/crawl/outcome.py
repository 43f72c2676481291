"""The result of an invocation. It is gathered once for the items, the stats, the summary and the library."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from extraction.messages import Message
from extraction.people.across_sources import once_each
from extraction.people.person import Person
from extraction.records import Action
from scraper.crawl.invocation import Invocation
from scraper.output import terminal
from storage.people.people import people_as_of
from storage.people.selection import Doubted, Filters, RollCall, doubted, roll_call, select
from storage.reports.news import News, news_of
from storage.reports.summaries import Summary, listed_by, summary_of
from storage.review.sources import likely_replaced
from storage.runs.ledger import Spend, invocation_spend, run_spend
from storage.runs.runs import State, runs_in
from storage.runs.tasks import decisions_of


@dataclass(frozen=True)
class Outcome:
    """`mentors` are the rows that a default export has for these sources."""

    database: Path
    summaries: list[Summary]
    roll_call: RollCall
    doubted: Doubted
    mentors: list[Person]
    decisions: Counter[Action]
    spend: Spend
    whole_spend: Spend  # includes what the runs spent before they were resumed
    likely_replaced: list[tuple[str, str]]  # an old source, and the new one that has its people
    news: News | None
    joined: list[Message]
    not_found: list[Message]

    @property
    def status(self) -> int:
        """The exit status."""
        if not self.summaries:  # it was stopped while it looked for the schools
            return terminal.INCOMPLETE
        if all(summary.run.state is State.FAILED for summary in self.summaries):
            return terminal.FAILED
        is_complete = not self.not_found and all(summary.run.complete for summary in self.summaries)
        return terminal.COMPLETE if is_complete else terminal.INCOMPLETE

    def stats(self) -> dict[str, int]:
        """Return the counts for Scrapy's stats."""
        usage = self.spend.usage
        counts = {
            **{f"people/{name}": number for name, number in self.roll_call._asdict().items()},
            **Counter(f"gaps/{gap.kind}" for summary in self.summaries for gap in summary.gaps),
            **Counter(f"flags/{flag.kind}" for summary in self.summaries for flag in summary.run.flags),
            **Counter(f"verdicts/{summary.verdict}" for summary in self.summaries if summary.verdict),
            **{f"decisions/{action}": number for action, number in self.decisions.items()},
            "calls": self.spend.calls,
            "tokens/input": usage.input_tokens,
            "tokens/output": usage.output_tokens,
            "tokens/cached": usage.cached_tokens,
        }
        return {f"faculty/{name}": number for name, number in counts.items()}


def outcome_of(invocation: Invocation) -> Outcome:
    store, summaries, known, listed = invocation.store, [], [], []
    decisions: Counter[Action] = Counter()
    for run in runs_in(store, invocation.id):
        people = people_as_of(store, run)
        summaries.append(summary_of(store, run, people))
        known += people
        listed += listed_by(run, people)
        decisions.update(decision.action for _, made in decisions_of(store, run.id) for decision in made)
    mentors, spend = select(once_each(known), Filters()).people, invocation_spend(store, invocation.id)
    listed = once_each(listed)
    runs = [summary.run for summary in summaries]
    replaced, news = list(likely_replaced(store, runs)), news_of(store, runs)
    return Outcome(
        store.path,
        summaries,
        roll_call(listed),
        doubted(listed),
        mentors,
        decisions,
        spend,
        run_spend(store, *(run.id for run in runs)),
        replaced,
        news,
        invocation.joined,
        invocation.not_found,
    )
