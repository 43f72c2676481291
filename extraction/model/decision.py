"""The decision table: what to do with a chunk, given the model's reply. The first row that matches wins.

The model is never asked what to do. "Too many" is the cheapest answer that it can give, so no row lets a reply alone
throw people away: a failure falls back to the built-in reader, and whoever the witness sees must be accounted for.
"""

from dataclasses import dataclass
from typing import NamedTuple

from extraction.messages import Message
from extraction.records import Action


@dataclass(frozen=True)
class Facts:
    """`count` and `named` leave out the names that aren't in the chunk."""

    limit: int
    count: int = 0
    named: int = 0
    cut_off: bool = False
    failure: str = ""  # why there is no usable reply
    seen: int = 0  # by the witness
    room: int = 0  # how many more could stand in the lines where the witness sees nobody
    left_overs: int = 0  # whom the witness sees or suspects, and no reply has named
    can_split: bool = False
    tried: frozenset[Action] = frozenset()  # on the way to this chunk


class Verdict(NamedTuple):
    action: Action
    reason: Message | str


def decide(facts: Facts) -> Verdict:
    if facts.failure:
        return Verdict(Action.FALL_BACK, facts.failure)
    if facts.cut_off or _over_the_limit(facts):
        return _too_many(facts)
    if facts.left_overs and Action.ASK_LEFT_OVERS not in facts.tried:
        return Verdict(Action.ASK_LEFT_OVERS, f"the model left out {facts.left_overs} whom the witness sees")
    if facts.count > facts.named and not facts.left_overs and _may_split_for_the_rest(facts):
        return Verdict(Action.KEEP_AND_SPLIT, f"the model counts {facts.count} but names {facts.named}")
    if not facts.named and not facts.left_overs:
        return Verdict(Action.DROP, "nobody is named, and nobody is left over")
    return Verdict(Action.KEEP, f"{facts.named} named, {facts.left_overs} left over")


def _over_the_limit(facts: Facts) -> bool:
    """Asked with no limit, a model may name any number; only a bare count is still "too many"."""
    return facts.count > facts.limit and not (Action.ASK_UNLIMITED in facts.tried and facts.named)


def _too_many(facts: Facts) -> Verdict:
    what = (
        "the reply is cut off" if facts.cut_off else f"the model counts {facts.count}, over the limit of {facts.limit}"
    )
    if Action.ASK_UNLIMITED in facts.tried:
        return Verdict(Action.FALL_BACK, f"{what}, though asked for everyone")
    if facts.count > 2 * facts.seen + facts.room:
        return Verdict(Action.ASK_UNLIMITED, f"{what}, where the witness sees {facts.seen}")
    if not facts.can_split:
        return Verdict(Action.ASK_UNLIMITED, f"{what}, and the chunk can't be split")
    return Verdict(Action.SPLIT, what)


def _may_split_for_the_rest(facts: Facts) -> bool:
    return facts.can_split and Action.KEEP_AND_SPLIT not in facts.tried


def judge_group(size: int, accepted: int, accepted_elsewhere: int, vouched: int) -> Verdict:
    """What becomes of those still left over at the end, by how the model took the others at their DOM path.

    `vouched` of the group have an address or a rank of their own. A group that is mostly such, or that outnumbers
    everyone accepted, is too much to lose on the word of a model that a page may have told to ignore it.
    """
    if 2 * accepted > size:
        return Verdict(Action.KEEP, f"the model accepted {accepted} of their group of {size}")
    if not accepted and size <= accepted_elsewhere and 2 * vouched <= size:
        return Verdict(Action.DROP, f"the model accepted {accepted_elsewhere} others, but none of this group of {size}")
    return Verdict(Action.FALL_BACK, f"the model accepted only {accepted} of their group of {size}")
