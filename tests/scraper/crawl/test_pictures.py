"""Emails drawn as pictures, through a whole crawl with the real OCR."""

import base64
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from extraction.fields.email_pictures import site_domains, with_text_read
from extraction.records import EmailPicture, Empty, Observation, PageKind
from scraper.config import Config
from scraper.crawl import ocr
from scraper.web.app import create_app
from scraper.web.crawls import Crawls
from tests.site_server import Served, SiteServer

FOOTER = "<footer>学院邮箱：office@example.edu</footer>"
PEOPLE = ("林望舒", "沈若溪", "顾明川", "唐雨桐", "贺兰舟", "陆青禾")


def drawn(text, size=(260, 26), mode="RGB", paper="white", ink="black", kind="PNG"):
    picture = Image.new(mode, size, paper)
    ImageDraw.Draw(picture).text((4, 4), text, ink, ImageFont.load_default(15))
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


def served(body):
    return Served(body, headers={"Content-Type": "image/png"})


@pytest.fixture
def site():
    pictures = [
        drawn("linwangshu@example.edu"),
        drawn("k2041@example.edu"),
        drawn("gumc@example.edu")[:90],
        drawn("tangyt@example.edu", (3000, 3000), "1"),
        drawn(""),
    ]
    links = "".join(f'<li><a href="/p{n}.htm">{name}</a></li>' for n, name in enumerate(PEOPLE))
    pages = {"/list.htm": f"<h1>教师名录</h1><ul>{links}</ul>"}
    for n, name in enumerate(PEOPLE):
        pages[f"/p{n}.htm"] = f'<h1>{name}</h1><p>职称：教授</p><p>邮箱：<img src="e{n}.png"></p>{FOOTER}'
    with SiteServer(pages | {f"/e{n}.png": served(body) for n, body in enumerate(pictures)}) as server:
        yield server


def outcomes(faculty):
    people = faculty.people("--all")
    return {each["name"]: (each["email"] or each["empty"]["email"], bool(each["held"])) for each in people}


def test_each_picture_gives_an_email_a_hold_or_its_cause(faculty, site, monkeypatch):
    faculty.crawl(site.url("/list.htm"))
    assert outcomes(faculty) == {
        "林望舒": ("linwangshu@example.edu", False),
        "沈若溪": ("k2041@example.edu", True),
        "顾明川": ("picture_damaged", False),
        "唐雨桐": ("picture_too_big", False),
        "贺兰舟": ("picture_illegible", False),
        "陆青禾": ("picture_not_fetched", False),
    }
    config = Config.load({})
    page = create_app(config, Crawls(config)).test_client()
    picture = page.get(re.search('class="picture" src="(.*?)"', page.get("/review").text)[1])
    assert (picture.mimetype, picture.data) == ("image/png", site.pages["/e1.png"].body)
    assert page.get("/picture", query_string={"url": site.url("/p0.htm")}).status_code == 404
    faculty("snapshot", "saved")
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    faculty("replay", "saved")


def test_without_the_extra_that_is_the_reason_and_no_picture_is_fetched(faculty, site, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    faculty.crawl(site.url("/list.htm"))
    assert set(outcomes(faculty).values()) == {("in_picture", False)}
    assert not [path for path in site.paths if path.endswith(".png")]
    assert "with the ocr extra" in faculty("explain", PEOPLE[0])


def test_a_list_s_column_of_pictures_is_read_row_by_row(faculty):
    inline = base64.b64encode(drawn("shenrx@example.edu", mode="RGBA", paper=(0, 0, 0, 0), ink="white")).decode()
    cells = ['<img src="/a.gif">', f'<img src="data:image/png;base64,{inline}">', "", "tangyt@example.edu"]
    rows = "".join(
        f"<tr><td>{name}</td><td>教授</td><td>{cell}</td></tr>" for name, cell in zip(PEOPLE, cells, strict=False)
    )
    table = f"<h1>教师名录</h1><table><tr><th>姓名</th><th>职称</th><th>邮箱</th></tr>{rows}</table>"
    with SiteServer({"/": table, "/a.gif": served(drawn("linws@example.edu", kind="GIF"))}) as site:
        faculty.crawl(site.url())
    assert list(outcomes(faculty).values()) == [
        ("linws@example.edu", False),
        ("shenrx@example.edu", False),
        ("no_profile", False),
        ("tangyt@example.edu", False),
    ]


@given(st.integers(0, len("linwangshu@cs.example.edu") - 1), st.sampled_from(["", "1", "0", "q", "rn"]))
def test_a_misread_character_never_enters_the_sheet(place, instead):
    email = "linwangshu@cs.example.edu"
    seen = Observation(kind=PageKind.PROFILE, url="", name="林望舒", email_picture=EmailPicture(url="", label="邮箱："))
    domains = site_domains(["https://www.cs.example.edu/"], ["office@163.com"])
    assert not with_text_read(seen, email, domains, "").holds
    misread = with_text_read(seen, email[:place] + instead + email[place + 1 :], domains, "")
    assert misread.holds or not misread.emails


@given(st.integers(0, 200), st.binary(max_size=8))
def test_a_mangled_file_is_a_reason_and_no_error(place, junk):
    body = drawn("")
    assert ocr.text_in(body[:place] + junk) in ("", Empty.PICTURE_DAMAGED)
