import json
import re
import shutil
from pathlib import Path

import pytest

from scraper.replay.snapshots import read_snapshot
from storage.errors import UserError
from tests.model_server import ModelServer
from tests.product import NAMES, Product, department, faithful, list_page, path_of, profile_page
from tests.site_server import SiteServer


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A snapshot made with a model, whose site and model are gone."""
    maker = Product(tmp_path_factory.mktemp("recorded"))
    with SiteServer(department(NAMES[:12])) as site, ModelServer(faithful) as model:
        maker.use_model(model)
        maker.crawl(site.url("/people.html"))
    assert "real people's pages" in maker("snapshot", maker.folder / "case", "--db", maker.folder / "faculty.db")
    return maker.folder / "case"


@pytest.fixture
def case(faculty, recorded):
    return Path(shutil.copytree(recorded, faculty.folder / "case"))


def edit_json(file, change):
    value = json.loads(file.read_bytes())
    change(value)
    file.write_text(json.dumps(value), encoding="utf-8")


def test_a_snapshot_replays_with_the_site_and_the_model_gone(faculty, case):
    assert faculty("replay", "case").splitlines() == ["ok   case", "1 of 1 case matches."]
    assert not any(b"sk-test-secret" in file.read_bytes() for file in case.rglob("*.*"))
    assert [file.name for file in faculty.folder.iterdir()] == ["case"]


def test_a_changed_page_fails_by_name_until_it_is_accepted(faculty, case):
    next(case.glob("pages/people-*")).write_text(list_page(NAMES[1:13]), encoding="utf-8")
    next(case.glob("pages/teacher-5-*")).write_text(profile_page(NAMES[5], "new@example.edu"), encoding="utf-8")
    output = faculty("replay", "case", status=1)
    assert f"lost: {NAMES[0]}" in output and f"gained: {NAMES[12]}" in output
    assert f"changed: {NAMES[5]}: email:" in output and "→ “new@example.edu”" in output
    assert "not recorded: the model's answer to part 1 of" in output and "first decision that differs" in output
    assert re.search(f"not recorded: the page http.*{path_of(NAMES[12])}", output)
    faculty("replay", "case", "--update")
    faculty("replay", "case")


def test_live_asks_the_model_with_other_settings_and_compares(faculty, case):
    with ModelServer(faithful) as model:
        faculty.use_model(model)
        output = faculty("replay", "case", "--live", "-s", "FACULTY_MAX_CANDIDATES=6")
    sides = {row[0]: row[1:] for row in map(str.split, output.splitlines()) if row[:1] in (["recorded"], ["live"])}
    assert sides["recorded"][:2] == sides["live"][:2] == ["12", "0"]
    assert int(sides["recorded"][2]) < int(sides["live"][2]) == len(model.requests)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(format=99), "has format 99"),
        (lambda manifest: manifest.pop("source"), "source Field required"),
        (lambda manifest: manifest["settings"].update(FACULTY_DB="elsewhere.db"), "may not set FACULTY_DB"),
        (lambda manifest: manifest["fetches"][0].update(file="../outside.html"), "leads outside"),
        (lambda manifest: manifest["fetches"][0].update(file="pages/none.html"), "pages/none.html is missing"),
    ],
)
def test_a_damaged_or_newer_snapshot_is_refused_by_name(case, change, message):
    (case.parent / "outside.html").write_text("secret")
    edit_json(case / "snapshot.json", change)
    with pytest.raises(UserError, match=message) as refusal:
        read_snapshot(case)
    assert str(case) in str(refusal.value)


def test_a_link_out_of_the_folder_is_not_followed(faculty, case):
    outside = Path(shutil.move(case / "expected.json", faculty.folder))
    before = outside.read_bytes()
    (case / "expected.json").symlink_to(outside)
    assert "leads outside" in faculty("replay", "case", "--update", status=1)
    assert outside.read_bytes() == before


def test_labelled_cases_give_recall_precision_and_field_accuracy(faculty):
    (page := faculty.folder / "cases/page").mkdir(parents=True)
    (page / "page.html").write_text(list_page(NAMES[:4]), encoding="utf-8")
    people = [{"name": name, "title": "教授"} for name in NAMES[1:6]]
    people[0]["title"] = "副教授"
    (page / "case.json").write_text(json.dumps({"url": "http://example.edu/", "people": people}))
    output = faculty("replay", "cases", status=1)
    assert "5 labelled people: recall 0.600, precision 0.750, title 0.667 of 3" in output
    assert f"wrong: {NAMES[1]}: title: '副教授' → '教授'" in output


def test_answers_to_chunks_that_are_now_cut_otherwise_no_longer_apply(faculty, case):
    for file in case.glob("*.json"):
        file.write_text(re.sub(r'("(?:answer_)?key": ?")', r"\1old", file.read_text("utf-8")), "utf-8")
    assert "not recorded: the model's answer" in faculty("replay", case, status=1)
    edit_json(case / "snapshot.json", lambda manifest: manifest["versions"].update(cutting="earlier"))
    said = " ".join(faculty("replay", case).split())
    assert "no longer applies" in said and said.endswith("1 of 1 case matches.")
