import pytest

from extraction.discovery.empty_pages import emptiness
from extraction.discovery.leads import Emptiness
from extraction.document.outline import outline_of
from extraction.records import Page


@pytest.mark.parametrize(
    ("width", "shown"),
    [("40", Emptiness.BLANK), ("800", Emptiness.PICTURE), pytest.param("9" * 5000, Emptiness.PICTURE, id="huge")],
)
def test_a_wide_picture_may_be_the_list(width, shown):
    page = Page(url="https://example.edu/people/", body=f"<img src='a.png' width='{width}'>".encode())
    assert emptiness(outline_of(page)) is shown
