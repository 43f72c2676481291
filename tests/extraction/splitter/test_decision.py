import pytest

from extraction.records import Action
from extraction.splitter.decision import Facts, decide, judge_group

UNLIMITED = frozenset({Action.ASK_UNLIMITED})


@pytest.mark.parametrize(
    ("facts", "action"),
    [
        ({"failure": "refused", "seen": 30}, Action.FALL_BACK),
        ({"count": 99, "seen": 30}, Action.ASK_UNLIMITED),
        ({"count": 99, "room": 98}, Action.ASK_UNLIMITED),
        ({"cut_off": True, "seen": 1, "can_split": False}, Action.ASK_UNLIMITED),
        ({"count": 99, "seen": 30, "tried": UNLIMITED}, Action.FALL_BACK),
        ({"cut_off": True, "seen": 30, "tried": UNLIMITED}, Action.FALL_BACK),
        ({"count": 45, "named": 45, "seen": 10, "tried": UNLIMITED}, Action.KEEP),
        ({"count": 41, "named": 41, "seen": 30}, Action.SPLIT),
        ({"count": 99, "room": 99}, Action.SPLIT),
        ({"cut_off": True, "seen": 30, "left_overs": 30}, Action.SPLIT),
        ({"count": 25, "named": 20, "seen": 30, "left_overs": 10}, Action.ASK_LEFT_OVERS),
        ({"seen": 30, "left_overs": 30}, Action.ASK_LEFT_OVERS),
        ({"seen": 3, "left_overs": 3, "tried": frozenset({Action.ASK_LEFT_OVERS})}, Action.KEEP),
        ({"count": 40, "named": 30, "seen": 30}, Action.KEEP_AND_SPLIT),
        ({"count": 40, "named": 15, "seen": 15, "tried": frozenset({Action.KEEP_AND_SPLIT})}, Action.KEEP),
        ({"room": 20}, Action.DROP),
        ({"count": 40, "named": 40, "seen": 30}, Action.KEEP),
    ],
)
def test_the_table(facts, action):
    assert decide(Facts(**{"limit": 40, "can_split": True} | facts)).action is action


@pytest.mark.parametrize(
    ("size", "accepted", "elsewhere", "vouched", "action"),
    [
        (10, 6, 0, 0, Action.KEEP),
        (10, 5, 30, 0, Action.FALL_BACK),
        (10, 0, 30, 0, Action.DROP),
        (10, 0, 0, 0, Action.FALL_BACK),
        (10, 0, 1, 0, Action.FALL_BACK),
        (10, 0, 30, 6, Action.FALL_BACK),
    ],
)
def test_left_overs_are_judged_by_their_group(size, accepted, elsewhere, vouched, action):
    assert judge_group(size, accepted, elsewhere, vouched).action is action
