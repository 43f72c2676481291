"""Matching, on invented people."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import faculty_scraper as fs
from extraction.matching.subjects import everyday_words, neighbours, subjects
from extraction.matching.words import key_of
from extraction.people.person import Person
from extraction.text.wordlists import words
from storage.people.search import search
from storage.people.search_index import Index
from storage.people.selection import Filters
from tests.model_server import ModelServer, answer, error
from tests.observed import listed, store_run
from tools.attached_files import docx, paragraph, pdf

CAREER = "毕业于示例大学管理学院，获管理学博士学位，曾获管理科学奖，长期从事乡村治理研究。"
FIELDS = {
    "江砚": {"research": ("自然语言处理", "知识图谱"), "supervises": "doctoral", "recruiting": "no", "title": "教授"},
    "沈澄": {"research": ("大语言模型",), "title": "副教授", "emails": ("aiwen@example.edu",)},
    "陆岚": {"research": ("计算机视觉", "强化学习"), "supervises": "master"},
    "顾予安": {"biography": CAREER, "grants": ("教育部青年项目：村庄的公共生活，2021",)},
    "秦若谷": {"research": ("人力资源管理",)},
    "孟清和": {"research": ("電池材料", "電化學"), "papers": ("Ai, L. and Meng, Q. Catalysts for fuel cells. 2022.",)},
    "Anna Dvořák": {"research": ("Sociolinguistics", "Volcanoes"), "university": "Example University"},
    "苏南乔": {"research": ("软件工程", "软件测试"), "university": "样本大学", "school": "软件学院"},
}
PEOPLE = [
    Person(
        id=f"p{n}",
        name=name,
        **{"university": "示例大学"} | {k.replace("title", "title_raw"): v for k, v in values.items()},
    )
    for n, (name, values) in enumerate(FIELDS.items())
]
INDEX = Index()


def found(text, **filters):
    return search(PEOPLE, text, Filters(**filters), INDEX, keep_unknown=True)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("NLP", "江砚 沈澄"),
        ("natural language processing", "江砚 沈澄"),
        ("大模型", "沈澄 江砚"),
        ("管理", "秦若谷"),
        ("rural governance", "顾予安"),
        ("电池", "孟清和"),
        ("社会语言学", "Anna Dvořák"),
        ("火山", "Anna Dvořák"),
        ("图像识别；软件测试", "苏南乔 陆岚"),
        ("教育", ""),
        ("天体物理", ""),
        ("medieval poetry", ""),
        ("老师您好，我想研究敦煌壁画。", ""),
        ("江砚", "江砚"),
        ("沈澄 陆岚", "沈澄 陆岚"),
        ("dvorak", "Anna Dvořák"),
        ("aiwen@", "沈澄"),
        ("博导", "江砚"),
        ("大模型博导", "江砚 沈澄"),
        ("NLP 副教授", "沈澄"),
        ("样本大学", "苏南乔"),
        ("样本 软件", "苏南乔"),
        ("样大的软件测试", "苏南乔"),
        ("软件学院", "苏南乔"),
        ("虚构大学 NLP", ""),
        ("我本科毕业于样本大学，想做NLP", "江砚 沈澄"),
        ("我老家在村里，希望研究相关的政策", "顾予安"),
        ("我不想做软件测试，想研究知识图谱", "江砚"),
    ],
)
def test_what_a_text_finds(text, names):
    assert " ".join(person.name for person in found(text).people) == names


@pytest.mark.parametrize(
    "text",
    [
        "我本科是软件工程专业，希望研究图像识别。",
        "My degree was in software engineering, and I want to do computer vision.",
    ],
)
def test_what_someone_wants_comes_before_what_they_studied(text):
    assert found(text).people[0].name == "陆岚"


@pytest.mark.parametrize(("text", "stranger"), [("AI", "孟清和"), ("化学", "陆岚")])
def test_a_word_is_not_found_in_an_authors_name_or_across_two_words(text, stranger):
    names = [person.name for person in found(text).people]
    assert names and stranger not in names


def test_the_matching_words_are_marked():
    for text, filters, marked in (
        ("batteries", {}, "電池"),
        ("", {"research": ["治理"]}, "治理"),
        ("volcano", {}, "Volcanoes"),
    ):
        result = found(text, **filters)
        [quote] = result.because(result.people[0])[:1]
        assert [piece for piece, is_marked in quote.pieces() if is_marked] == [marked]
    assert [person.name for person in found("", research=["管理"]).people] == ["秦若谷"]


def test_a_changed_profile_is_indexed_again():
    index, moved = Index(), [PEOPLE[0].model_copy(update={"research": ("密码学",)})]
    assert search(PEOPLE, "知识图谱", Filters(), index).people[0].name == "江砚"
    assert [bool(search(moved, text, Filters(), index).people) for text in ("知识图谱", "密码学")] == [False, True]


@given(
    st.lists(
        st.sampled_from(['"', "*", "NEAR", "OR", "(", "^", ":", "\\", " ", "\0", "大", "模型", "é", "ß", "'", "博导"])
        | st.text(max_size=3)
    )
)
def test_any_text_is_only_text(pieces):
    result = found("".join(pieces))
    for person in result.people:
        for quote in result.because(person):
            assert "".join(piece for piece, _ in quote.pieces()) == quote.text


def test_every_subject_has_a_chinese_name_and_none_is_its_own_part():
    for subject in {subject for named in subjects().values() for subject in named}:
        assert not all(map(str.isascii, subject.names)) and subject not in set(subject.parts()), subject.names


def test_the_other_word_lists_name_only_known_subjects_and_no_everyday_word_is_ignored():
    assert all(everyday_words().values()) and all(neighbours().values())
    assert everyday_words().keys().isdisjoint(map(key_of, words("interests", "empty", "weak")))


@pytest.fixture
def crawled(faculty):
    kept = ("research", "supervises", "recruiting", "biography")
    store_run(
        faculty.folder / "faculty.db", [listed(n, **{k: v[k] for k in kept if k in v}) for n, v in FIELDS.items()]
    )


def matched(faculty, *words):
    return [(p["name"], p["because"], p["unknown"]) for p in json.loads(faculty("match", *words, "--json"))["people"]]


def test_the_command_puts_unknown_lower_marks_who_takes_nobody_and_writes_a_sheet(faculty, crawled):
    assert matched(faculty, "大模型", "--supervises", "doctoral") == [
        ("江砚", ["自然语言处理"], []),
        ("沈澄", ["大语言模型"], ["supervises"]),
    ]
    assert "江砚  Doctoral supervisor  Takes no students" in faculty("match", "NLP", "--top", 1, "--out", "best.csv")
    assert [(row["name"], row["because"]) for row in faculty.sheet("best.csv")] == [("江砚", "自然语言处理\n知识图谱")]
    assert "0 corrected, 0 added, 0 changed" in faculty("review", "import", "best.csv")
    assert matched(faculty, "天体物理") == [] and "Nobody fits" in faculty("match", "天体物理")
    assert "Say what you want" in faculty("match", status=2)
    assert [(p.name, p.because) for p in fs.open_database().match("NLP", recruiting=True)] == [("沈澄", ["大语言模型"])]


CV = ["Bo Example", "Education", "BSc in software engineering, 2026", "Research interests", "Image recognition"]
CV_FILES = {"cv.txt": "\r\n".join(CV).encode("utf-16"), "cv.docx": docx(*map(paragraph, CV)), "cv.pdf": pdf(CV)}


@pytest.mark.parametrize("name", CV_FILES)
def test_a_cv_is_matched_by_its_interests(faculty, crawled, name):
    (faculty.folder / name).write_bytes(CV_FILES[name])
    assert matched(faculty, "--cv", name)[0][0] == "陆岚"
    (faculty.folder / name).write_bytes(CV_FILES[name][:40] if name != "cv.txt" else b"")
    assert name in faculty("match", "--cv", name, status=1)


def test_a_model_widens_the_query_once_and_sees_a_cv_only_when_told(faculty, crawled):
    (faculty.folder / "cv.txt").write_text("Robot eyes. bo@example.org", encoding="utf-8")
    with ModelServer(lambda *_: answer("计算机视觉")) as model:
        faculty.use_model(model)
        assert (
            matched(faculty, "让电脑看懂照片") == matched(faculty, "让电脑看懂照片") == [("陆岚", ["计算机视觉"], [])]
        )
        faculty("match", "--cv", "cv.txt")
        assert [request.user for request in model.requests] == ["让电脑看懂照片"]
        faculty("match", "--cv", "cv.txt", "--send-cv")
        assert "Robot eyes" in model.requests[1].user and "bo@" not in model.requests[1].user
        model.reply = lambda *_: error(401, "no")
        assert "only the built-in word lists" in (said := faculty("match", "NLP")) and "1. 江砚" in said
