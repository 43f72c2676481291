"""Words beside a title that speak of someone else, of another place or of a subject."""

import asyncio

import pytest

from extraction.people.merging import merge
from extraction.profiles.reading import read_profile
from extraction.records import Page
from tests.extraction.roles.test_doubts import TEN, listed, names, with_first_profile
from tests.extraction.roles.test_lists import CHINESE, NAMES, RANKS, cards, read

CHINESE_RANKS = ["教授", "副教授", "教授", "讲师", "副教授"]


@pytest.mark.parametrize(
    ("post", "role"),
    [
        ("教授，美国示例大学访问学者", "faculty"),
        ("副教授，法学博士，兼职律师", "faculty"),
        ("教授，示例大学兼职教授", "faculty"),
        ("教授，研究方向：养老保障、延迟退休", "faculty"),
        ("教授，研究方向：退休、养老", "faculty"),
        ("教授，分管离退休工作", "faculty"),
        ("副教授，主要研究员工离职行为", "faculty"),
        ("讲师</p><p>职务：教学秘书", "faculty"),
        ("教授（兼职）", "adjunct"),
        ("教授（兼）", "adjunct"),
        ("教授，已退休", "emeritus"),
        ("教授，2019年退休", "emeritus"),
        ("示例大学退休教授", "emeritus"),
        ("教授（离退休）", "emeritus"),
        ("教授（退）", "emeritus"),
        ("博士生（导师：林知远教授）", "student"),
        ("2023级博士生，导师林知远教授", "student"),
        ("博士后，合作导师：林知远教授", "postdoc"),
        ("林知远教授课题组科研助理", "staff"),
        ("职称：讲师</p><p>职务：专职辅导员", "staff"),
        ("职称：副高</p><p>岗位类别：管理岗", "staff"),
    ],
)
def test_a_chinese_card(post, role):
    people = read(cards([*CHINESE_RANKS, post], CHINESE), "师资队伍").people
    assert [(each.name, each.role) for each in people] == [*zip(CHINESE, ["faculty"] * 5 + [role], strict=True)]


@pytest.mark.parametrize(
    ("post", "role"),
    [
        ("PhD student (advisor: Professor Barlow)", "student"),
        ("Postdoc (Host: Professor Lee)", "postdoc"),
        ("Secretary, Professor Lee’s office", "staff"),
        ("Lab Manager, Professor Smith Lab", "staff"),
        ("Sekretariat</p><p>Professur für Statistik", "staff"),
        ("Professur für Statistik", "faculty"),
        ("Undergraduate Advisor, Professor of History", "faculty"),
        ("Director, Professor Robotics Group", "faculty"),
        ("Professor (ret.)", "emeritus"),
        ("Colonel (Ret.), Lecturer", "faculty"),
    ],
)
def test_a_card_in_latin_letters(post, role):
    people = read(cards([*RANKS, post])).people
    assert [(each.name, each.role) for each in people] == [*zip(NAMES, ["faculty"] * 5 + [role], strict=True)]
    assert role in ("faculty", "emeritus") or "Prof" not in (people[-1].title or "")


def test_the_supervisor_on_a_students_line_is_no_row():
    body = "".join(f"<li>{name}，博士后，合作导师：林知远教授</li>" for name in CHINESE)
    people = read(f"<ul>{body}</ul>", "团队成员").people
    assert [(each.name, each.role) for each in people] == [(name, "postdoc") for name in CHINESE]


@pytest.mark.parametrize(
    ("said", "role"),
    [
        ("江知遥，2023级博士生，导师林知远教授。", "student"),
        ("PhD student (advisor: Professor Barlow)", "student"),
        ("江知遥，教授，已于2019年退休。", "emeritus"),
        ("江知遥（1931-2020），教授。长期从事光学研究，2020年3月在北京逝世。", "emeritus"),
        ("江知遥，教授。2015年从示例研究所退休，现任本院特聘教授。", "faculty"),
        ("江知遥，教授，主要研究养老保障与延迟退休。", "faculty"),
        ("江知遥，女，硕士研究生，主要从事光学教学。", "faculty"),
        ("江知遥，教授，美国示例大学访问学者。", "faculty"),
    ],
)
def test_the_opening_of_a_profile(said, role):
    first = with_first_profile("专任教师", f"<p>{said}</p>")[0]
    assert first.role == role
    assert role != "faculty" or not first.doubt


def test_an_office_on_a_profile_yields_to_the_rank():
    html = "<h1>Alice Thornbury</h1><p>Position: Director of the Computing Centre</p><p>Professor</p>"
    page = Page(url="https://example.edu/alice", body=html.encode())
    assert asyncio.run(read_profile([page], NAMES[0], None)).observation.role_signs == "profile:faculty3"


def test_someone_who_is_listed_as_serving_and_as_retired_has_a_doubt():
    seen = [*listed("专任教师", names(CHINESE), "all"), *listed("退休教师", names(CHINESE[:3]), "retired")]
    assert [bool(each.doubt) for each in merge(seen)] == [True] * 3 + [False] * 3


def sections(headings, people):
    return "".join(f"<h2>{text}</h2>{names(people[2 * n : 2 * n + 2])}" for n, text in enumerate(headings))


@pytest.mark.parametrize("subject", ["Student Development", "Higher Education and Student Affairs"])
def test_a_subject_about_students_is_no_office(subject):
    people = read(
        sections(["Curriculum Studies", subject, "Educational Psychology", "Literacy"], TEN), "Faculty"
    ).people
    assert [each.role for each in people] == ["faculty"] * 8


def test_supervisors_under_the_degrees_that_they_supervise_are_no_students():
    people = read(sections(["博士研究生", "硕士研究生"], CHINESE), "研究生导师").people
    assert [each.role for each in people] == ["faculty"] * 4


def test_subjects_that_look_like_names_are_headings_like_those_beside_them():
    people = [*CHINESE, "顾南风", "许清嘉", "韩子墨", "唐雨桐"]
    found = read(sections(["中国近现代史", "秦汉史", "世界史", "魏晋史", "文博"], people), "师资队伍").people
    assert [each.name for each in found] == people


def test_a_field_that_opens_like_a_name_is_a_heading_like_those_beside_it():
    fields = ["Greek and Roman Art", "Early Christian, Byzantine, and Medieval Art", "Art of South Asia"]
    body = "".join(
        f"<p><span>{field}</span></p>" + "".join(f"<p>{name}</p>" for name in TEN[3 * n : 3 * n + 3])
        for n, field in enumerate(fields)
    )
    assert [each.name for each in read(body, "Faculty").people] == TEN[:9]


def test_the_doctorate_on_a_supervisors_line_is_not_the_students():
    people = read(cards(["导师：林知远（2005年获示例大学博士学位）"] * 4, CHINESE), "团队成员").people
    assert [each.phd_year for each in people if each.name in CHINESE] == [None] * 4
