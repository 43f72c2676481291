import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.fuzz import FOUND, TARGETS, seeds


@pytest.mark.parametrize(("target", "data"), [(target, data) for target in FOUND for data in FOUND[target]])
def test_what_fuzzing_found(target, data):
    TARGETS[target](data)


@pytest.mark.parametrize("target", TARGETS)
@given(st.data())
def test_spliced_seeds(target, data):
    seed = data.draw(st.sampled_from(seeds(target)))
    start, end = (data.draw(st.integers(0, len(seed))) for _ in range(2))
    TARGETS[target](seed[:start] + data.draw(st.binary(max_size=8)) + seed[end:])
