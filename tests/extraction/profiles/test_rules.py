from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from extraction.profiles.knowledge import NOTHING_KNOWN
from extraction.profiles.rules import read_by_rule
from extraction.records import Empty, Field, Page, Role, Supervises

HOME = "https://example.edu/people/lin/"


def page(html, url=HOME):
    return Page(url=url, body=html if isinstance(html, bytes) else html.encode())


def read(*pages, name="林望舒", link=HOME):
    return read_by_rule(pages, name, link, NOTHING_KNOWN).reading


def said(*rows, name="林望舒"):
    html = "".join(row if row.startswith("<") else f"<p>{row}</p>" for row in rows)
    return read(page(f"<div><h1>{name}</h1>{html}</div>"), name=name).observation


def pdf(*rows):
    writer = PdfWriter()
    sheet = writer.add_blank_page(600, 800)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = DictionaryObject(
        {NameObject("/F"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    )
    sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    stream = DecodedStreamObject()
    stream.set_data(f"BT /F 10 Tf 20 TL 50 750 Td {' '.join(f'({row}) Tj T*' for row in rows)} ET".encode())
    sheet.replace_contents(stream)
    writer.write(file := BytesIO())
    return file.getvalue()


def test_every_value_has_its_page_and_quote():
    person = said("职称：教授", "系别：声学系", "博士生导师", "邮箱：lws#example.edu", "研究方向：声学、振动")
    assert (person.title, person.department, person.supervises) == ("教授", "声学系", Supervises.DOCTORAL)
    assert {field: (each.url, each.quote) for field, each in person.evidence.items()} == {
        Field.TITLE: (HOME, "职称：教授"),
        Field.ROLE: (HOME, "教授"),
        Field.DEPARTMENT: (HOME, "系别：声学系"),
        Field.SUPERVISES: (HOME, "博士生导师"),
        Field.EMAIL: (HOME, "邮箱：lws#example.edu"),
        Field.RESEARCH: (HOME, "研究方向：声学、振动"),
    }


@pytest.mark.parametrize(
    ("rows", "title"),
    [
        (["2008.07-2012.11 示例大学 讲师", "2012.12-至今 示例大学 副教授"], "副教授"),
        (["林望舒，2005年毕业，同年留校任讲师，2009年晋升副教授，2015年晋升为教授。"], "教授"),
        (["林望舒2010年起在国外从事博士后研究，2014年加入示例大学任研究员。"], "研究员"),
        (["林望舒，博士，博士后，副教授。"], "副教授"),
        (["职称：正高级", "林望舒，研究员，长期在一线工作。"], "研究员"),
        (["职称：正高级"], "正高级"),
        (["林望舒，师从顾清和教授，曾任示例学院讲师。"], None),
        (["Director, Center for Ethics", "Ada Byron Professor of Philosophy"], "Ada Byron Professor of Philosophy"),
        (["<h2>Alumni</h2>", "Bo Chen, PhD 2020, now an Assistant Professor elsewhere"], None),
    ],
)
def test_the_title_is_the_present_one(rows, title):
    assert said(*rows).title == title


def test_being_addressed_as_professor_counts_only_where_nothing_else_does():
    def title(rest):
        return read(page(f"<h1>Professor Ann Lee</h1>{rest}"), name="Ann Lee").observation.title

    assert (title("<p>Associate Professor</p>"), title("")) == ("Associate Professor", "Professor")


def test_a_label_broken_over_the_lines_of_a_narrow_cell():
    assert said("<table><tr><td>研究<br>方向</td><td>遥感、测绘</td></tr></table>").research == ("遥感", "测绘")


def test_a_title_states_a_role():
    retired, serving = said("Professor Emerita", name="Ann Lee"), said("Professor", name="Ann Lee")
    assert (retired.role, retired.evidence[Field.ROLE].quote) == (Role.EMERITUS, "Professor Emerita")
    assert (serving.role, serving.role_signs) == (Role.FACULTY, "profile:faculty3")


def test_the_first_sentence_states_a_role():
    person = said("I am a second-year doctoral researcher working with Professor Roe on acoustics.", name="Ann Lee")
    assert person.role is Role.STUDENT


@pytest.mark.parametrize(
    ("rows", "emails"),
    [
        (["办公室：302 邮箱：k302@example.edu"], ("k302@example.edu",)),
        (["E-mail: sky7@example.org; lws@example.edu"], ("lws@example.edu", "sky7@example.org")),
        ([*["一段介绍。"] * 20, "欢迎同学们将简历发送至 sky7@example.edu"], ("sky7@example.edu",)),
        (["联系人：林老师，邮箱：lin2008@example.edu"], ("lin2008@example.edu",)),
        (["有意者请联系赵老师（zmm@example.edu）"], ()),
        (["For appointments contact Sam Ridley (sr12@example.edu)"], ()),
        (["1. A paper. Journal of Examples, 2020. Corresponding email: gu@example.edu"], ()),
        (["地址：学府路1号 邮编：100000 邮箱：jxgc@example.edu"], ()),
        (["课题组：顾清和团队 guqinghe@example.edu"], ()),
        (["联系我们", "邮箱：jxgc@example.edu"], ()),
        (['<div class="footer"><p>Email: jxgc@example.edu</p></div>'], ()),
    ],
)
def test_whose_address_it_is(rows, emails):
    assert said(*rows).emails == emails


def test_the_eight_newest_papers_are_taken_and_other_results_are_not():
    papers = [f"[{n}] Lin W. On the sorting of things. Journal of Examples, {2010 + n}." for n in range(1, 11)]
    person = said(
        "<h2>学术成果</h2>",
        *papers,
        "[11] 主持国家自然科学基金项目，排序研究，2025",
        "<h2>获奖</h2>",
        papers[0] + " 2026",
    )
    assert [paper[-5:-1] for paper in person.papers] == [str(year) for year in range(2020, 2012, -1)]
    assert person.papers[0] == "Lin W. On the sorting of things. Journal of Examples, 2020."
    assert "sorting" not in person.biography


def test_a_citation_may_take_several_lines_or_have_its_year_in_a_heading():
    person = said(
        "<h2>Publications</h2><h3>2024</h3><ul><li>A. Lee. On the sorting of many things.</li></ul>",
        "<p>A. Lee and B. Chen<br>On the counting of few things<br>Journal of Examples, 2025</p>",
        name="Ann Lee",
    )
    assert person.papers == (
        "A. Lee and B. Chen On the counting of few things Journal of Examples, 2025",
        "A. Lee. On the sorting of many things. (2024)",
    )


def test_private_values_leave_the_biography_and_quotes_and_hold_nobody():
    person = said("林望舒，1981年3月生，教授，手机：13900000000，喜欢把海洋声学讲给每一位新来的同学听。")
    assert "海洋声学" in person.biography
    assert (person.title, person.holds) == ("教授", ())
    assert "1981" not in person.model_dump_json() and "139" not in person.model_dump_json()


def test_a_tab_of_the_profile_is_asked_for_and_read_but_not_the_departments_page():
    home = page(
        '<h1>林望舒</h1><p>lws@example.edu</p><a href="work.html">研究方向</a><br><a href="/work.html">研究领域</a>'
    )
    tab = page("<h2>研究方向</h2><p>声学、振动</p>", f"{HOME}work.html")
    assert read(home).sub_pages == (tab.url,)
    person = read(home, tab).observation
    assert (person.research, person.evidence[Field.RESEARCH].url) == (("声学", "振动"), tab.url)


def test_nothing_is_asked_for_when_nothing_is_lacking():
    html = '<h1>林望舒</h1><p>lws@example.edu</p><p>研究方向：声学</p><iframe src="a.html"></iframe>'
    assert read(page(html)).sub_pages == ()


def test_a_frameset_is_read_through_its_frames():
    outer = page('<frameset><frame src="menu.html"><frame src="main.html"></frameset>')
    menu = page("<p>邮箱：jxgc@example.edu</p>", f"{HOME}menu.html")
    main = page("<h1>林望舒</h1><p>研究方向：声学</p>", f"{HOME}main.html")
    assert read(outer).sub_pages == (menu.url, main.url)
    person = read(outer, menu, main).observation
    assert (person.research, person.emails, person.empty) == (("声学",), (), {})


def test_research_is_found_in_a_linked_cv_but_not_in_someone_elses():
    home = page('<h1>Ann Lee</h1><p>Lecturer</p><p><a href="cv.pdf">Curriculum vitae</a></p>')
    rows = ["Email: x7@example.edu", "My research interests include glaciers, sea ice and", "snow, and avalanches."]
    assert read(home, name="Ann Lee").sub_pages == (f"{HOME}cv.pdf",)
    person = read(home, page(pdf("Ann Lee", *rows), f"{HOME}cv.pdf"), name="Ann Lee").observation
    assert (person.emails, person.research) == (("x7@example.edu",), ("glaciers", "sea ice and snow", "avalanches"))
    assert read(home, page(pdf("Bo Chen", *rows), f"{HOME}cv.pdf"), name="Ann Lee").observation.emails == ()


@pytest.mark.parametrize("body", [b"%PDF-1.4 damaged", b"PK\x03\x04 a Word file"])
def test_a_file_that_cannot_be_read_says_so(body):
    assert read(page(body)).observation.empty[Field.EMAIL] is Empty.PROFILE_UNREADABLE


def test_a_link_that_is_sent_on_to_the_front_page_gives_nothing():
    front = page("<h3>林望舒</h3><p>邮箱：jxgc@example.edu</p>", "https://example.edu/")
    person = read(front).observation
    assert (person.emails, person.empty[Field.EMAIL], person.profile_url) == ((), Empty.PROFILE_WRONG, HOME)


def test_a_rendered_page_never_asks_for_the_browser_again():
    html = b"<h1>Ann Lee</h1><p>Email: <script>document.write(a)</script></p>"
    person = read(Page(url=HOME, body=html, rendered=True), name="Ann Lee").observation
    assert Empty.NEEDS_BROWSER not in person.empty.values()


TAGS = "<p> </p> <li> <td> <tr> <h2> <br> <a> <ul> <img>"
TEXTS = "林望舒 研究方向 论文 职称 ： 教授 博导 声学、振动 邮箱 a1@example.edu 2020 ©"


@given(st.lists(st.sampled_from(TAGS.split() + TEXTS.split()), max_size=40))
def test_any_page_is_read_and_every_value_stands_on_it(parts):
    html = "<h1>林望舒</h1>" + "".join(parts)
    person = read(page(html)).observation
    values = {Field.TITLE: person.title, Field.EMAIL: person.emails, Field.RESEARCH: person.research}
    assert {field for field, value in values.items() if value} == set(values) & set(person.evidence)
    assert all(email.endswith("a1@example.edu") for email in person.emails)
