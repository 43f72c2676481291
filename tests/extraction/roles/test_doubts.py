"""Not knowing is a result: the doubt in the row, and what other pages add."""

import asyncio

import pytest

from extraction.document.outline import outline_of
from extraction.people.merging import merge
from extraction.pipeline import find_entries, read_list
from extraction.profiles.reading import read_profile
from extraction.records import Page
from tests.extraction.roles.test_lists import CHINESE, NAMES, cards, read

TEN = [*NAMES, "Greta Halloran", "Hugo Brandvold", "Ines Carvalhal", "Jonas Ekwueme"]
PROFESSORS = ["Professor", "Associate Professor", "Assistant Professor"]


def everyone(posts):
    return read(cards([*PROFESSORS, *posts], TEN, ["people"] * 10), "Faculty and Staff")


@pytest.mark.parametrize(
    "posts",
    [["Porter", "Cook", "Gardener", "Driver", "Electrician", "Cleaner", "Janitor"], ["Väitöskirjatutkija"] * 7],
)
def test_known_jobs_are_left_out_and_keep_their_titles(posts):
    page = everyone(posts)
    assert [person.role == "faculty" for person in page.people] == [True] * 3 + [False] * 7
    assert ([person.title for person in page.people[3:]], page.flags) == (posts, [])


def test_an_unknown_title_is_kept_with_a_doubt_and_one_flag():
    page = everyone(["Zvejniekmeistars"] * 7)
    assert [person.doubt for person in page.people[:3]] == [None] * 3
    assert {(person.title, "Zvejniekmeistars" in person.doubt) for person in page.people[3:]} == {
        ("Zvejniekmeistars", True)
    }
    assert [flag.reason for flag in page.flags] == [f"7 roles are in doubt, for example {TEN[3]}"]


def test_subjects_in_a_section_of_teachers_are_no_titles():
    subjects, jobs = ["Geology", "Welding", "Nursing", "History"], ["Secretary", "Manager", "Technician", "Librarian"]
    body = f"<h2>Faculty</h2>{cards(subjects, TEN)}<h2>Staff</h2>{cards(jobs, TEN[4:], ['s'] * 4)}"
    assert [(each.role, each.title, each.doubt) for each in read(body).people[:4]] == [("faculty", None, None)] * 4


def names(people, folder="t"):
    return "<ul>{}</ul>".format("".join(f"<li><a href=/{folder}/{name}.htm>{name}</a>" for name in people))


def test_a_plain_line_that_looks_like_the_known_headings_is_one_too():
    body = f"<div class=s>退休教师</div>{names(CHINESE[:2])}<div class=s>教授</div>{names(CHINESE[2:4])}"
    people = read(f"{body}<div class=s>桃李芬芳</div>{names(CHINESE[4:])}", "师资队伍").people
    assert [(each.title, "桃李芬芳" in (each.doubt or "")) for each in people[2:]] == [("教授", False)] * 2 + [
        (None, True)
    ] * 2


ITEMS = ["特聘教授", "离退休教师", "在职教师"]


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (2, 1, 0), (2, 0, 1)])
@pytest.mark.parametrize(
    "item",
    [
        "<h3>{}</h3>",
        "<div><div><h3><a href=/{0}/>{0}</a></h3></div></div><hr>",
        "<div><h3><a href=/{0}/>{0}</a></h3>",
        "<dl><dt><a href=/{0}/>{0}</a></dt></dl>",
    ],
)
def test_a_side_menus_items_are_no_chain_of_headings(item, order):
    menu = "".join(item.format(ITEMS[n]) for n in order)
    people = read(f"{menu}<div><h4>教授</h4>{names(CHINESE)}</div>", "示例学院").people
    assert [(each.role, each.doubt) for each in people] == [("faculty", None)] * 6


def test_ranks_and_bands_under_a_heading_of_technicians_are_staff():
    body = f"<h3>专任教师</h3><h3>副高</h3>{names(CHINESE[:3])}<h3>实验技术人员</h3><h3>副高</h3>{names(CHINESE[3:])}"
    assert [each.role for each in read(body, "全体教师").people] == ["faculty"] * 3 + ["staff"] * 3


def test_a_technician_is_staff_unless_the_page_calls_them_a_supervisor():
    people = read(
        cards(["教授", "副教授", "实验师", "高级实验师", "高级实验师，硕士生导师"], CHINESE), "师资队伍"
    ).people
    assert [each.role for each in people] == ["faculty", "faculty", "staff", "staff", "faculty"]


