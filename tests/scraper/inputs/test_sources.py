from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from scraper.inputs.sources import listed_sources, read_sources, start_url, typed_sources, unread_lines
from storage.errors import UserError
from tools.attached_files import xlsx

CS, MATH = "https://cs.example.edu/list.htm", "https://math.example.edu/js"
BOTH = [(CS, "示例大学", "计算机学院"), (MATH, "示例大学", "数学学院")]


def read(file):
    return [(url, stated.university, stated.school) for url, stated in read_sources(file)]


@pytest.mark.parametrize(
    "text",
    [
        f"url,university,school\n{CS},示例大学,计算机学院\n{MATH},示例大学,数学学院",
        f"名单\n\n序号;学校名称;院系;网址\n1;示例大学;计算机学院;{CS}\n"
        ";;;\n2;示例大学;数学学院;math.example.edu/js\n共 2 个",
        f"#\tUniversity \tSchool\tWhere\n1\t示例大学\t\t{CS}\n2\t示例大学\t数学学院\t{MATH}\n"
        f"3\t示例大学\t计算机学院\t{CS}#top",
        f"# 备选\n1. 示例大学计算机学院：{CS}\n\n示例大学 数学学院 <{MATH}>\n# {MATH}/old",
        f"示例大学,计算机学院,{CS}\n示例大学,数学学院,{MATH}",
        f"学校，学院，网址\n示例大学，计算机学院，{CS}\n示例大学，数学学院，{MATH}",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_list_as_people_write_it(tmp_path, text, encoding):
    (file := tmp_path / "urls.csv").write_bytes(text.encode(encoding))
    assert read(file) == BOTH


@pytest.mark.parametrize(("header", "name"), [("", "urls.txt"), ("url\n", "urls.txt"), ("url\n", "urls.csv")])
def test_a_lone_address_keeps_its_commas_and_semicolons(tmp_path, header, name):
    (file := tmp_path / name).write_text(f"{header}{CS};v=1?ids=1,2\n")
    assert read(file) == [(f"{CS};v=1?ids=1,2", None, None)]


def test_a_title_that_is_also_a_header_word(tmp_path):
    (file := tmp_path / "urls.txt").write_text(f"Faculty\n{CS}\n")
    assert read(file) == [(CS, None, None)]


def test_links_formulas_and_merged_cells_in_a_workbook(tmp_path):
    book = Workbook()
    for row in (
        ["学校", "学院", "链接"],
        ["示例大学", "计算机学院", "师资"],
        [None, "数学学院", f'=HYPERLINK("{MATH}","打开")'],
    ):
        book.active.append(row)
    book.active["C2"].hyperlink = CS
    book.active.merge_cells("A2:A3")
    book.save(file := tmp_path / "urls.xlsx")
    assert read(file) == BOTH


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("url,school\n", "holds no URL"),
        (f"url,school\n,数学学院\n{CS},计算机学院", "line 2: the URL is missing"),
        (f"url,school\n{CS},计算机学院\n,数学学院", "line 3: the URL is missing"),
        (f"{CS}\nhtp://math.example.edu", "line 2: “htp://math.example.edu” is not an http or https URL"),
        (f"网址,官网\n{CS},{MATH}", "URLs in columns 1 and 2"),
        (f"url,school\n{CS},Art, Design", "line 2: more cells than the header"),
    ],
)
def test_what_is_unclear_is_refused_by_line(tmp_path, text, cause):
    (file := tmp_path / "urls.csv").write_bytes(text.encode())
    with pytest.raises(UserError, match=cause):
        read(file)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("cs.example.edu/list.htm", CS),
        (f" “{CS}”\u200b", CS),
        ("HTTPS：//cs.example.edu/list.htm", CS),
        ("127.0.0.1:8000/a", "http://127.0.0.1:8000/a"),
        ("localhost:8000", "http://localhost:8000"),
        ("http://cs.example.edu/#/people", "http://cs.example.edu/#/people"),
    ],
)
def test_start_url(typed, url):
    assert start_url(typed) == url


@pytest.mark.parametrize(
    "typed", ["", "计算机学院", "people.html", "file:///a", "ftp://example.edu", "ann@example.edu", "http://", "3.5"]
)
def test_what_is_no_start_url(typed):
    with pytest.raises(UserError, match="is not an http or https URL"):
        start_url(typed)


@given(st.binary(max_size=60) | st.text('url,;"\n\t:/.[]#ahtps', max_size=60).map(str.encode))
def test_any_file_gives_addresses_or_a_clear_error(tmp_path, data):
    (file := tmp_path / "urls.csv").write_bytes(data)
    with suppress(UserError):
        assert all(source.url.startswith(("http://", "https://")) for source in read_sources(file))


def urls(file):
    return [source.url for source in read_sources(file)]


@pytest.mark.parametrize(
    "second",
    [[["网址"], [MATH]], [[MATH]], [["备选"], ["数学学院", MATH]], [["学院", "url", "学校", "系"], ["数学学院", MATH]]],
)
def test_every_sheet_is_read(tmp_path, second):
    first = [["学校", "学院", "网址"], ["示例大学", "计算机学院", CS]]
    (file := tmp_path / "urls.xlsx").write_bytes(xlsx(*first, more=second, notes=[["学校"], ["再问问师兄"]]))
    assert urls(file) == [CS, MATH]


