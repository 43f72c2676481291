"""The catalogue against the source: every code has an entry, every entry a use, and their parameters agree."""

import ast
import re
import tomllib
from collections import defaultdict
from enum import Enum
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

from extraction.messages import Message, keyword, message
from extraction.records import Role
from scraper.catalogue import entries, words

ROOT = Path(__file__).parents[3]
PACKAGES = ("extraction", "storage", "scraper", "faculty_scraper")
FILES = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]
TREES = {file: ast.parse(file.read_text(encoding="utf-8")) for file in FILES}
TERMS = {code for code in entries() if code.removeprefix("on_page.")[0].isupper()}
REWORDED = {code for code in entries() if code.startswith("on_page.")}
PAGE = {code for code in entries() if code.startswith("page.")}  # test_web_words.py finds these in the templates
COLUMNS = {code for code in entries() if code.startswith(("column.", "heading."))}  # tests read these in sheets
STORED = {f"flag.{code}" for code in tomllib.loads((ROOT / "scraper/catalogue/stored.toml").read_text("utf-8"))["flag"]}


def codes_in(node):
    """The codes that a first argument may be. None stands for one that is computed."""
    if isinstance(node, ast.IfExp):
        return codes_in(node.body) + codes_in(node.orelse)
    return [node.value if isinstance(node, ast.Constant) else None]


def calls():
    """Each `message(...)` in the source: where it is, its code, and its parameters' names."""
    for file, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "message":
                for code in codes_in(node.args[0]):
                    yield f"{file.relative_to(ROOT)}:{node.lineno}", code, {each.arg for each in node.keywords}


def blanks(*texts):
    names = {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}
    return {name for name in names if not name.startswith("install[")}


def test_every_code_in_the_source_has_an_entry():
    assert [(place, code) for place, code, _ in calls() if code not in entries()] == []


def test_every_entry_is_used():
    assert set(entries()) - TERMS - REWORDED - PAGE - COLUMNS - STORED - {code for _, code, _ in calls()} == set()
    assert {code for code in REWORDED if code.removeprefix("on_page.") not in entries()} == set()


def test_a_call_gives_just_the_parameters_of_its_entry():
    """`n` may only choose between the singular and the plural, and a `**mapping` may hold any that are lacking."""
    wrong = []
    for place, code, given in calls():
        wanted = blanks(*entries().get(code, ()))
        wanted |= blanks(*entries().get(f"on_page.{code}", ()))
        if given - wanted - {"n", None} or (wanted - given and None not in given):
            wrong.append((place, code, given ^ wanted))
    assert wrong == []


def test_every_entry_is_in_both_languages_with_the_same_blanks():
    assert [code for code, texts in entries().items() if len(texts) != 2 or not all(texts)] == []
    assert [code for code, (english, chinese) in entries().items() if blanks(english) != blanks(chinese)] == ["keyword"]
    sentences = {code: texts for code, texts in entries().items() if re.search("[a-z]+ [a-z]+", texts[0])}
    assert [code for code, (_, chinese) in sentences.items() if not re.search("[一-鿿]", chinese)] == []


TERMINAL_ONLY = (
    *("scraper/cli", "scraper/cluster", "scraper/replay", "scraper/scrapy_", "scraper/inputs/scrapy_"),
    *("faculty_scraper", "storage/sheets/exports", "storage/sheets/imports"),
    *(f"scraper/output/{name}" for name in ("hints", "phrases", "explanations")),
    *(f"scraper/launch/{name}" for name in ("announcements", "estimate", "reactor")),
)


def test_nobody_meets_our_inner_words_nor_on_the_page_a_flag_or_a_setting():
    def saying(pattern, codes):
        texts = {code: re.sub("{.*?}", "", " ".join(entries()[code])) for code in codes}
        return {code for code, text in texts.items() if re.search(pattern, text)}

    assert saying("witness|chunk|p95|[a-z]_[a-z]|!r", set(entries()) - COLUMNS) == set()
    shared = TERMS | PAGE | {code for place, code, _ in calls() if not place.startswith(TERMINAL_ONLY)}
    on_page = {f"on_page.{code}" if f"on_page.{code}" in entries() else code for code in shared}
    from_commands = {"provider.weak", "alert.undelivered", "crawl.url_without_file", "mcp.private"}
    assert saying(r"(?<![\w-])--[a-z]|[A-Z]{3,}_[A-Z]", on_page) == from_commands


def enums_named(name):
    for file, tree in TREES.items():
        if any(isinstance(node, ast.ClassDef) and node.name == name for node in tree.body):
            kind = getattr(import_module(".".join(file.relative_to(ROOT).with_suffix("").parts)), name)
            if issubclass(kind, Enum):
                yield kind


def test_a_table_of_terms_has_just_the_members_of_its_enum():
    tables = defaultdict(set)
    for code in TERMS - REWORDED:
        table, _, value = code.partition(".")
        tables[table].add(value)
    for table, values in tables.items():
        assert values in [{member.value for member in kind} for kind in enums_named(table.partition("_")[0])], table


@pytest.mark.parametrize(
    ("said", "english", "chinese"),
    [
        (message("count.people", n=1), "1 person", "1 人"),
        (message("count.people", n=1200), "1,200 people", "1,200 人"),
        (
            message("phrase.parts", parts=(keyword(Role.STAFF), keyword(Role.POSTDOC))),
            "staff, postdoc",
            "行政教辅，博士后",
        ),
        (message("phrase.error", error="{n} | {0}"), "Error: {n} | {0}", "错误：{n} | {0}"),
        (Message.model_validate("stored as a sentence"), "stored as a sentence", "stored as a sentence"),
        (
            Message(code="from.a.later.version", params={"n": 2}),
            "from.a.later.version(n=2)",
            "from.a.later.version(n=2)",
        ),
    ],
)
def test_a_stored_message_is_worded_in_either_language(said, english, chinese):
    stored = Message.model_validate_json(said.model_dump_json())
    assert (words(stored), words(stored, "zh")) == (english, chinese)
