from hypothesis import given
from hypothesis import strategies as st

from extraction.document.outline import outline_of
from extraction.records import Page
from scraper.browser.captures import Capture, combined
from scraper.browser.virtual_lists import joined_windows

URL = "https://cs.example.edu/people/"


def lines(*captures):
    return [line.text for line in outline_of(Page(url=URL, body=combined(captures).encode())).lines]


def table(*names, clock="09:00:00"):
    rows = "".join(f"<tr><td>{name}<td>Professor" for name in names)
    return f"<p>{clock}</p><table><thead><tr><th>Name<th>Rank<tbody>{rows}</table><p>End"


def test_pages_of_a_table_share_its_header_despite_a_clock():
    captures = Capture(URL, table("Ann", "Bo")), Capture(URL, table("Cy", clock="09:00:01"))
    assert lines(*captures) == [
        "09:00:00",
        "Name",
        "Rank",
        "Ann",
        "Professor",
        "Bo",
        "Professor",
        "Cy",
        "Professor",
        "End",
    ]


def test_the_open_tab_is_given_once_and_nobody_falls_under_a_heading_that_is_not_theirs():
    first, second, third = (f"<ul><li>{name}</ul>" for name in ("Ann", "Bo", "Cy"))
    captures = (
        Capture(URL, first),
        Capture(URL, first, "Professors"),
        Capture(URL, second, "Emeriti"),
        Capture(URL, third),
    )
    assert lines(*captures) == ["Cy", "Professors", "Ann", "Emeriti", "Bo"]


def test_links_of_a_later_address_still_lead_where_they_did():
    captures = Capture(URL, "<ul><li><a href=ann>Ann</a></ul>"), Capture(f"{URL}2/", "<ul><li><a href=bo>Bo</a></ul>")
    assert f'<li><a href="ann">Ann</a></li><li><a href="{URL}2/bo">Bo</a></li>' in combined(captures)


trees = st.recursive(
    st.sampled_from(["Ann ", "Bo ", "Cy ", "Di "]),
    lambda inner: st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["div", "ul", "b"]), st.lists(inner).map("".join)),
    max_leaves=6,
)


@given(st.lists(st.tuples(trees, st.sampled_from(["", "One", "Two"])), min_size=1, max_size=4))
def test_nobody_in_any_view_is_lost(parts):
    captures = [Capture(URL, f"<body>{html}</body>", heading) for html, heading in parts]
    assert {word for capture in captures for line in lines(capture) for word in line.split()} <= set(
        " ".join(lines(*captures)).split()
    )


@given(st.integers(4, 9), st.integers(1, 4), st.integers(12, 30))
def test_the_windows_of_a_virtual_list_give_each_row_once_and_in_order(height, step, count):
    names = [f"Ann {'x' * number}y" for number in range(count)]
    names[-1] = names[0]  # a namesake
    windows = [table(*names[top : top + height], clock=f"Row {top}") for top in range(0, count - height + step, step)]
    assert [line for line in lines(Capture(URL, joined_windows(windows))) if line.startswith("Ann")] == names


def test_windows_that_differ_outside_their_rows_are_not_unrolled():
    windows = [table("Ann", "Bo", "Cy", "Di"), table("Ed", "Flo", "Gus", "Hal", clock="Dean: Ivy")]
    assert joined_windows(windows) is None