@given(st.integers(0, 70))
def test_a_header_may_be_sorted_into_the_middle(tmp_path, position):
    lines = [f"{CS}?n={n},学院{n}" for n in range(70)]
    (file := tmp_path / "urls.csv").write_text("\n".join([*lines[:position], "url,school", *lines[position:]]), "utf-8")
    assert read(file) == [(f"{CS}?n={n}", None, f"学院{n}") for n in range(70)]


@pytest.mark.parametrize("text", [f"#1,{CS}\n#2,{MATH}", f"#1 {CS}\n备选 #2 {MATH}", f"no,url\n#1,{CS}\n#2,{MATH}"])
def test_a_row_number_is_no_comment(tmp_path, text):
    (file := tmp_path / "urls.csv").write_text(text, "utf-8")
    assert urls(file) == [CS, MATH]


@pytest.mark.parametrize(
    ("text", "tail"),
    [
        ("{}?rank=1,2", "?rank=1,2"),
        ("{}?rank=1,2,示例大学", "?rank=1,2"),
        ('"{}?rank=1,2",3', "?rank=1,2"),
        ("{}?rank=prof,assoc&page=1", "?rank=prof,assoc&page=1"),
        ("{}/list,1,2.html", "/list,1,2.html"),
        ("url,school\n{}?rank=1,2", "?rank=1,2"),
        ("url,school\n{}?rank=1,2,计算机学院", "?rank=1,2"),
        ("url,priority\n{}?rank=1,2,5", "?rank=1,2"),
        ("url,priority\n{}?rank=1,5", "?rank=1"),
        ("url,university\n{}?rank=1,MIT", "?rank=1"),
        ("{}?rank=1,5\n" + MATH + ",4", "?rank=1"),
    ],
)
def test_a_comma_in_a_url_does_not_cut_it(tmp_path, text, tail):
    (file := tmp_path / "urls.csv").write_text(text.format(CS), "utf-8")
    assert urls(file)[0] == CS + tail


def linked(tmp_path, *texts):
    book = Workbook()
    for text, url in zip(texts, (CS, MATH), strict=False):
        book.active.append([text])
        book.active.cell(book.active.max_row, 1).hyperlink = url
    book.save(file := tmp_path / "urls.xlsx")
    return file


@pytest.mark.parametrize("text", ["链接", "www.example.edu", "https://cs.example.edu", "https://cs.example.edu/li..."])
def test_a_link_is_crawled_and_not_its_text(tmp_path, text):
    assert urls(linked(tmp_path, text, "链接")) == [CS, MATH]


def test_a_cell_that_shows_one_url_and_links_to_another_is_refused(tmp_path):
    with pytest.raises(UserError, match=f"line 1: a cell shows {MATH} but links to {CS}"):
        urls(linked(tmp_path, MATH))


def test_each_url_that_is_not_crawled_is_named(tmp_path, capsys):
    book = Workbook()
    for row in (["url", "note"], [CS, f"see {CS}/news"], [f"# {MATH}"]):
        book.active.append(row)
    (hidden := book.create_sheet("old")).append([f"{MATH}/old"])
    hidden.sheet_state = "hidden"
    book.save(file := tmp_path / "urls.xlsx")
    assert [source.url for source in listed_sources(file)] == [CS]
    assert capsys.readouterr().err.replace(str(file), "FILE").splitlines() == [
        f"Not crawled: {CS}/news (FILE, sheet Sheet, line 2), since its row has another URL to crawl.",
        f"Not crawled: {MATH} (FILE, sheet Sheet, line 3), since it follows a #.",
        f"Not crawled: {MATH}/old (FILE, sheet old, line 1), since its sheet is hidden.",
    ]
    (file := tmp_path / "urls.txt").write_text(f"# a remark\n{CS}\n# {MATH}\nmaths")
    assert unread_lines(file) == [f"# {MATH}", "maths"]


def test_an_old_workbook_with_a_link_and_a_merged_cell():
    assert read(Path(__file__).with_name("urls.xls")) == BOTH


@pytest.mark.parametrize("typed", [["北航，计算机、软件"], ["北航", "计算机；软件"], ["北航 计算机 软件"]])
def test_names_may_be_typed_in_one_word(typed):
    assert [(each.university, each.school) for _, each in typed_sources(typed)] == [
        ("北航", "计算机"),
        ("北航", "软件"),
    ]


def test_a_university_may_be_written_once_above_its_schools(tmp_path):
    (tmp_path / "names.csv").write_text("学校,学院\n北航,软件学院\n,计算机\n南开,法学院\n,化学", "utf-8")
    wanted = [("北航", "软件学院"), ("北航", "计算机"), ("南开", "法学院"), ("南开", "化学")]
    assert read(tmp_path / "names.csv") == [("", *names) for names in wanted]
