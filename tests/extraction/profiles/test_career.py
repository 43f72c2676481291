"""The doctorate's year, leave, programmes and scholarly ids: from the person's own lines, or empty."""

from datetime import UTC, date, datetime, timedelta

import pytest

import faculty_scraper as fs
from extraction.fields.leave import leave_in
from extraction.people.early_career import is_early_career
from extraction.people.person import Person
from extraction.records import Leave

URL = "https://cs.example.edu/people/lin.html"
THIS_YEAR = date.today().year


def read(*rows, name="林知远", title=None):
    body = "".join(row if row.startswith("<") else f"<p>{row}</p>" for row in rows)
    page = f"<html><head><title>{title or name}</title></head><body><div><h1>{name}</h1>{body}</div></body></html>"
    return fs.extract_profile(page, URL, name=name)


def table(*rows):
    return "<table>" + "".join("<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in rows) + "</table>"


@pytest.mark.parametrize(
    ("rows", "year"),
    [
        (["2012年获示例大学博士学位，2014年加入本院。"], 2012),
        (["1998年、2001年和2005年分别获示例大学学士、硕士和博士学位。"], 2005),
        (["2004年和2009年在示例大学分别获得学士学位和博士学位，2009-2011年从事博士后研究。"], 2009),
        (["2006年本科毕业于示例大学，2011年博士毕业于样本大学，同年留校。"], 2011),
        (["98年获示例大学理学博士学位。"], 1998),
        (["2001年入示例大学师从周明远院士攻读博士学位，2005年获工学博士。"], 2005),
        (["教育经历", "2008.09-2013.06 示例大学 博士", "2011.01-2012.01 样本大学 联合培养博士"], 2013),
        (["教育经历", "2008/09 – 2014/06，示例大学，物理学，硕博连读，导师：周明远教授"], 2014),
        (["教育经历", table(["2005-2010", "示例大学", "博士"], ["2001-2005", "示例大学", "学士"])], 2010),
        (["教育经历", "2005.9-2010.6", "示例大学 博士", "2001.9-2005.6", "示例大学 学士"], 2010),
        (
            ["教育经历", "<ul><li><p>2013.9 -- 2018.6</p><p>示例大学</p><p>力学</p><p>博士研究生毕业</p></li></ul>"],
            2018,
        ),
        (["教育经历", "博士（2003-2007）：示例大学", "硕士（2000-2003）：示例大学"], 2007),
        (["个人简介", "示例大学学士（2002）、博士（2008），样本大学博士后（2010）。"], 2008),
        (["2015年博士毕业后留校任教于示例大学。"], 2015),
        (["Ph.D., Example University, 2004"], 2004),
        (["Education", "B.S. 1999, M.S. 2001, Ph.D. 2005, Example University"], 2005),
        (["Education", "PhD, Example University, 2001–06"], 2006),
        (["Education", "PhD '09, Example University"], 2009),
        (["Education", "Sep 2010 - Jun 2015: PhD in Physics, Example University"], 2015),
        (["She received the B.S. and Ph.D. degrees from Example University in 2003 and 2008, respectively."], 2008),
        (["She received the B.S. degree in 2000 and the Ph.D. degree in physics in 2006."], 2006),
        (["He got his BA, MA, and PhD from Example University in 1990, 1992, and 1997."], 1997),
        (["In 2016, I completed my PhD at Example University, advised by Prof. Bo Chen."], 2016),
        (["Possui graduação (1992), mestrado (1995) e doutorado em Biologia pela Universidade Exemplo (1999)."], 1999),
        (["博士，教授，博士生导师。2005年加入示例大学。"], None),
        (["教育经历", "2021.09至今 示例大学 在职攻读博士"], None),
        (["2019年起在示例大学攻读博士学位。"], None),
        (["2008年获示例大学优秀博士学位论文奖。"], None),
        (["2010-2012年在示例大学从事博士后研究。"], None),
        (["2003年获示例大学硕士学位，后获博士学位。"], None),
        (["指导学生", "周明远，示例大学博士，2016-2020"], None),
        (["<h2>Alumni</h2>", "Bo Chen, PhD 2020, now at Example University"], None),
        (["Education", "PhD (expected 2031), Example University"], None),
        (["Honorary doctorate, Example University, 2015"], None),
        (["She received her PhD from Example University and joined the faculty in 2012."], None),
        (["She joined Example University in 2012 after receiving her PhD from Sample University."], None),
        (["教育经历", "1993-1997 示例大学 博士", "1999-2003 样本大学 博士"], None),
    ],
)
def test_the_year_is_that_in_which_their_own_doctorate_was_given(rows, year):
    assert read(*rows).phd_year == year


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("On leave 2030-31", "2030-07-01", "2031-08-31"),
        ("(on sabbatical Fall 2030 and Spring 2031)", "2030-08-01", "2031-06-30"),
        ("I am on research leave until March 2031.", None, "2031-03-31"),
        ("On leave from September 2030 to June 2031.", "2030-09-01", "2031-06-30"),
        ("On leave at Example Labs since 2030.", "2030-01-01", None),
        ("Currently on leave.", None, None),
        ("2030年9月至2031年8月学术休假", "2030-09-01", "2031-08-31"),
    ],
)
def test_a_leave_has_the_dates_that_the_page_gives(text, start, end):
    assert leave_in([text]).value == Leave(start=start, end=end)


