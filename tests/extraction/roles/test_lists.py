"""Who is a mentor, by the signs that real lists give."""

import pytest

import faculty_scraper as fs

NAMES = ["Alice Thornbury", "Brian Okafor", "Clara Lindqvist", "David Moreau", "Elena Petrakis", "Frank Delacroix"]
CHINESE = ["江知遥", "沈望舒", "陆清和", "秦景行", "孟若谷", "叶予安"]
RANKS = ["Professor", "Associate Professor", "Assistant Professor", "Professor", "Lecturer"]


def read(body, title="People"):
    html = f"<title>{title}</title><main>{body}</main>"
    return fs.extract_list(html, "https://cs.example.edu/people", settings={"FACULTY_MODEL": None})


def roles(body, title="People"):
    return [person.role for person in read(body, title).people]


def cards(posts, names=NAMES, folders=("people",) * 6):
    return "".join(
        f'<div><a href="/{folder}/{number}.html">{name}</a><p>{post}</p></div>'
        for number, (name, post, folder) in enumerate(zip(names, posts, folders, strict=False))
    )


@pytest.mark.parametrize(
    "before",
    [
        "<select><option>All<option>Emeritus</select>",
        "<label><input type=checkbox> Students</label>",
        "<ul><li><a href=/f>Faculty</a><li><a href=/s>Staff</a><li><a href=/e>Emeritus</a></ul>",
        "<h1>Staff and students</h1>",
        "<div><div><input type=checkbox> Postdocs</div><div><input type=checkbox> Emeriti</div></div>",
    ],
)
def test_what_only_stands_before_the_list_gives_no_role(before):
    assert roles(f"{before}<div>{cards(RANKS)}</div><div>Contact us</div>") == ["faculty"] * 5


@pytest.mark.parametrize(
    ("post", "role"),
    [
        ("Librarian", "staff"),
        ("IT Manager", "staff"),
        ("Grants Coord.", "staff"),
        ("Professor and Director of Graduate Studies", "faculty"),
        ("Teaching Assistant Professor", "faculty"),
        ("Professor Emerita", "emeritus"),
        ("Visiting Professor", "adjunct"),
        ("Professor; Curator, Harbour Museum (part-time)", "faculty"),
        ("PhD Student", "student"),
        ("Professor, Dean Emeritus", "faculty"),
        ("Assistant to Professor Lee", "staff"),
        ("Directeur de recherche", "faculty"),
        ("Prof. em.", "emeritus"),
        ("PA to Head of School", "staff"),
    ],
)
def test_a_post_among_professors(post, role):
    assert roles(cards([*RANKS, post])) == ["faculty"] * 5 + [role]


def test_a_chinese_job_where_the_others_have_ranks_is_staff_and_an_honour_is_not():
    posts = ["教授", "副教授", "教授", "副教授（博士后）", "组织员", "教学名师"]
    assert roles(cards(posts, CHINESE), "师资队伍")[3:] == ["faculty", "staff", "faculty"]


def under(heading):
    lists = ["".join(f"<li><a href=/{name}.htm>{name}</a>" for name in names) for names in (CHINESE[:3], CHINESE[3:])]
    return read(f"<h2>教授</h2><ul>{lists[0]}</ul><h2>{heading}</h2><ul>{lists[1]}</ul>", "师资队伍")


@pytest.mark.parametrize(
    ("heading", "role"), [("研究生英语教研室", "faculty"), ("长江学者", "faculty"), ("优秀校友", "student")]
)
def test_a_heading_is_about_what_its_last_word_names(heading, role):
    assert (under(heading).people[-1].role, under(heading).flags) == (role, [])


def test_an_unknown_heading_among_ranks_keeps_its_people_and_is_flagged_by_name():
    page = under("桃李芬芳")
    assert page.people[-1].role == "faculty" and ["桃李芬芳" in flag.reason for flag in page.flags] == [True]


def test_ranks_under_a_laboratory_centre_are_faculty():
    assert roles(f"<h2>实验中心</h2>{cards(['教授', '副教授', '讲师'], CHINESE)}", "师资队伍") == ["faculty"] * 3


