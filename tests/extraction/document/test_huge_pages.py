import asyncio

import pytest

from extraction import limits
from extraction.document.outline import outline_of
from extraction.gaps import GapKind
from extraction.records import Page
from extraction.saved_page import extract
from tests.product import NAMES, list_page


def page(html):
    return Page(url="https://cs.example.edu/people", body=html.encode())


@pytest.mark.parametrize("filler", ["x", "Paragraph {}", "这是第{}段。", "some more words"])
def test_long_stretches_that_name_nobody_are_thinned_and_the_people_between_them_kept(filler):
    stretch = "".join(f"<p>{filler.format(n)}</p>" for n in range(3000))
    huge = page(list_page(NAMES[:6]).replace("<body>", f"<body>{stretch}").replace("</body>", f"{stretch}</body>"))
    found = asyncio.run(extract(huge, None))
    assert ([person.name for person in found.people], found.gaps) == (NAMES[:6], [])
    assert len(outline_of(huge).lines) < 420


@pytest.mark.parametrize(
    "line", ["江知遥", "Ann Lee", "ann lee", "Zxyq Vvorp", "สมชาย ใจดี", "a@example.edu", "<a>x</a>"]
)
def test_lines_that_may_be_people_are_never_thinned(line):
    assert len(outline_of(page(f"<p>{line}</p>" * 5001)).lines) == 5001


@pytest.mark.parametrize(("limit", "most"), [("ELEMENTS", 50), ("ATTRIBUTES", 40), ("NAMES", 20), ("CHARACTERS", 60)])
def test_past_a_limit_the_start_is_read_and_a_gap_names_the_rest(monkeypatch, limit, most):
    monkeypatch.setattr(limits, "ELEMENTS", 300)
    monkeypatch.setattr(limits, limit, most)
    found = asyncio.run(extract(page(list_page(NAMES[:60])), None))
    assert GapKind.LIMIT in [gap.kind for gap in found.gaps] and 10 < len(found.people) < 25


@pytest.mark.parametrize("limit", ["ELEMENTS", "SCRIPT_VALUES"])
def test_a_script_with_too_much_data_is_a_gap(monkeypatch, limit):
    scripted = page(f"<title>教授</title><script>people = {[{'name': name} for name in NAMES[:20]]}</script>")
    assert len(asyncio.run(extract(scripted, None)).people) == 20
    monkeypatch.setattr(limits, limit, 30)
    assert GapKind.LIMIT in [gap.kind for gap in asyncio.run(extract(scripted, None)).gaps]


def test_too_many_names_in_one_line_are_a_gap(monkeypatch):
    monkeypatch.setattr(limits, "NAMES", 20)
    found = asyncio.run(extract(page(f"<title>师资</title><p>{' '.join(f'{name} 教授' for name in NAMES[:60])}"), None))
    assert (len(found.people), [gap.kind for gap in found.gaps]) == (20, [GapKind.LIMIT])
