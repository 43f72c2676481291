import pytest

from scraper.browser.controls import Control, tabs_in, ways_onward


def row(*labels, **rest):
    return [Control(key=f"{label}{n}", group="row", label=label, **rest) for n, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("controls", "expected"),
    [
        (row("上一页", "1", "2", "3", "下一页", "»"), ["下一页", "2", "»"]),
        (row("Next", "2", leads_away=True), []),
        (row("Load more people", leads_away=True), ["Load more people"]),
        (row("Next", classes="page disabled"), []),
        (row("1", "2", ">", surroundings="home-carousel"), []),
        (row("", hint="Next page"), [""]),
        (row("更多"), ["更多"]),
        (row("更多", "更多"), []),
    ],
)
def test_ways_onward(controls, expected):
    assert [control.label for control in ways_onward(controls, page_number=1)] == expected


@pytest.mark.parametrize(
    ("controls", "are_tabs"),
    [
        (row("全部", "教授", "行政人员"), True),
        (row("A", "B", "C"), True),
        (row("Robotics", "Theory", surroundings="nav nav-tabs"), True),
        (row("学院概况", "师资队伍", "科学研究"), False),
        (row("王芳 教授", "李明 副教授"), False),
        (row("News", "Events", surroundings="tabs"), False),
        (row("教授", "副教授", leads_away=True), False),
    ],
)
def test_tabs(controls, are_tabs):
    assert tabs_in(controls) == (controls if are_tabs else [])
