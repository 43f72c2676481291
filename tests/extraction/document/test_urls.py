import unicodedata

import pytest

from extraction.document.outline import outline_of
from extraction.document.url_keys import place_of, url_key
from extraction.records import Page


def link_in(body, rendered=False):
    return outline_of(Page(url="https://example.edu/", body=body, rendered=rendered)).root.find(".//a").get("href")


@pytest.mark.parametrize(
    ("declared", "encoding", "query"),
    [("gb2312", "gbk", "%CD%F5%B7%BC"), ("", "gbk", "%CD%F5%B7%BC"), ("big5", "big5", "%A4%FD%AA%DA")],
)
def test_a_query_is_in_the_pages_encoding_and_a_path_is_not(declared, encoding, query):
    page = f'<meta charset="{declared}"><a href="名冊.asp?name=王芳&x=%B7#上">王芳</a>'
    assert link_in(page.encode(encoding)) == f"名冊.asp?name={query}&x=%B7#上"


def test_a_rendered_page_sends_its_queries_in_the_encoding_that_it_came_in():
    page = '<meta charset="gbk"><a href="?name=王芳">王芳</a>'.encode()
    assert link_in(page.replace(b"gbk", b"utf-8"), rendered=True) == "?name=王芳"
    assert link_in(page, rendered=True) == "?name=%CD%F5%B7%BC"


@pytest.mark.parametrize("key", [url_key, place_of])
def test_two_such_links_stay_two(key):
    names = ("%CD%F5%B7%BC", "%CD%F5%B7%BD", "%A4%FD%FF", "%A4%FE%FF")
    assert len({key(f"https://example.edu/show?name={name}") for name in names}) == len(names)


def test_separate_accents_are_composed_in_text_only():
    apart = unicodedata.normalize("NFD", "José Müller")
    outline = outline_of(Page(url="https://example.edu/", body=f'<a href="{apart}">{apart}, Rene&#769;</a>'.encode()))
    assert (outline.lines[0].text, outline.root.find(".//a").get("href")) == ("José Müller, René", apart)
