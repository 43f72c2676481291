import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.audit.page import missed_gap
from extraction.document.outline import outline_of
from extraction.document.pager import next_pages
from extraction.gaps import GapKind
from extraction.lists import score
from extraction.lists.needs_browser import script_gap
from extraction.pipeline import describe, find_entries
from extraction.records import Field, HoldKind, Page, Role
from extraction.text.names import find_name
from scraper.catalogue import words

NAMES = ["林知远", "沈若溪", "顾明川", "唐雨桐"]
LAYOUTS = [
    "<li><a href='/t/{n}'>{name}</a></li>",
    "<div><h4>{name}</h4><p>职称：教授</p><p>t{n}x@example.edu</p></div>",
    "<p>{name}（教授）</p>",
    "<a href='/t/{n}'>{name}</a>",
    "{name}、",
    "{name}<br>",
]
SCRAPS = [
    *NAMES,
    *[
        "<table>",
        "<tr>",
        "<td>",
        "<th>",
        "</td>",
        "</table>",
        "<ul>",
        "<li>",
        "</ul>",
        "<p>",
        "<div>",
        "</div>",
        "<h3>",
        "</h3>",
        "<br>",
        "<b>",
        "</a>",
        "<nav>",
    ],
    *[
        "<td rowspan=2>",
        "<a href='/t/1001'>",
        "<a href='http://[x'>",
        "<a href='#p'>",
        "<div id=p>",
        "<img alt=林知远>",
    ],
    *[
        "教授",
        "退休教师",
        "姓名",
        "：",
        "、",
        " ",
        "（",
        "）",
        "下页",
        "2",
        "Ann",
        "Whitlock",
        ", ",
        "Dr.",
        "a1@example.edu",
    ],
    *["<script>a=[{name:'顾明川',url:'\\u0001'}]</script>", "<script type='text/xml'><![CDATA[", "</script>", "<!--"],
]


def ruled_page(html, label="", rendered=False):
    return find_entries(outline_of(Page(url="https://example.edu/list", body=html.encode(), rendered=rendered)), label)


def people_of(ruled):
    return [describe(ruled, entry) for entry in ruled.entries]


def listed(names, layout=LAYOUTS[0]):
    return "".join(layout.format(n=n, name=name) for n, name in enumerate(names))


def test_records_and_the_headings_above_them():
    rows = listed(NAMES[:2], "<tr><td>{name}</td><td>t{n}x@example.edu</td></tr>")
    ruled = ruled_page(f"<h2>软件系</h2><h3>教授</h3><table><tr><th>姓名</th><th>邮箱</th></tr>{rows}</table>")
    assert [(each.name, each.line, each.record) for each in ruled.entries] == [
        ("林知远", 4, range(4, 6)),
        ("沈若溪", 6, range(6, 8)),
    ]
    assert ruled.headings_above(6) == (0, 1, 2, 3)


def test_every_value_quotes_the_page_and_no_column_label():
    header = "<tr><th>姓名</th><th>研究方向</th></tr>"
    ruled = ruled_page(f"<h2>软件系</h2><h3>教授</h3><table>{header}<tr><td>林知远</td><td>编译技术</td></tr></table>")
    assert {field: each.quote for field, each in people_of(ruled)[0].evidence.items()} == {
        Field.NAME: "林知远",
        Field.ROLE: "教授",
        Field.TITLE: "教授",
        Field.RESEARCH: "编译技术",
        Field.DEPARTMENT: "软件系",
    }


def test_the_link_that_led_here_is_a_heading_but_a_general_one_states_no_role():
    assert {person.role for person in people_of(ruled_page(listed(NAMES), "荣休教师"))} == {Role.EMERITUS}
    assert {Field.ROLE in person.evidence for person in people_of(ruled_page(listed(NAMES), "师资队伍"))} == {False}


def test_someone_whom_only_a_model_found_gets_their_row():
    ruled = ruled_page("<table><tr><td><a href='/t/9'>b3ll hoop3r</a></td><td>bh@example.edu</td></tr></table>")
    assert ruled.entries == []
    person = describe(ruled, ruled.entry_for("b3ll hoop3r", 0))
    assert (person.profile_url, person.emails) == ("https://example.edu/t/9", ("bh@example.edu",))


