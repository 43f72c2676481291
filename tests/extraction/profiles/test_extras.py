"""What helps a student to choose: works, a home page, and research without junk."""

import pytest

import faculty_scraper as fs

URL = "https://cs.example.edu/people/lin.html"


def read(body, menu=""):
    page = (
        f"<html><head><title>林知远</title></head><body>{menu}<div><h1>林知远</h1><p>教授</p>{body}</div></body></html>"
    )
    return fs.extract_profile(page, URL, name="林知远")


def lines(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def test_a_citation_is_whole_whether_it_is_broken_over_lines_or_shares_one():
    found = read(
        lines(
            "代表性论文",
            "[1] Z. Lin and A. Lee, Stability of invented",
            "systems with switching, Journal of",
            "Examples, 12(3), 2021.",
            "①林知远. 虚构材料的表面改性. 示例学报，2019(7).②林知远. 虚构薄膜的接枝改性. 示例学报, 2023(1).",
            "论虚构文学中的时间与记忆问题",
            "《示例评论》2020年第5期",
            "2022年获示例省科技进步二等奖，排名第一",
            "林知远，一种虚构材料的制备方法，发明专利，2024",
            "示例大学信息学院 All Rights Reserved 2009-2025",
        )
    )
    assert found.recent_papers == [
        "林知远. 虚构薄膜的接枝改性. 示例学报, 2023(1).",
        "Z. Lin and A. Lee, Stability of invented systems with switching, Journal of Examples, 12(3), 2021.",
        "论虚构文学中的时间与记忆问题 《示例评论》2020年第5期",
        "林知远. 虚构材料的表面改性. 示例学报，2019(7).",
    ]


OLD, NEW = (
    "国家自然科学基金面上项目：虚构网络的稳定性研究，2018-2021",
    "示例省重点研发计划，虚构芯片关键技术，2023-2026，主持",
)


@pytest.mark.parametrize(
    "body",
    [
        lines("承担科研项目", f"1. {OLD}", f"2. {NEW}", "社会兼职", "2020-2024 示例学会理事"),
        lines("主持国家自然科学基金等项目10余项。", OLD, NEW, "国家杰出青年科学基金获得者"),
    ],
)
def test_grants_come_newest_first_with_or_without_a_heading(body):
    assert read(body).grants == [NEW, OLD]


def test_a_grant_in_a_table_is_its_row():
    row = "<tr><td>1</td><td>虚构网络的稳定性研究</td><td>国家自然科学基金</td><td>2021-2024</td></tr>"
    assert read(f"<h3>科研项目</h3><table>{row}</table>").grants == ["虚构网络的稳定性研究 国家自然科学基金 2021-2024"]


def test_an_english_project_is_a_grant_only_if_it_is_funded():
    items = "<li>Tidy: a parser for tables, 2022</li><li>NSF grant, Learning from Tables, 2021-2024 (PI)</li>"
    assert read(f"<h3>Projects</h3><ul>{items}</ul>").grants == ["NSF grant, Learning from Tables, 2021-2024 (PI)"]


@pytest.mark.parametrize(
    ("body", "homepage"),
    [
        ("个人主页：https://lin.example.org/", "https://lin.example.org/"),
        ("个人主页</p><p>www.lin.example.org", "http://www.lin.example.org"),
        (
            '<a href="https://lab.example.org">Lab website</a> <a href="/~lin">Personal page</a>',
            "https://cs.example.edu/~lin",
        ),
        ('I direct the <a href="https://lab.example.org/">Tables Lab</a>.', "https://lab.example.org/"),
        ('<a href="https://www.example.edu/">学校主页</a>', None),
        ('<a href="/">Homepage</a>', None),
        (f"个人主页：{URL}", None),
        ('Website: <a href="https://orcid.org/0000">ORCID</a>', None),
    ],
)
def test_a_home_page_is_their_own_site_or_their_groups(body, homepage):
    assert read(lines(body)).homepage == homepage


def test_a_menu_says_nothing_of_recruiting():
    menu = '<ul><li><a href="/zs">招生信息</a></li><li><a href="/zs2">欢迎报考</a></li></ul>'
    assert read(menu, menu).recruiting is None
    assert read(lines("2027年招收博士生1名。"), menu).recruiting_year == 2027


@pytest.mark.parametrize(
    ("body", "research"),
    [
        (lines("研究方向", "人气 33040", "复制地址"), []),
        (lines("研究方向：等几何分析、热等静压、计算力学等"), ["等几何分析", "热等静压", "计算力学"]),
        (lines("研究方向：编码理论，及其在通信中的应用"), ["编码理论，及其在通信中的应用"]),
        (
            lines("Research interests: ethics, the relations between thought, language and reason"),
            ["ethics", "the relations between thought, language and reason"],
        ),
        ("<h2>Research and Creative Interests</h2><p>Soft robots; origami</p>", ["Soft robots", "origami"]),
    ],
)
def test_research_has_no_junk_and_no_term_cut(body, research):
    assert read(body).research == research
