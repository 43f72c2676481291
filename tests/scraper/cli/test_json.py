"""`--json`, `export -` and `.json`: what a script reads."""

import csv
import io
import json

import pytest

from tests.product import EMAILS, FAST, NAMES, list_page, path_of, profile_page
from tests.test_docs import contexts
from tests.universities import HOME, at, chinese, proxied


def test_every_command_has_json_but_those_that_serve():
    without = [each.command_path for each in contexts() if not any("--json" in p.opts for p in each.command.params)]
    assert without == ["faculty", "faculty serve", "faculty mcp"]


def test_each_command_prints_one_document_and_its_sentences_go_to_stderr(faculty, site):
    done = faculty.run("crawl", site.url("/people.html"), *FAST, "--json")
    crawl = json.loads(done.stdout)
    assert [each["name"] for each in crawl["mentors"]] == NAMES[:6] and "Wrote 6 mentors" in done.stderr
    (source,) = crawl["sources"]
    assert (source["verdict"], source["school"], crawl["status"]) == ("good", "信息学院", 0)
    assert faculty.json("runs") == {"runs": [source]}
    assert faculty.json("sources") == {"sources": [source], "removed": []}
    assert faculty.json("export", "a.xlsx") == {"file": "a.xlsx", "rows": 6}
    assert faculty.json("export", "-") == {"people": crawl["mentors"]}
    quotes = faculty.json("explain", NAMES[0])["people"][0]["quotes"]
    assert {quote["field"]: quote["url"] for quote in quotes}["email"] == site.url(path_of(NAMES[0]))
    assert faculty.json("explain", "无此人", status=1) == {"people": [], "rulings": [], "pages": []}
    assert faculty.json("review") == {"held": [], "gaps": [], "flags": []}
    assert faculty.json("review", "rulings") == {"rulings": []}
    assert faculty.json("review", "import", "a.xlsx") == {"corrected": 0, "added": 0, "noted": 0, "refused": {}}
    assert [NAMES[0] in line for line in faculty.json("shortlist", "add", NAMES[0])["messages"]] == [True]
    assert faculty.json("approve") == {"approved": [source["run"]], "refused": {}}
    release = faculty.json("publish", "release.json")
    assert (release["number"], release["people"], release["changed"]) == (1, 6, True)
    assert [each["current"] for each in faculty.json("releases")["releases"]] == [True]
    assert faculty.json("log")["events"] == faculty.events()
    assert faculty.json("doctor")["model"]["state"] == "off"
    assert faculty.json("snapshot", "case") == {"folder": "case", "runs": [source["run"]]}
    assert faculty.json("replay", "case") == {"differences": {"case": []}}
    assert faculty.json("merge", "faculty.db", "--db", "b.db")["merged"]["faculty.db"]["runs"] == 1
    assert faculty.json("crawl", site.url("/people.html"), *FAST, "--estimate")["profiles"] == 6
    assert source["run"] in faculty.run("runs").stdout


@pytest.mark.parametrize(
    ("words", "status", "code"),
    [
        (["runs"], 1, "database.missing"),
        (["export", "mentors.txt"], 1, "database.missing"),
        (["crawl", "交大"], 1, "campus.ambiguous"),
        (["runs", "-s", "FACULTY_MAX_DEPTH"], 2, "setting.usage"),
        (["runs", "--nothing"], 2, "usage"),
        (["export"], 2, "usage"),
    ],
)
def test_an_error_is_a_document_with_its_code(faculty, words, status, code):
    error = faculty.json(*words, status=status)["error"]
    assert error["code"] == code and error["message"]


def test_export_to_stdout_and_to_json(faculty, site):
    faculty.crawl(site.url("/people.html"))
    done = faculty.run("export", "-", "--title", "教授")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [row["name"] for row in rows] == NAMES[:6] and "Wrote 6" in done.stderr
    assert not (faculty.folder / "-").exists()
    (faculty.folder / "piped.csv").write_bytes(done.stdout_bytes.replace(EMAILS[NAMES[0]].encode(), b"a@example.edu"))
    assert faculty.json("review", "import", "piped.csv")["corrected"] == 1

    faculty("export", "people.json")
    assert json.loads((faculty.folder / "people.json").read_bytes()) == faculty.people()
    assert json.loads(faculty.run("export", "-", "--format", "json").stdout) == faculty.people()
    assert json.loads(faculty.run("export", "-", "--format", "json", "--has-doubt").stdout) == []


def test_a_json_release_is_rolled_back_without_someone_who_was_rejected_since(faculty, site):
    for names in (NAMES[:6], NAMES[:5]):
        site.pages["/people.html"] = list_page(names)
        faculty.crawl(site.url("/people.html"))
        faculty("approve", "--accept-flags")
        faculty("publish", "release.json")
    faculty("review", "reject", NAMES[0])
    faculty("rollback", "release.json")
    assert [each["name"] for each in json.loads((faculty.folder / "release.json").read_bytes())] == NAMES[1:6]


def test_refresh_takes_sources_by_name_or_url_and_gives_what_changed(faculty):
    def refreshed(*places):
        return [each["school"] for each in faculty.json("refresh", *places, *FAST)["sources"]]

    with proxied(faculty, chinese()) as proxy:
        faculty.crawl(HOME, "计算机", "软件学院")
        assert refreshed("软件") == refreshed("示例大学", "软件学院") == refreshed(at("soft")) == ["软件学院"]
        assert refreshed("示例大学") == ["计算机科学与技术学院", "软件学院"]
        assert "软件学院" in faculty.json("refresh", "音乐学院", status=1)["error"]["message"]
        proxy.pages[at("cs", path_of(NAMES[0]))] = profile_page(NAMES[0], "new@example.edu")
        changes = faculty.json("refresh", "计算机", *FAST)["changes"]
    assert [(each["name"], each["new_value"]) for each in changes] == [(NAMES[0], "new@example.edu")]
