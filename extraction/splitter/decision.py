"""The decision table: what to do with a chunk, given the model's reply. The first row that matches wins.

The model is never asked what to do. "Too many" is its cheapest answer, so a reply alone never drops anyone. After a
failure the built-in reader takes over, and every name that the rules found gets a decision.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from extraction.messages import Message, message
from extraction.records import Action


@dataclass(frozen=True)
class Facts:
    """`count` and `named` leave out the names that aren't in the chunk."""

    limit: int
    count: int = 0
    named: int = 0
    cut_off: bool = False
    failure: Message | None = None  # why there is no usable reply
    seen: int = 0  # by the rules
    room: int = 0  # how many more could stand in the lines where the rules see nobody
    left_overs: int = 0  # whom the rules see or suspect, and no reply has named
    can_split: bool = False
    tried: frozenset[Action] = frozenset()  # on the way to this chunk


class Choice(NamedTuple):
    action: Action
    reason: Message


def decide(facts: Facts) -> Choice:
    if facts.failure:
        return Choice(Action.FALL_BACK, facts.failure)
    if facts.cut_off or _over_the_limit(facts):
        return _too_many(facts)
    if facts.left_overs and Action.ASK_LEFT_OVERS not in facts.tried:
        return Choice(Action.ASK_LEFT_OVERS, message("decided.left_out", n=facts.left_overs))
    if facts.count > facts.named and not facts.left_overs and _may_split_for_the_rest(facts):
        return Choice(Action.KEEP_AND_SPLIT, message("decided.names_fewer", count=facts.count, named=facts.named))
    if not facts.named and not facts.left_overs:
        return Choice(Action.DROP, message("decided.nobody_named"))
    return Choice(Action.KEEP, message("decided.named", named=facts.named, left=facts.left_overs))


def _over_the_limit(facts: Facts) -> bool:
    """Return whether the reply says "too many". Asked with no limit, it says so only by a count with no names."""
    return facts.count > facts.limit and not (Action.ASK_UNLIMITED in facts.tried and facts.named)


def _too_many(facts: Facts) -> Choice:
    what = (
        message("decided.cut_off") if facts.cut_off else message("decided.over", count=facts.count, limit=facts.limit)
    )
    if Action.ASK_UNLIMITED in facts.tried:
        return Choice(Action.FALL_BACK, message("decided.though_unlimited", what=what))
    if facts.count > 2 * facts.seen + facts.room:
        return Choice(Action.ASK_UNLIMITED, message("decided.implausible", what=what, seen=facts.seen))
    if not facts.can_split:
        return Choice(Action.ASK_UNLIMITED, message("decided.unsplittable", what=what))
    return Choice(Action.SPLIT, what)


def _may_split_for_the_rest(facts: Facts) -> bool:
    return facts.can_split and Action.KEEP_AND_SPLIT not in facts.tried


def judge_group(size: int, accepted: int, accepted_elsewhere: int, vouched: int) -> Choice:
    """Return what to do with the left-overs at one DOM path, by how the model treated the other names there.

    `vouched` of them have their own email or rank. A group is not dropped if most of it has those, or if it is larger
    than the accepted list: the page may have told the model to ignore it.
    """
    if 2 * accepted > size:
        return Choice(Action.KEEP, message("decided.group_kept", n=accepted, size=size))
    if not accepted and size <= accepted_elsewhere and 2 * vouched <= size:
        return Choice(Action.DROP, message("decided.group_dropped", n=accepted_elsewhere, size=size))
    return Choice(Action.FALL_BACK, message("decided.group_doubted", n=accepted, size=size))


class RoleFacts(NamedTuple):
    agrees: bool  # with the rules
    has_quote: bool  # the title or heading that the model gives for this person is on the page
    rules_are_sure: bool  # a known title or heading gives their role, with no doubt
    is_caught: bool  # it gives everyone on the page one role, and known titles contradict that


class RoleChoice(Enum):
    """Where TAKEN or REFUSED changes who is in the sheet, the person gets a doubt."""

    IGNORED = auto()
    CONFIRMED = auto()
    TAKEN = auto()
    REFUSED = auto()


def decide_role(facts: RoleFacts) -> RoleChoice:
    if facts.is_caught:
        return RoleChoice.IGNORED
    if facts.agrees:
        return RoleChoice.CONFIRMED
    if facts.has_quote or not facts.rules_are_sure:
        return RoleChoice.TAKEN
    return RoleChoice.REFUSED


class OmissionFacts(NamedTuple):
    """The facts about a name that the rules kept and the model omitted twice."""

    is_likely: bool  # by the rules' score
    named_others: bool  # in the same chunk, as many as it left out
    skips_people: bool  # elsewhere on the page, it named someone only when it was asked again


class OmissionChoice(Enum):
    KEEP = auto()
    HOLD = auto()
    DROP = auto()


def decide_omission(facts: OmissionFacts) -> OmissionChoice:
    """Return what to do with an omitted name. A model that also omits sure names can't remove anyone."""
    if facts.skips_people or not facts.named_others:
        return OmissionChoice.KEEP
    return OmissionChoice.HOLD if facts.is_likely else OmissionChoice.DROP