def test_a_name_is_kept_held_or_rejected_with_a_reason_by_its_score(monkeypatch):
    by_shape = {"cjk_strong|listed": 20, "cjk_strong|alone": 20, "rare_name|listed": 4.5, "rare_name|alone": 4.5}
    against = {"cjk_weak|listed": -5, "cjk_weak|alone": -5}
    monkeypatch.setattr(score, "rounds", lambda: [by_shape | against])
    ruled = ruled_page(listed([*NAMES, "乜知", "乜蛋"], "<li>{name}</li>"))
    held = [(each.name, hold.kind) for each in people_of(ruled) for hold in each.holds]
    assert (len(ruled.entries), held) == (5, [("乜知", HoldKind.LOW_CONFIDENCE)])
    assert [(each.text, words(each.reason)) for each in ruled.rejected] == [("乜蛋", "it doesn't look like a name")]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("共156条 1/8", 156),
        ("每页 14 记录 总共 32 记录", 32),
        ("Showing 1 - 20 of 1,204", 1204),
        ("Page 1 of 8", None),
        ("学院现有教职工共120人，其中教授40人。", None),
        ("共0条", None),
        ("共12条</p><p>共30条", None),
    ],
)
def test_stated_totals(text, total):
    assert ruled_page(f"<ul>{listed(NAMES)}</ul><p>{text}</p>").stated_total == total


def test_an_entry_with_no_name_read_is_a_gap_until_someone_names_it():
    ruled = ruled_page(listed([*NAMES[:2], "b3ll", *NAMES[2:]]))
    people = people_of(ruled)
    gap = missed_gap(ruled, people)
    assert (gap.kind, words(gap.reason)) == (
        GapKind.UNREAD,
        'no name was read in 1 of the entries, such as "b3ll"',
    )
    assert missed_gap(ruled, [*people, describe(ruled, ruled.entry_for("b3ll", 2))]) is None


def test_personal_addresses_with_no_owner_are_a_gap():
    ruled = ruled_page(listed(["b3ll hoop3r", "s4m p1ke", "j0 w4re"], "<p>{name}</p><p>t{n}x@example.edu</p>"))
    assert words(missed_gap(ruled, []).reason) == "3 personal emails on the page don't belong to anyone who was found"


@pytest.mark.parametrize("last", ["Email:", "Director"])
def test_the_last_line_is_not_above_a_name_on_the_first(last):
    def first_score(last):
        names = listed(["Oluwaseun Adeyemi", "Ann Lee", "Tom Price"], "<p>{name}</p>")
        return ruled_page(f"{names}{'<div>-</div>' * 3}<div>{last}</div>").entries[0].score

    assert first_score(last) == pytest.approx(first_score("-"), abs=0.001)


def test_the_last_line_is_not_above_a_heading_on_the_first():
    ruled = ruled_page(f"<div><a href='/a'>教授</a></div><ul>{listed(NAMES)}</ul><div><a href='/b'>副教授</a></div>")
    assert ruled.headings_above(1) == (0,)


def test_the_emails_of_contact_persons_are_no_gap():
    contacts = (
        "<p>联系人：王老师 wl@example.edu</p><p>联系人：李老师 lx@example.edu</p><p>联系人：赵老师 zq@example.edu</p>"
    )
    ruled = ruled_page(f"<ul>{listed(NAMES)}</ul><div>{contacts}</div>")
    assert missed_gap(ruled, people_of(ruled)) is None


def test_a_rendered_page_is_a_gap_only_while_it_is_unfilled():
    assert script_gap(ruled_page(listed(NAMES) + "<button>加载更多</button>", rendered=True)) is None
    assert script_gap(ruled_page("<li>{{item.name}}</li>", rendered=True)).kind is GapKind.NEEDS_BROWSER


@given(
    st.lists(
        st.tuples(st.sampled_from("林沈顾唐许韩陆"), st.text("知远若溪川雨桐望舒", min_size=1, max_size=2)).map(
            "".join
        ),
        min_size=3,
        max_size=30,
        unique=True,
    ),
    st.sampled_from(LAYOUTS),
)
def test_everyone_in_a_repeated_layout_is_sighted_in_order(names, layout):
    assert [each.name for each in ruled_page(listed(names, layout)).entries] == names


@given(st.lists(st.sampled_from(SCRAPS), max_size=60).map("".join))
def test_in_any_tag_soup_a_name_stands_in_its_record_and_links_are_web_addresses(html):
    ruled = ruled_page(html)
    people = people_of(ruled)
    for entry in ruled.entries:
        assert entry.line in entry.record
        assert find_name(entry.name, " ".join(ruled.outline.lines[n].text for n in entry.record))
    gaps = filter(None, [script_gap(ruled), missed_gap(ruled, people)])
    urls = [*next_pages(ruled.outline), *(each.profile_url for each in people), *(gap.url for gap in gaps)]
    assert all(url.startswith("https://example.edu/") for url in urls if url)


def test_a_surname_that_also_begins_words_starts_a_name_in_a_run_of_padded_names():
    ruled = ruled_page("<h2>教授</h2><p>林知远&nbsp; 沈若溪&nbsp; 顾&nbsp; 川&nbsp; 唐雨桐&nbsp; 代&nbsp; 岚</p>")
    assert [each.name for each in people_of(ruled)] == ["林知远", "沈若溪", "顾川", "唐雨桐", "代岚"]