@pytest.mark.parametrize(
    ("text", "on_leave"),
    [
        (f"On leave {THIS_YEAR}", True),
        (f"On leave, Spring {THIS_YEAR - 1}", None),
        (f"On leave, Fall {THIS_YEAR + 1}", None),
        ("I am currently on sabbatical.", True),
        ("She wrote the book while on leave in Rome.", None),
        ("Her research is on parental leave and wages.", None),
        ('<p><a href="/leave">Faculty on leave</a></p>', None),
        ("2012-2013, Visiting Professor (on sabbatical), Example University", None),
    ],
)
def test_a_leave_counts_only_while_it_lasts(text, on_leave):
    assert read("Professor", text, name="Ann Lee").on_leave is on_leave


@pytest.mark.parametrize(("days", "on_leave"), [(300, True), (400, None)])
def test_a_stored_leave_with_no_end_lapses_a_year_after_its_page_was_read(days, on_leave):
    seen = (datetime.now(UTC) - timedelta(days=days)).isoformat()
    assert Person(id="p", name="Ann Lee", leave=Leave(), last_seen=seen).on_leave is on_leave


@pytest.mark.parametrize(
    ("rows", "programmes"),
    [
        (
            ["招生专业：081200计算机科学与技术、085400电子信息（专业学位）"],
            "081200计算机科学与技术|085400电子信息（专业学位）",
        ),
        (
            ["招生专业", "070101-基础数学", "070104-应用数学", "招生方向", "代数几何", "教育背景"],
            "070101-基础数学|070104-应用数学|代数几何",
        ),
        (
            ["招生方向", "博士：081000 信息与通信工程", "硕士：085400 电子信息", "欢迎同学们报考！"],
            "081000 信息与通信工程|085400 电子信息",
        ),
        (["招生方向", "可在图论、组合优化研究方向招收博士研究生。"], "图论|组合优化"),
        ([table(["招生专业", "招生类别", "学院"], ["0802机械工程", "博士", "机械学院"])], "0802机械工程"),
        ([table(["招生方向", "建筑材料"], ["个人爱好", "登山"])], "建筑材料"),
        (["招生方向：暂无", "登山和摄影"], ""),
        (["招生方向", "每年招收2名硕士生。"], ""),
        (['<p><a href="/zs">招生专业</a></p>', "通知公告"], ""),
    ],
)
def test_programmes_keep_their_codes(rows, programmes):
    assert "|".join(read("教授", *rows).programmes) == programmes


ORCID, OTHER_ORCID = "https://orcid.org/0000-0000-0000-001X", "https://orcid.org/0000-0000-0000-0028"
SCHOLAR = "https://scholar.google.com/citations?user=aaaaaaaAAAAJ"


@pytest.mark.parametrize(
    ("row", "ids"),
    [
        (f'<a href="{ORCID}"><img src="id.png"></a>', [ORCID, None, None]),
        ("ORCID: 0000-0000-0000-001X", [ORCID, None, None]),
        (
            '<a href="https://scholar.google.com.hk/citations?hl=en&user=aaaaaaaAAAAJ">谷歌学术</a>',
            [None, SCHOLAR, None],
        ),
        (
            '<a href="http://dblp.uni-trier.de/pid/00/0000-1.html">DBLP</a>',
            [None, None, "https://dblp.org/pid/00/0000-1"],
        ),
        ("ORCID: 0000-0000-0000-0011", [None] * 3),
        (f'I work with <a href="{SCHOLAR}">Bo Chen</a>.', [None] * 3),
        (f'<p><a href="{ORCID}">ORCID</a> <a href="{OTHER_ORCID}">ORCID</a></p>', [None] * 3),
        ('<a href="https://scholar.google.com/scholar?q=ann+lee">Google Scholar</a>', [None] * 3),
    ],
)
def test_a_scholarly_id_is_their_own_and_has_one_form(row, ids):
    person = read("Professor", row, name="Ann Lee")
    assert [person.orcid, person.scholar, person.dblp] == ids


def test_a_colleagues_id_on_a_shared_page_stays_theirs():
    rows = ["Professor of Physics", "<h1>Thomas Whitfield</h1>", "Professor", f'<p><a href="{ORCID}">ORCID</a></p>']
    assert read(*rows, name="Ann Lee", title="People").orcid is None


def test_the_latest_papers_year_may_come_from_its_heading():
    papers = ["<h2>Publications</h2><h3>2024</h3><ul><li>A. Lee. On the sorting of many things.</li></ul>"]
    assert read(*papers, name="Ann Lee").latest_paper_year == 2024


@pytest.mark.parametrize(
    ("title", "year", "early"),
    [
        ("青年研究员", None, True),
        ("准聘副教授", None, True),
        ("Assistant Professor of Physics", None, True),
        ("教授", 2024, True),
        ("讲师", 1999, False),
        ("教授", None, False),
        ("Professor of Physics", None, False),
        ("副教授", None, None),
        ("Lecturer", None, None),
        (None, None, None),
    ],
)
def test_early_career_goes_by_the_year_and_then_by_the_rank(title, year, early):
    person = Person(id="p", name="Ann Lee", title_raw=title, phd_year=year)
    assert is_early_career(person, date(2030, 1, 1)) is early


@pytest.mark.parametrize(
    ("rows", "title"),
    [
        (["Associate Professor of Physics | Undergraduate Advisor"], "Associate Professor of Physics"),
        (["Hale Family Professor", "I am the Hale Family Assistant Professor."], "Hale Family Assistant Professor"),
        (["Hale Family Professor", "I was the Hale Family Assistant Professor."], "Hale Family Professor"),
    ],
)
def test_the_title_keeps_its_grade(rows, title):
    assert read(*rows, name="Ann Lee").title == title
