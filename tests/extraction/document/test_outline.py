import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction import limits
from extraction.document.decode import decode, decode_text
from extraction.document.outline import outline_of
from extraction.gaps import GapKind
from extraction.records import Page
from scraper.catalogue import words


def outline(html):
    return outline_of(Page(url="https://example.edu/", body=html.encode()))


def texts(html):
    return [line.text for line in outline(html).lines]


def test_blocks_and_breaks_end_lines_and_inline_tags_do_not():
    html = "<p>林<b>知远</b><br>教授</p><style>p {}</style><div><span>Ann Whitlock</span><span>Reader</span></div>"
    assert texts(html) == ["林知远", "教授", "Ann Whitlock Reader"]


@pytest.mark.parametrize("opener", ["<!--", "<title>", "<textarea>", "<select>", '<iframe src="x">', "</body></html>"])
def test_nothing_left_open_hides_the_rest(opener):
    assert texts(f"<p>before</p>{opener}<p>after</p>") == ["before", "after"]


def test_closed_comments_stay_hidden():
    assert texts("<p>before</p><!-- <p>retired</p> --><p>after</p>") == ["before", "after"]


def test_links_past_the_limit_are_a_gap(monkeypatch):
    monkeypatch.setattr(limits, "LINKS", 2)
    assert outline("<p><a>one</a></p><p><a>two</a></p>").gaps == []
    page = outline("<p><a>one</a></p><div><p><a>two</a></p><p><a>three</a> more</p></div><p>end</p>")
    assert [line.text for line in page.lines] == ["one", "two"]
    assert [(gap.kind, words(gap.reason)) for gap in page.gaps] == [
        (GapKind.LIMIT, "the page has over 2 links, so the rest of it is unread")
    ]


def test_script_data_becomes_lines_only_where_it_names_people():
    people = "var a = [{name: '林知远', id: 'u17', more: {zc: '教授'}}];"
    news = "var b = [{title: '学院召开教学工作会议', author: '沈若溪'}];"
    assert texts(f"<script>{people}{news}</script>") == ["林知远", "教授"]


def test_a_menu_is_known_by_its_entries_and_takes_its_drop_downs():
    entries = "".join(f"<li><a href='/{word}'>{word}</a></li>" for word in ["Home", "About", "News"])
    menu = f"<ul>{entries}<li><a href='/p'>People</a><ul><li><a href='/1'>Ann Whitlock</a></li></ul></li></ul>"
    page = outline(f"{menu}<div class='menu'><a href='/2'>Omar Castellan</a></div>")
    assert [line.text for line in page.lines if line.number not in page.menus] == ["Omar Castellan"]


@pytest.mark.parametrize(
    ("text", "encoding", "header"),
    [
        ("<p>王喆 朱镕堃 教授</p>", "gbk", ""),
        ("<p>王喆 朱镕堃 教授</p>", "gbk", "text/html; charset=gb2312"),
        ("<p>王喆 朱镕堃 教授</p>", "utf-16", ""),
        ("<p>山本悠真 准教授</p>", "shift_jis", "text/html; charset=shift_jis"),
        ("<p>José Peñalosa, Zoë Åkerlind</p>", "cp1252", ""),
    ],
)
def test_bytes_are_read_as_a_browser_reads_them(text, encoding, header):
    assert decode(text.encode(encoding), header) == text


@pytest.mark.parametrize(
    ("word", "encoding", "language"),
    [("是", "gbk", "zh"), ("Müller", "utf-8", "zh"), ("已发邮件", "gbk", "en"), ("Müller", "cp1252", "en")],
)
def test_one_word_is_enough_to_read_a_text_file(word, encoding, language):
    text = f"id,name,note\r\n1,Ann Lee,{word}\r\n"
    assert decode_text(text.encode(encoding), language) == text


@pytest.mark.parametrize(("stated", "encoding"), [("gb2312", "utf-8"), ("utf-8", "gbk"), ("iso-8859-1", "utf-8")])
def test_a_page_that_states_the_wrong_encoding_is_a_gap(stated, encoding):
    people = "".join(
        f"<li>{name} 副教授 Université</li>" for name in ("江知遥", "沈望舒", "魏南乔", "程知远", "陆星河")
    )
    gaps = outline_of(Page(url="https://example.edu/", body=f"<meta charset={stated}>{people}".encode(encoding))).gaps
    assert [gap.reason.code for gap in gaps] == ["fetch.garbled"]


def test_a_character_that_the_site_cut_in_half_is_no_gap():
    body = "<meta charset=utf-8><p>江知遥 教授<p>研究方向".encode()[:-1] + b"...</p>"
    assert not outline_of(Page(url="https://example.edu/", body=body)).gaps


def test_a_page_may_break_off_inside_a_meta_tag():
    assert decode(b"<p>Ann Lee</p><META").startswith("<p>Ann Lee")


@given(st.binary(max_size=300))
def test_any_bytes_give_numbered_lines_with_text(body):
    lines = outline_of(Page(url="https://example.edu/", body=body)).lines
    assert [line.number for line in lines if line.text and line.pieces] == list(range(len(lines)))
