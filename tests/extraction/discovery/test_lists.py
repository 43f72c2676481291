import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.discovery.leads import Arrival
from extraction.discovery.lists import find_lists
from extraction.document.outline import outline_of
from extraction.records import Evidence, Field, Observation, Page, PageKind

CS = "https://cs.example.edu"
WWW = "https://www.example.edu"


def links(*pairs: str) -> str:
    """Each pair is `label=address`."""
    return "".join('<li><a href="{2}">{0}</a></li>'.format(*pair.partition("=")) for pair in pairs)


def menu(heading: str, *pairs: str) -> str:
    return links(heading).removesuffix("</li>") + f"<ul>{links(*pairs)}</ul></li>"


def found(url, html, people=0, start=None, profiles=()):
    outline = outline_of(Page(url=url, body=html.encode()))
    ann = Observation(
        kind=PageKind.LIST, url=url, name="Ann Lee", evidence={Field.NAME: Evidence(url=url, quote="Ann Lee")}
    )
    listed = [ann.model_copy(update={"profile_url": link}) for link in profiles] + [ann] * (people - len(profiles))
    lists = find_lists(outline, Arrival(start or url), listed).links
    return sorted(f"{link.label}={link.url.removeprefix(CS).removeprefix(WWW)}" for link in lists)


def test_a_chinese_home_page_leads_to_its_lists_and_to_nothing_else():
    people = menu(
        "师资队伍=/1.htm",
        "教　授=/1.htm",
        "公共政策系=/2.htm",
        "有机化学=/3.htm",
        "荣休教师=/4.htm",
        "人事政策=/5.htm",
        "博士后=/6.htm",
    )
    others = menu("研究生培养=/7.htm", "博士生导师=/8.htm", "软件研究所=/9.htm") + menu(
        "诚聘英才=/10.htm", "教师=/11.htm"
    )
    news = links(
        "我院教师王芳获奖=/info/1/2.htm", "教师=https://math.example.edu/1.htm", "Faculty=/en/1.htm", "教师名录=/a.pdf"
    )
    assert found(f"{CS}/", f"<ul>{links('首页=/')}{people}{others}</ul><ul>{news}</ul>") == [
        "公共政策系=/2.htm",
        "博士生导师=/8.htm",
        "教 授=/1.htm",
        "教师名录=/a.pdf",
        "有机化学=/3.htm",
        "荣休教师=/4.htm",
    ]


@pytest.mark.parametrize(
    "label",
    [
        "People",
        "Our Faculty",
        "Academic Staff",
        "Corpo Docente",
        "Enseignants-chercheurs",
        "Professoren",
        "教員紹介",
        "교수진",
        "師資陣容",
        "Преподаватели",
    ],
)
def test_many_languages(label):
    assert found(f"{CS}/", links("Home=/", f"{label}=/x")) == [f"{label}=/x"]


@pytest.mark.parametrize(
    "label",
    [
        "Faculty of Law",
        "Faculty News",
        "For Faculty",
        "Professor Ann Lee",
        "Graduate Students",
        "王芳教授",
        "教师资格证",
        "教师招聘",
    ],
)
def test_labels_that_only_mention_teachers(label):
    assert found(f"{CS}/", links("Home=/", f"{label}=/x")) == []


def test_from_one_tab_to_those_beside_it():
    side = f"<ul>{links('软件研究所=/a/list.htm', '网络研究所=/b/list.htm', '学院办公室=/c/list.htm')}</ul>"
    assert found(f"{CS}/a/list.htm", side + f"<p>{links('首页=/', '新闻=/n')}", people=20) == ["网络研究所=/b/list.htm"]


def test_a_side_bar_under_a_heading_that_is_no_link():
    side = f"<div><h2>师资力量</h2><ul>{links('软件研究所=/a.htm', '欧阳修=/p/1.htm')}</ul></div>"
    assert found(f"{CS}/hub.htm", side) == ["软件研究所=/a.htm"]


def test_a_professors_laboratory_is_no_list():
    card = links("Ann Lee=/lee", "Vision Laboratory=/vision", "Members=/groups/vision/members")
    assert found(f"{CS}/people", f"<div><h2>Professors</h2>{card}</div>", people=9, profiles=[f"{CS}/lee"]) == []