def test_a_postdoc_in_the_past_is_no_role():
    past = "教授，2009年至2011年在示例大学从事博士后研究，2011年起在本院任教，主持国家自然科学基金项目多项。"
    assert roles(cards([past] * 4, CHINESE), "师资队伍") == ["faculty"] * 4


def test_the_role_in_a_links_path():
    assert roles(cards(["Professor"] * 6, folders=["faculty"] * 4 + ["emeriti"] * 2))[3:5] == ["faculty", "emeritus"]


def test_the_role_in_a_legends_mark():
    marked = [*NAMES[:5], f"{NAMES[5]}*"]
    assert roles(f"{cards(['Professor'] * 6, marked)}<p>* Emeritus</p>")[4:] == ["faculty", "emeritus"]


def test_supervisors_in_a_legends_colour():
    styles = ["color:red"] * 2 + [""] * 4
    names = "".join(f'<li><a href="/{n}.htm" style="{styles[n]}">{name}</a>' for n, name in enumerate(CHINESE))
    people = read(f"<p>注：红色为博士生导师</p><ul>{names}</ul>", "师资队伍").people
    assert [person.supervises for person in people] == ["doctoral"] * 2 + [None] * 4


def test_lecturers_whose_jobs_are_elsewhere_are_adjuncts():
    jobs = ["Curator, Harbour Museum", "Chief Engineer, Example Ltd", "PhD, Example University"]
    page = f"<h2>Professors</h2>{cards(RANKS[:3])}<h2>Lecturers</h2>{cards(jobs, NAMES[3:], ['l'] * 3)}"
    assert roles(page) == ["faculty"] * 3 + ["adjunct", "adjunct", "faculty"]


@pytest.mark.parametrize(
    ("post", "is_sure_mentor"),
    [
        ("Professor, {} University", False),
        ("Professor, Ph.D., {} University", True),
        ("Professor, Our University", True),
    ],
)
def test_professors_of_many_universities_are_no_sure_mentors(post, is_sure_mentor):
    posts = [post.format(place) for place in ("Northfield", "Lakeside", "Harbour", "Eastgate")]
    people = read(cards(posts), "People").people
    assert [person.role == "faculty" and not person.doubt for person in people] == [is_sure_mentor] * 4


def test_a_post_with_its_employer_heads_nobody():
    stray = "<p><b>Professor of Geology, Example University</b></p>"
    page = f"<h2>Advisory board</h2><p>The board meets twice a year.</p>{stray}{cards([''] * 4)}"
    assert roles(page) == ["adjunct"] * 4


def test_a_name_is_whole_with_its_suffix_and_where_only_the_surname_is_linked():
    given = ["Alice", "Brian", "Clara", "David"]
    rows = ["Thornbury</a>", "Okafor</a> Jr.", "Lindqvist</a>", "Moreau</a> II"]
    page = "".join(f"<li>{given[n]} <a href=/{n}.htm>{row}, Professor" for n, row in enumerate(rows))
    names = [person.name for person in read(f"<ul>{page}</ul>").people]
    assert names == ["Alice Thornbury", "Brian Okafor Jr.", "Clara Lindqvist", "David Moreau II"]


def test_a_rank_in_a_title_attribute():
    ranks = ["教授", "副教授", "讲师"]
    page = "".join(f'<li><a href="/{n}.htm" title="{rank}">{CHINESE[n]}</a>' for n, rank in enumerate(ranks))
    assert [person.title for person in read(f"<ul>{page}</ul>", "师资队伍").people] == ranks


def test_a_drop_down_of_years_hides_nobody():
    years = "<select name=y><option selected>2025/2026<option>2024/2025</select>"
    assert read(f"{years}{cards(RANKS)}").gaps == []


@pytest.mark.parametrize(("file", "flags"), [("Dept_Brochure.pdf", 0), ("a1b2c3.pdf", 1)])
def test_a_file_with_no_label_is_flagged_unless_its_name_says_what_it_is(file, flags):
    assert len(read(f"<section>{cards(RANKS)}</section><p><a href=/{file}>Download</a></p>", "Faculty").flags) == flags
