"""How a student's words are read by `match`, the filters, the page and Python. Everyone here is invented."""

import csv
import io
import json
from datetime import date
from urllib.parse import urlencode

import pytest

import faculty_scraper as fs
from extraction.people.person import Person
from extraction.records import Affiliation
from storage.people.search import search
from storage.people.search_index import Index
from storage.people.selection import Filters
from tests.observed import listed
from tests.visitor import crawled
from tests.visitor import text as text_of

YEAR = date.today().year
FUDAN, NANJING, UCSB = "复旦大学", "南京大学", "University of California, Santa Barbara"
FIELDS = {
    "江砚": {"title": "教授", "research": ("计算机视觉",), "supervises": "doctoral", "university": FUDAN},
    "沈澄": {"title": "副教授", "research": ("计算机视觉", "深度学习"), "phd_year": YEAR - 4, "university": NANJING},
    "陆岚": {"title": "讲师", "research": ("深度学习",), "supervises": "master", "university": "中南大学"},
    "顾予安": {"title": "教授", "research": ("医学影像分析",), "papers": (f"顾予安. 肺结节的分割. {YEAR - 1}.",)},
    "秦若谷": {"title": "青年研究员", "research": ("自然语言处理",), "papers": ("秦若谷. 汉语分词. 2009.",)},
    "孟清和": {"title": "教授", "research": ("自然语言处理",), "biography": "曾获教授研究成果奖。"},
    "苏南乔": {"title": "教授", "research": ("医学人工智能",), "programmes": ("083500 软件工程",)},
    "许知微": {"title": "教授", "research": ("医疗保障制度",), "grants": ("人工智能与就业，2021",)},
    "程以宁": {"title": "教授", "research": ("人工智能",)},
    "Ida Marsh": {
        "title": "Professor",
        "research": ("Plato",),
        "biography": "My work is on ancient ethics, and I am looking at how virtue works.",
        "university": UCSB,
    },
    "Tom Reyes": {"title": "Associate Professor", "research": ("Computer vision", "Medical imaging")},
    "Una Holt": {"title": "Professor", "research": ("Instruction and professors' work",)},
}
PEOPLE = [
    Person(id=f"p{n}", name=name, **{key.replace("title", "title_raw"): value for key, value in values.items()})
    for n, (name, values) in enumerate(FIELDS.items())
]
INDEX = Index()


def found(text="", people=PEOPLE, **filters):
    return search(people, text, Filters(**filters), INDEX)


def on_topic(result):
    return {person.name for person in result.people if not result.is_near(person)}


def names(result):
    return {person.name for person in result.people}


@pytest.fixture
def stored(faculty):
    for university in {person.university for person in PEOPLE}:
        people = [listed(name, **v) for name, v in FIELDS.items() if v.get("university") == university]
        crawled(*people, source=f"https://example.edu/{university}", affiliation=Affiliation(university=university))


@pytest.mark.parametrize(
    ("text", "topic", "wanted"),
    [
        (
            "I am looking for a professor who works on computer vision.",
            "computer vision",
            {"江砚", "沈澄", "Tom Reyes"},
        ),
        ("computer vision professor", "computer vision", {"江砚", "沈澄", "Tom Reyes"}),
        ("想找做深度学习的教授", "深度学习", {"沈澄", "陆岚"}),
        ("有没有老师研究什么深度学习？", "深度学习", {"沈澄", "陆岚"}),
    ],
)
def test_the_words_of_asking_are_neither_topics_nor_filters(text, topic, wanted):
    result = found(text)
    assert (result.topics, result.typed) == ([topic], Filters())
    assert on_topic(result) - {"顾予安"} == wanted  # medical imaging is a part of computer vision
    assert names(result).isdisjoint({"Ida Marsh", "Una Holt", "孟清和"}) and result.ignored


@pytest.mark.parametrize("text", ["medical images", "medical image", "Medical Imaging", "医学图像"])
def test_the_forms_of_a_word_find_the_same_people(text):
    assert on_topic(found(text)) == {"顾予安", "Tom Reyes"}


@pytest.mark.parametrize("text", ["AI医疗", "医疗AI", "医学人工智能", "AI for healthcare", "AI in medicine"])
def test_a_compound_needs_both_concepts(text):
    result = found(text)
    assert on_topic(result) == {"苏南乔", "顾予安", "Tom Reyes"}
    assert "程以宁" not in names(result)


def test_neighbours_are_marked_everywhere(faculty, web, stored):
    said = faculty("match", "大模型", "--out", "best.csv")
    assert "孟清和  教授  [Near the topic]" in said and "None of these mentors names this topic" in said
    assert {row["because"].splitlines()[0] for row in faculty.sheet("best.csv")} == {"[Near the topic]"}
    assert {person.near for person in fs.open_database().match("大模型")} == {True}
    page = web.get("/mentors?search=大模型")
    assert len(page.css("a.name")) == text_of(page.css("table")).count("Near the topic") > 0
    best = json.loads(faculty("match", "NLP", "--json"))["people"][:2]
    assert {(person["name"], person["near"]) for person in best} == {("秦若谷", False), ("孟清和", False)}


def test_a_note_hides_nobody_who_has_the_topic():
    people = [PEOPLE[0].model_copy(update={"own_columns": {"note": "also read Plato"}}), *PEOPLE[1:]]
    result = found("Plato", people)
    quoted = [(person.name, result.because(person)[0].text) for person in result.people]
    assert quoted == [("江砚", "also read Plato"), ("Ida Marsh", "Plato")]