def test_a_box_on_the_home_page_leads_on_by_its_more():
    box = "<div><h2>师资队伍</h2><a href=/all.htm>更多</a></div><div><h2>新闻</h2><a href=/n.htm>更多</a></div>"
    assert found(f"{CS}/", box) == ["=/all.htm"]


def test_the_way_up_is_taken_from_a_rank_but_not_from_the_whole_list():
    top = links("首页=/", "师资队伍=/szdw.htm")
    assert found(f"{CS}/szdw/js.htm", f"<title>教授-计算机学院</title>{top}", people=20) == ["师资队伍=/szdw.htm"]
    assert found(f"{CS}/szdw/ml.htm", f"<title>教师名录-计算机学院</title>{top}", people=20) == []


def test_initials_give_way_to_all():
    letters = [f"{letter}=/people?by={letter}" for letter in "ABCDE"]
    here = f"{CS}/people?by=A"
    assert found(here, f"<ul>{links(*letters)}</ul>", people=9) == [f"=/people?by={letter}" for letter in "BCDE"]
    assert found(here, f"<ul>{links(*letters, 'All=/people?by=')}</ul>", people=9) == ["=/people?by="]
    assert found(f"{CS}/people", f"<ul>{links(*letters, 'All=/people')}</ul>", people=90) == []


def test_frames_of_the_same_organisation():
    frames = (
        "<iframe src=list.htm></iframe><iframe src=//hr.example.edu/t></iframe><iframe src=//example.com/map></iframe>"
    )
    assert found(f"{CS}/", frames) == ["=/list.htm", "=https://hr.example.edu/t"]


def test_a_frame_takes_its_label_from_the_page_around_it():
    assert found(f"{CS}/a", "<title>博士生导师_示例大学</title><frameset><frame src=b>") == ["博士生导师=/b"]


def test_links_in_pictures_and_scripts():
    html = """<a href=/a><img alt=教师名录></a><span onclick="location.href='/b'">副教授</span>"""
    assert found(f"{CS}/", html) == ["副教授=/b", "教师名录=/a"]


@pytest.mark.parametrize(
    ("start", "own"),
    [
        (f"{WWW}/physics/", "/physics/who"),
        (f"{WWW}/physics/people/emeriti", "/physics/people/faculty"),
        (f"{WWW}/en/departments/physics/welcome.html", "/en/departments/physics/who"),
        (f"{WWW}/science/physics/", "/science/physics/people"),
        (f"{WWW}/people/physics", "/people/physics/faculty"),
        (f"{WWW}/directory?unit=7", "/directory?unit=7&kind=2"),
        (f"{WWW}/physics/", "/directory/physics"),
        (f"{CS}/physics/", "/physics/who"),
    ],
)
def test_a_host_that_departments_share_is_not_wandered(start, own):
    others = ("Faculty=/about/faculty", "People=/people", "Faculty=/chemistry/faculty", "Professors=/science/who")
    assert found(start, links("Home=/", *others, f"Faculty={own}")) == [f"Faculty={own}"]


def test_a_department_with_no_list_does_not_get_the_universitys():
    assert found(f"{WWW}/physics/", links("Home=/", "Faculty=/about/faculty")) == []
    assert found(f"{CS}/", links("Home=/", f"Faculty={WWW}/about/faculty")) == []


def test_a_list_in_the_universitys_directory():
    directory = "https://faculty.example.edu/list?unit=7"
    assert found(f"{CS}/", links("首页=/", f"师资队伍={directory}")) == [f"师资队伍={directory}"]
    beside = links("教授=/list?unit=7&rank=1", "教授=/list?unit=8", "教师名录=/all")
    assert found(directory, beside, people=30, start=f"{CS}/") == [f"教授={directory}&rank=1"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["教授", "People", "A", "All", "软件研究所", ""]), st.text("/:[]?#=.a%@", max_size=9))
    )
)
def test_any_links_give_only_web_addresses(pairs):
    outline = outline_of(Page(url=f"{CS}/people", body=links(*(f"{a}={b}" for a, b in pairs)).encode()))
    urls = [link.url for link in find_lists(outline, Arrival(f"{CS}/people"), ()).links]
    assert all(url.startswith("https://") for url in urls)
    assert len(set(urls)) == len(urls)
