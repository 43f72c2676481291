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


@pytest.mark.parametrize(
    ("rows", "grants"),
    [
        (["国家自然科学基金面上项目，2020-2023，58万，主持", "示例省重点研发计划子课题（2021）"], []),
        (["林知远. 虚构材料的表面改性研究[J]. 示例学报, 2019, 12(7): 1-9."], []),
        (
            [
                "项目名称：虚构网络的稳定性研究",
                "项目来源：国家自然科学基金",
                "项目名称：虚构芯片关键技术",
                "项目来源：示例省科技厅",
            ],
            [
                "项目名称：虚构网络的稳定性研究 项目来源：国家自然科学基金",
                "项目名称：虚构芯片关键技术 项目来源：示例省科技厅",
            ],
        ),
        (
            ["国家自然科学基金面上项目", "虚构网络的稳定性研究", "国家社科基金青年项目", "虚构村庄的公共生活"],
            ["国家自然科学基金面上项目 虚构网络的稳定性研究", "国家社科基金青年项目 虚构村庄的公共生活"],
        ),
        (
            [
                "Learning from Invented Tables",
                "National Science Foundation, $500,000, 2021-2024",
                "Sorting Very Many Things",
                "ERC Starting Grant, 2016-2020",
            ],
            [
                "Learning from Invented Tables National Science Foundation, $500,000, 2021-2024",
                "Sorting Very Many Things ERC Starting Grant, 2016-2020",
            ],
        ),
    ],
)
def test_a_grant_has_a_title_and_may_take_several_lines(rows, grants):
    assert read(lines("科研项目", *rows)).grants == grants


def test_a_biography_gives_the_grants_that_it_names():
    found = read(
        lines("长期在示例大学任教。主持国家社科基金项目“虚构村庄的公共生活”，入选国家人才项目“青年拔尖人才计划”。")
    )
    assert found.grants == ["主持国家社科基金项目“虚构村庄的公共生活”"]


CITED = "Z. Lin, A. Lee and B. Chen, Stability of invented systems, Journal of Examples, 12(3): 1-9, 2021."
CHINESE = "林知远：《论虚构文学中的时间与记忆》，《示例评论》2020年第5期。"
CARD = '<div><div><a href="/p">{}</a></div><div>Zhiyuan Lin, Ann Lee</div><div>{}</div><a href="/c">[code]</a></div>'


@pytest.mark.parametrize(
    ("body", "papers"),
    [
        (lines("我们做过什么", CITED, CHINESE), [CITED, CHINESE]),
        (lines("主要期刊论文如下：", "虚构村庄的公共生活，示例研究，2019.3"), ["虚构村庄的公共生活，示例研究，2019.3"]),
        (lines(f"代表作：{CHINESE}"), [CHINESE]),
        (lines("论文", f"1. {CHINESE}2. {CITED}"), [CITED, CHINESE]),
        (
            lines(
                "论文",
                CITED,
                "doi:10.0000/example.2021.000001",
                "入选示例省青年拔尖人才（2022）",
                "第四届示例优秀论文奖（2021）",
            ),
            [CITED],
        ),
        (
            f"<h2>Publications</h2>{lines(CITED)}<h2>Out and about</h2>{lines('A walk across invented hills, 2023')}",
            [CITED],
        ),
        (
            "<h2>Selected Papers</h2>"
            + CARD.format("Sorting Very Many Things", "EXCONF 2024")
            + CARD.format("Learning from Invented Tables", "EXCONF 2023"),
            [
                "Sorting Very Many Things Zhiyuan Lin, Ann Lee EXCONF 2024",
                "Learning from Invented Tables Zhiyuan Lin, Ann Lee EXCONF 2023",
            ],
        ),
        (
            "<h2>Publications</h2>"
            + "".join(
                f"<article><h3>{title}</h3><p>Lin, Z. &amp; Lee, A., {year}, In: Examples. 12, 3.</p></article>"
                for title, year in (("Sorting very many things", 2024), ("Learning from invented tables", 2023))
            ),
            [
                "Sorting very many things Lin, Z. & Lee, A., 2024, In: Examples. 12, 3.",
                "Learning from invented tables Lin, Z. & Lee, A., 2023, In: Examples. 12, 3.",
            ],
        ),
        (
            "<h2>Publications</h2><ul><li><b>Z. Lin</b>, A. Lee (2024)<br>"
            "Sorting very many things<br><i>Journal of Examples</i></li>"
            "<li><b>Z. Lin</b> (2023)<br>Learning from invented tables<br><i>Examples</i></li></ul>",
            [
                "Z. Lin, A. Lee (2024) Sorting very many things Journal of Examples",
                "Z. Lin (2023) Learning from invented tables Examples",
            ],
        ),
        (
            "<h2>Publications</h2><table><tr><td><img src='a.png'></td><td><p><b>Sorting Very Many Things</b></p>"
            "<p>Zhiyuan Lin, Ann Lee</p><p>EXCONF, 2024</p><p>We sort them, and fast.</p></td></tr></table>",
            ["Sorting Very Many Things Zhiyuan Lin, Ann Lee EXCONF, 2024"],
        ),
    ],
)
def test_papers_are_whole_in_any_layout_and_nothing_else_is_among_them(body, papers):
    assert read(body).recent_papers == papers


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
        ('<a href="https://tables.example.org/">https://tables.example.org/</a>', "https://tables.example.org/"),
        ('<a href="https://tables.example.org/">Invented Tables Lab</a>', "https://tables.example.org/"),
        ('<a href="https://lin.example.org" title="Website"><i class="icon"></i></a>', "https://lin.example.org"),
        ('Website</p><p><a href="https://lin.example.org">Tables and more</a>', "https://lin.example.org"),
        ('更多信息见<a href="https://zhiyuanlin.example.org">这里</a>', "https://zhiyuanlin.example.org"),
        ("电话：5550 主页：lin.example.org/home", "http://lin.example.org/home"),
        ("课题组网站：http://tables.example.org", "http://tables.example.org"),
        ('<a href="https://lin.example.org">Página pessoal</a>', "https://lin.example.org"),
        ("邮箱：lin#mail.example.org", None),
        ('<a href="https://faculty.example.edu/">教师主页</a>', None),
        ('<a href="https://id.example.edu/logout">我的主页</a>', None),
        ("在读学生</p><p>周明远</p><p>个人主页：https://zhou.example.org", None),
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


@pytest.mark.parametrize(("local", "email"), [("whitfield", "whitfield@example.edu"), ("physics", None)])
def test_an_email_in_the_menu_of_their_own_site_is_theirs_if_it_is_their_surname(local, email):
    menu = f'<nav><a href="/">Home</a><a href="/talks">Talks</a><p>{local}@example.edu</p></nav>'
    page = f"<title>Ann Whitfield</title>{menu}<h1>Ann Whitfield</h1><p>I am a professor.</p>"
    assert fs.extract_profile(page, URL, name="Ann Whitfield").email == email