@pytest.mark.parametrize(
    "text", ["年轻 新入职 大模型", "想找年轻的老师做大模型", "early-career LLM", "young professor LLM"]
)
def test_words_for_early_career_are_a_filter(text):
    result = found(text)
    assert result.typed == Filters(early_career=True) and not result.not_found
    assert result.people[0].name == "秦若谷" and "孟清和" not in names(result)


@pytest.mark.parametrize(
    "text", ["年轻人的婚恋", "青年教师发展", "young children", "我最近发表过论文", "老年大学与养老"]
)
def test_a_topic_is_not_taken_for_a_filter(text):
    assert found(text).typed == Filters()


def test_a_short_form_inside_a_word_is_no_filter():
    people = [Person(id="p", name="江砚", research=("东南亚研究",), university="东南大学")]
    assert found("东南亚", people).typed == Filters() != found("想去东南做研究", people).typed


def test_a_junior_rank_is_a_title_and_no_topic():
    assert names(found("青年研究员")) == {"秦若谷"}


def test_early_career_comes_from_the_year_or_the_rank():
    result = found(early_career=True)
    assert (names(result), result.selection.left_out) == ({"沈澄", "秦若谷"}, 2)


@pytest.mark.parametrize(
    "text", ["近三年有论文", f"{YEAR - 3}年以后发表过论文", f"published since {YEAR - 3}", "recent papers"]
)
def test_words_for_the_latest_paper_are_a_filter(text):
    result = found(text)
    assert (result.typed, names(result)) == (Filters(published_since=YEAR - 3), {"顾予安"})
    assert result.selection.left_out == len(PEOPLE) - 2


@pytest.mark.parametrize("text", ["软件工程", "083500"])
def test_a_programme_is_found_by_its_name_or_code(text):
    assert names(found(text)) == names(found(research=[text])) == {"苏南乔"}


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (["--research", "NLP"], {"秦若谷", "孟清和"}),
        (["--university", "复旦,南大"], {"江砚", "沈澄"}),
        (["--university", "UCSB"], {"Ida Marsh"}),
        (["--university", UCSB], {"Ida Marsh"}),
        (["--title", "associate professor"], {"沈澄", "Tom Reyes"}),
        (["--early-career", "--research", "computer vision"], {"沈澄"}),
        (["--published-since", YEAR - 1], {"顾予安"}),
    ],
)
def test_a_filter_reads_its_values_as_the_search_does(faculty, stored, options, wanted):
    assert "matches nobody" not in faculty("export", "mentors.csv", *options)
    assert {row["name"] for row in faculty.sheet()} == wanted


@pytest.mark.parametrize(
    ("text", "wanted"), [("南大 计算机视觉", {"沈澄"}), ("想去复旦做计算机视觉", {"江砚"}), ("UCSB", {"Ida Marsh"})]
)
def test_a_short_form_in_the_text_is_a_filter(text, wanted):
    assert names(found(text)) == wanted


def test_what_matches_nobody_is_named_everywhere(faculty, web, stored):
    named = "“清华” matches nobody in the filter “University”"
    assert named in faculty("export", "mentors.csv", "--university", "复旦,清华")
    assert named in faculty("match", "清华 深度学习")
    assert named in text_of(web.get("/mentors?universities=复旦,清华").css("#results"))
    with pytest.warns(UserWarning, match=named):
        assert [person.name for person in fs.open_database().mentors(university="复旦,清华")] == ["江砚"]


def test_the_reading_is_shown_everywhere(faculty, web, stored):
    text = "想找 年轻 深度学习 魑魅"
    for said in (faculty("match", text), text_of(web.get(f"/mentors?search={text}").css("#results"))):
        for line in ("for: “深度学习”, “魑魅”.", "filters: Early career.", "Ignored: “想找”.", "words: “魑魅”."):
            assert line in said
    read = {
        "topics": ["深度学习", "魑魅"],
        "filters": {"early career": True},
        "ignored": ["想找"],
        "not_found": ["魑魅"],
    }
    assert json.loads(faculty("match", text, "--json")).items() >= read.items()
    assert vars(fs.open_database().search(text)).items() >= read.items()


def test_those_whom_a_filter_cannot_judge_are_counted_apart_and_kept_on_request(faculty, web, stored):
    def downloaded(query):
        rows = csv.DictReader(io.StringIO(web.send(f"/mentors.csv?{query}").data.decode("utf-8-sig")))
        return {row["name"]: "[Supervises: not stated]" in row["because"] for row in rows}

    query = urlencode({"search": "计算机视觉", "supervises": "doctoral"})
    page = web.get(f"/mentors?{query}")
    assert web.names(query) == ["江砚"] and downloaded(query) == {"江砚": False}
    kept = downloaded(page.css("#results .notice a::attr(href)").get().partition("?")[2])
    assert kept.pop("江砚") is False and all(kept.values()) and "沈澄" in kept
    assert f"left out {len(kept)} more" in text_of(page.css("#results"))

    asked = ("计算机视觉", "--supervises", "doctoral")
    assert f"1 on the topic, {len(kept)} whom a filter can't judge" in faculty("match", *asked)
    assert f"Left out {len(kept)} whom" in faculty("match", *asked, "--drop-unknown")
    assert "add --keep-unknown" in faculty("export", "mentors.csv", "--research", *asked)
    assert [row["name"] for row in faculty.sheet()] == ["江砚"]
    faculty("export", "mentors.csv", "--research", *asked, "--keep-unknown")
    assert {row["name"] for row in faculty.sheet() if "not stated" in row["because"]} == {"沈澄", "顾予安", "Tom Reyes"}
