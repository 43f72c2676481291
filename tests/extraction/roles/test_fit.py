"""The fit and its floors, from the rows in the repository."""

import pytest

from extraction.roles.classifier import fitted_weights
from tools.fit_roles import by_host, by_language, figures, fit, left_out, priors
from tools.role_rows import HELD, MISSED, read_rows


def test_the_weights_are_those_that_the_rows_give():
    fitted = fit(read_rows())
    assert fitted.keys() == fitted_weights().keys()
    assert all(row == pytest.approx(fitted_weights()[name], abs=0.05) for name, row in fitted.items())


def test_the_rows_hold_only_signs_that_have_a_weight_and_so_no_text_of_a_page():
    assert {name for row in read_rows() for name in row.signs.split()} - {HELD, MISSED} <= priors().keys()


@pytest.mark.parametrize("fold_of", [by_host, by_language])
def test_the_floor_on_directories_that_the_fit_left_out(fold_of):
    found = figures([each for each in left_out(read_rows(), fold_of) if each[0].kind == "page"])
    assert found["right_sheets"] >= 0.93 and found["unmarked_errors"] <= 0.005 and found["needless_doubts"] <= 0.04
