"""Gaps and flags in words. Similar ones are printed once, with a count."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap
from extraction.messages import Message, keyword, message
from scraper.output import hints
from scraper.output.terminal import worded
from storage.runs.runs import Run

Problem = TypeVar("Problem", Gap, Flag)

_OWN_COMMAND = (FlagKind.ROLES, FlagKind.STALE_RULING)
_URLS_SHOWN = 3


def alike(problems: Iterable[Problem]) -> list[list[Problem]]:
    """Return the gaps, or the flags, in groups that have one cause and one remedy."""
    groups: dict[Hashable, list[Problem]] = defaultdict(list)
    for each in problems:
        has_own_command = each.kind in _OWN_COMMAND and each.reason.code != "flag.role_doubts"
        groups[each if has_own_command else (each.kind, _codes(each.reason))].append(each)
    return list(groups.values())


def gap_lines(gaps: Iterable[Gap], in_full: bool = False) -> list[str]:
    """Return a text for each group of gaps. `in_full` names every page."""
    lines = []
    for first, *others in alike(gaps):
        said = message("phrase.gap", kind=keyword(first.kind), url=first.url, why=first.reason, remedy=first.remedy)
        lines.append(_joined(said, _elsewhere(others, in_full)))
    return lines


def flag_lines(run: Run, in_full: bool = False) -> list[str]:
    """Return a text for each group of the run's flags, with any command that resolves the first."""
    return [
        _joined(
            message("phrase.flag", url=first.url, why=first.reason),
            hints.for_flag(first, run.source),
            _elsewhere(others, in_full),
        )
        for first, *others in alike(run.flags)
    ]


def _codes(reason: Message) -> Hashable:
    return reason.code, *(_codes(each) for each in reason.params.values() if isinstance(each, Message))


def _elsewhere(others: Sequence[Gap | Flag], in_full: bool) -> Message | None:
    urls = [each.url for each in others]
    shown = urls if in_full or len(urls) <= _URLS_SHOWN else [*urls[:_URLS_SHOWN], "…"]
    return message("phrase.alike", n=len(urls), urls=" ".join(shown)) if urls else None


def _joined(*lines: Message | None) -> str:
    return "\n".join(worded(line) for line in lines if line)
