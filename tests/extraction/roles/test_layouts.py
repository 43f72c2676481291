"""Who is a mentor, however a school lays out its groups and words its cards."""

import pytest

from tests.extraction.roles.test_lists import CHINESE, NAMES, cards, read

TEACHERS, OTHERS = CHINESE[:3], CHINESE[3:]
MORE = ["魏南乔", "钟既明", "白星野"]


def links(names):
    return "<ul>" + "".join(f'<li><a href="/t/{name}.htm">{name}</a></li>' for name in names) + "</ul>"


def table(*rows):
    cells = ("".join(f"<td><p>{cell}</p></td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def sheet(body, title="师资队伍"):
    """Return the mentors. One with a doubt has a question mark."""
    people = read(body, title).people
    return [person.name + "?" * bool(person.doubt) for person in people if person.role == "faculty" and not person.held]


@pytest.mark.parametrize(
    "body",
    [
        f'<p><img src=a.png alt="教授"></p>{links(TEACHERS)}<p><img src=b.png alt="行政人员"></p>{links(OTHERS)}',
        table(["教<br>授", " ".join(TEACHERS)], ["行<br>政<br>人<br>员", " ".join(OTHERS)]),
        f"<p>教授：{'、'.join(TEACHERS)}；行政人员：{'、'.join(OTHERS)}</p>",
        f"<p>教授3人：{'、'.join(TEACHERS)}</p><p>行政人员3人：{'、'.join(OTHERS)}</p>",
        f"<h3>教授 / Professor</h3>{links(TEACHERS)}<h3>行政人员 / Team</h3>{links(OTHERS)}",
        f"<h3>教授</h3><p>Faculty</p>{links(TEACHERS)}<h3>行政人员</h3><p>Faculty</p>{links(OTHERS)}",
        table(["教研室", "教授", "博士后"], *zip(["力学", "光学", "热学"], TEACHERS, OTHERS, strict=True)),
        table(["姓名", "所属部门"], *([n, "光学系"] for n in TEACHERS), *([n, "学院办公室"] for n in OTHERS)),
        table(*([n, "教授"] for n in TEACHERS), *([n, "实验技术人员"] for n in OTHERS)),
        table(["姓名", "职称", "备注"], *([n, "教授", ""] for n in TEACHERS), *([n, "教授", "已退休"] for n in OTHERS)),
        f"<h3>教授</h3>{links([*TEACHERS, *(f'{name}（1921-2008）' for name in OTHERS)])}",
        f"<h3>教授</h3>{links(TEACHERS)}<h3>讲座教授</h3>{links(OTHERS)}",
        f"<h3>专任教师</h3>{links(TEACHERS)}<h3>非全职教师</h3>{links(OTHERS)}",
    ],
)
def test_the_others_are_told_from_the_teachers(body):
    assert sheet(body) == TEACHERS


def test_a_heading_with_a_tag_around_each_character_stays_above_the_ranks():
    def row(heading):
        return f"<tr><td colspan=2><p>&nbsp;</p><p><span>{'</span><span>'.join(heading)}</span></p><p><p></td></tr>"

    ranked = "<tr><td><p><b>研究员</b></p></td><td><p>{}</p></td></tr>"
    body = row("专任教师") + ranked.format(" ".join(TEACHERS)) + row("行政人员") + ranked.format(" ".join(OTHERS))
    assert sheet(f"<table>{body}</table>") == TEACHERS


def test_a_subject_ends_the_retired_section_before_it():
    body = f"<div class=a>中国哲学</div>{links(TEACHERS)}<div class=b>退休教师</div>{links(OTHERS)}"
    assert sheet(f"{body}<div class=a>逻辑学</div>{links(MORE)}") == TEACHERS + MORE


def test_a_subject_is_no_unknown_kind_of_people():
    body = f"<h3>世界史</h3>{links(TEACHERS)}<h3>药物化学</h3>{links(MORE)}<h3>讲师</h3>{links(OTHERS)}"
    assert sheet(body) == TEACHERS + MORE + OTHERS


def test_an_unknown_kind_of_people_beside_the_professors_is_a_doubt():
    people = read(f"<h3>教授</h3>{links(TEACHERS)}<h3>非事业编人员</h3>{links(OTHERS)}", "师资队伍").people
    assert [person.name for person in people if person.doubt] == OTHERS


def test_a_subject_that_is_named_like_an_office_keeps_its_people_with_a_doubt():
    areas = {"Marketing": NAMES[:2], "Algebra": NAMES[2:4], "Management": NAMES[4:]}
    body = "".join(f"<h2>{area}</h2>{links(names)}" for area, names in areas.items())
    assert sheet(body, "Faculty") == [*NAMES[:4], *(f"{name}?" for name in NAMES[4:])]


@pytest.mark.parametrize("site", ["Department of Human Resources", "Hotel Management", "Example Technical College"])
def test_the_name_of_the_site_gives_no_role(site):
    assert sheet(cards(["Lecturer"] * 6), f"Directory | {site}") == NAMES


@pytest.mark.parametrize(
    "about",
    [
        "管理学博士、管理学博士后；示例大学商学院讲师",
        "男，1975年生，示例大学博士，海滨大学博士后，海滨大学访问学者，现为示例大学讲师，兼任示例学会理事，著有两书",
        "海滨大学访问学者</p><p>讲师",
        "2015-2017 海滨大学 博士后</p><p>讲师",
        "工作经历：海滨大学博士后</p><p>讲师",
        "社会兼职：海滨大学客座教授</p><p>讲师",
        "曾任辅导员、教学秘书，现任讲师",
        "研究生 / 博士</p><p>讲师",
    ],
)
def test_a_post_that_is_past_or_elsewhere_takes_nobody_out(about):
    people = read(cards([about] * 6, CHINESE), "师资队伍").people
    assert [(person.role, person.title, person.doubt) for person in people] == [("faculty", "讲师", None)] * 6


@pytest.mark.parametrize("about", ["会计学系", "中国注册会计师", "示例学会秘书长", "办公室 A501"])
def test_what_only_holds_the_word_for_a_job_is_no_job(about):
    people = read(cards([about] * 6, CHINESE), "专任教师").people
    assert {person.role for person in people} == {"faculty"}
    assert {person.title for person in people}.isdisjoint(["会计", "会计师", "秘书"])


def test_a_supervisor_is_not_their_own_student():
    rows = (["光学", "、".join(names)] for names in (TEACHERS, OTHERS))
    assert sheet(table(["专业", "导师"], *rows), "研究生导师") == CHINESE


def test_chinese_research_ranks_in_english_are_faculty():
    posts = [
        "Professor",
        "Lecturer",
        "Lecturer",
        "Assistant research fellow",
        "Associate Researcher",
        "Experimentalist",
    ]
    assert sheet(cards(posts), "Faculty") == NAMES[:5]


@pytest.mark.parametrize("heading", ["Faculty & Staff Emeriti", "Visiting Scholars and Fellows"])
def test_a_mark_covers_every_part_of_its_heading(heading):
    assert sheet(f"<h2>Faculty</h2>{links(NAMES[:3])}<h2>{heading}</h2>{links(NAMES[3:])}", "People") == NAMES[:3]


def test_a_rank_counts_under_a_wrong_label():
    rows = (["Professor", name] for name in NAMES)
    assert {person.title for person in read(table(["Degree", "Name"], *rows)).people} == {"Professor"}


def test_a_town_between_a_name_and_its_rank_is_nobody():
    rows = zip(CHINESE, ["苏州", "金华", "温州"] * 2, ["教授"] * 6, strict=True)
    assert [(person.name, person.title) for person in read(table(*rows)).people] == [(n, "教授") for n in CHINESE]


def test_a_labelled_name_has_no_doubt_though_it_opens_with_a_word():
    names = [*TEACHERS, "黄海舒", "江海舒"]
    body = "".join(f"<div><p>姓名：{name}</p><p>职称：教授</p><p>研究方向：国际法</p></div>" for name in names)
    assert sheet(body) == names


def test_whoever_posted_the_page_is_not_on_it():
    assert sheet(f"<p>发布者：魏南乔</p>{links(CHINESE)}<p>责任编辑：魏南乔</p>", "教授") == CHINESE


@pytest.mark.parametrize("honorific", ["DR.", "Ir Prof. ", "Puan "])
def test_an_honorific_is_no_part_of_the_name(honorific):
    assert sheet(cards(["Professor"] * 6, [f"{honorific}LIM Siew Mei", *NAMES[1:]]))[0] == "LIM Siew Mei"