def test_the_supervisor_on_a_card_is_not_its_title():
    people = read(cards(["导师：林知远教授"] * 4, CHINESE), "团队成员").people
    assert [(each.role == "faculty", each.title) for each in people if each.name in CHINESE] == [(False, None)] * 4


def test_a_band_of_several_posts_is_no_title_and_none_is_no_department():
    body = "".join(f"<div><h4>{name}</h4><p>所在系所：无</p></div>" for name in CHINESE)
    people = read(f"<h2>讲师、专职科研、博士后</h2>{body}", "师资队伍").people
    assert {(each.title, each.department) for each in people} == {(None, None)}


def listed(title, body, path):
    page = Page(url=f"https://example.edu/{path}", body=f"<meta charset=utf-8><title>{title}</title>{body}".encode())
    return list(asyncio.run(read_list(find_entries(outline_of(page)), None)).observations)


def with_first_profile(list_title, said):
    seen = listed(list_title, names(CHINESE), "list")
    html = f"<meta charset=utf-8><title>{CHINESE[0]}</title><h1>{CHINESE[0]}</h1>{said}<p>研究方向：量子光学</p>"
    profile = asyncio.run(read_profile([Page(url=seen[0].profile_url, body=html.encode())], CHINESE[0], None))
    return merge([*seen, profile.observation])


@pytest.mark.parametrize(
    ("said", "role"),
    [
        ("<p>职称：实验师</p>", "staff"),
        ("<p>PhD student</p>", "student"),
        ("<p>Väitöskirjatutkija</p>", "student"),
        ("<p>职称：副教授</p>", "faculty"),
        ("<p>副教授，曾在示例大学从事博士后研究。</p>", "faculty"),
    ],
)
def test_a_profiles_own_title_changes_the_role(said, role):
    assert [each.role for each in with_first_profile("教师名录", said)] == [role] + ["faculty"] * 5


@pytest.mark.parametrize(
    ("other_list", "post", "role"),
    [
        ("博士后", "", "postdoc"),
        ("实验技术人员", "实验师", "staff"),
        ("学院领导", "副院长", "faculty"),
        ("行政人员", "办公室主任", "faculty"),
    ],
)
def test_the_same_person_on_another_list(other_list, post, role):
    other = "".join(f"<li><a href=/t/{name}.htm>{name}</a><p>{post}</p>" for name in CHINESE[:3])
    seen = [*listed("教师名录", names(CHINESE), "all"), *listed(other_list, f"<ul>{other}</ul>", "other")]
    assert [each.role for each in merge(seen)] == [role] * 3 + ["faculty"] * 3


def test_the_nearest_breadcrumb_about_people_names_the_page():
    trail = "<p>当前位置：首页 > 师资队伍 > 退休教师 > 数学系</p>"
    assert {each.role for each in read(trail + names(CHINESE), "数学系").people} == {"emeritus"}


def test_a_few_marked_postdocs_say_nothing_of_the_unmarked():
    people = read(cards(["博士后"] * 2 + [""] * 4, CHINESE), "教师名录").people
    assert [(each.role, each.doubt) for each in people] == [("postdoc", None)] * 2 + [("faculty", None)] * 4


def test_a_job_in_a_biography_or_a_year_of_birth_gives_no_role():
    told = ["She was a secretary of the society.", "1970年生"] * 2
    assert {each.role for each in read(cards(told), "Faculty").people} == {"faculty"}


def test_the_authors_of_a_citation_are_nobody():
    authors = "Abara K, Voss T, Lind R, Okoro N, Brandt H, Roe A, Lee C, Tam W, " * 2
    assert read(f"<h2>院士</h2><p>1. {authors}Ng P (2019) On sorting. Examples 3: 1-9.</p>", "院士").people == []


def test_a_name_of_one_word_keeps_no_degree():
    rows = [
        "Wirawan, S.Kom., M.K.M",
        "Sutarno, S.E., S.Kom., M.TI",
        "Dewi Anggraini, S.Kom., M.M",
        "Pranoto, S.T., M.T",
    ]
    people = read("".join(f"<p>Nama: {row}</p><p>Jabatan: Dosen Tetap</p>" for row in rows), "Dosen").people
    assert [(each.name, each.held) for each in people] == [(row.split(",")[0], []) for row in rows]
