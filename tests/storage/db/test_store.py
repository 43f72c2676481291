import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.llm.ledger import Budget, CallResult, Usage
from extraction.records import Paused
from scraper.catalogue import words
from storage.database import open_store
from storage.db import journal
from storage.db import store as store_module
from storage.errors import StorageError, UserError
from storage.people import review_index
from storage.runs.ledger import StoredLedger, invocation_spend
from storage.runs.runs import MOVES, Run, State, add_run, all_runs, find_run, move, start_invocation
from tests.observed import listed, store_run


@pytest.fixture
def database(faculty):
    store_run(path := faculty.folder / "faculty.db", [listed("江砚", "/a")])
    return path


def test_only_a_crawl_or_a_merge_makes_a_database(faculty):
    for command in (["export", "x.csv"], ["report"], ["review"], ["merge", "none.db"]):
        assert "There is no database" in faculty(*command, status=1)
    faculty("doctor")
    assert list(faculty.folder.iterdir()) == []


def test_a_newer_database_is_refused_untouched(faculty, database):
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('faculty', 'm999', '')")
    before = database.read_bytes()
    assert "made by a newer faculty-scraper" in faculty("report", status=1)
    assert database.read_bytes() == before


@pytest.mark.parametrize("damage", [lambda body: b"not a database" * 100, lambda body: body[: len(body) // 2]])
def test_a_damaged_database_is_named_and_untouched(faculty, database, damage):
    database.write_bytes(damaged := damage(database.read_bytes()))
    assert "is damaged" in faculty("export", "x.csv", status=1)
    assert database.read_bytes() == damaged


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    with pytest.raises(StorageError, match="another program's database"):
        open_store(tmp_path / "other.db", create=True)


def test_a_locked_database_says_so(faculty, database, monkeypatch):
    monkeypatch.setattr(store_module, "LOCK_WAIT_SECONDS", 0.05)
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked by another program" in faculty("approve", status=1)
    faculty("approve")


@pytest.mark.parametrize(("pragma", "message"), [("max_page_count = 1", "full disk"), ("query_only = 1", "read-only")])
def test_a_failed_write_names_its_cause_and_loses_nothing(database, pragma, message):
    with open_store(database) as store:
        store.execute(f"PRAGMA {pragma}")
        with pytest.raises(StorageError, match=message):
            add_run(store, Run(source="x" * 100_000, job="job"))
    with open_store(database) as store:
        store.verify()
        assert len(all_runs(store)) == 1


@given(st.lists(st.sampled_from(State), max_size=12))
def test_a_run_makes_only_legal_moves(tmp_path_factory, wishes):
    with open_store(tmp_path_factory.getbasetemp() / "moves.db", create=True) as store:
        run = add_run(store, Run(source="source", job="job"))
        for state in wishes:
            if state in MOVES[run.state]:
                run = move(store, run, state)
            else:
                with pytest.raises(UserError, match="can't become"):
                    move(store, run, state)
            assert find_run(store, run.id).state is run.state
            assert run.state is not State.PUBLISHED or State.APPROVED in wishes


@pytest.mark.parametrize(("budget", "calls"), [(Budget(calls=7), 7), (Budget(tokens=1000), 16)])
def test_fifty_concurrent_calls_never_pass_a_budget(database, budget, calls):
    async def call(ledger):
        attempt = await ledger.reserve("key", 100)
        assert ledger.booked()[1] <= budget.tokens
        await asyncio.sleep(0.001)
        ledger.settle(attempt, CallResult(seconds=0, usage=Usage(input_tokens=50, output_tokens=10)))

    async def fifty(ledger):
        return await asyncio.gather(*(call(ledger) for _ in range(50)), return_exceptions=True)

    with open_store(database) as store:
        invocation = start_invocation(store)
        results = asyncio.run(fifty(StoredLedger(store, invocation, budget, lambda: "run")))
        assert (results.count(None), sum(isinstance(result, Paused) for result in results)) == (calls, 50 - calls)
        assert invocation_spend(store, invocation).usage.input_tokens == 50 * calls


def test_a_call_of_unknown_cost_stays_reserved(database):
    with open_store(database) as store:
        ledger = StoredLedger(store, start_invocation(store), Budget(tokens=150), lambda: "run")
        ledger.settle(asyncio.run(ledger.reserve("key", 100)), CallResult(seconds=1, error="timeout"))
        with pytest.raises(Paused) as paused:
            asyncio.run(ledger.reserve("key", 100))
        assert "150 tokens (FACULTY_BUDGET_TOKENS)" in words(paused.value.pause.reason)


def dump(path: Path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def test_merging_brings_runs_and_reviews_and_changes_nothing_the_second_time(faculty, database):
    store_run(faculty.folder / "node.db", [listed("沈澄", "/b")], source="https://ee.example.edu/")
    faculty("review", "edit", "沈澄", "email=sc@example.edu", "--db", "node.db")
    assert "1 run and 1 review" in faculty("merge", "node.db")
    assert [(p["name"], p["email"]) for p in faculty.people()] == [("江砚", None), ("沈澄", "sc@example.edu")]
    before = dump(database)
    assert "0 runs and 0 reviews" in faculty("merge", "node.db", "faculty.db")
    assert dump(database) == before

    faculty("reject", "--db", "node.db")
    faculty("merge", "node.db")
    assert faculty.names() == ["江砚"]


def test_the_file_can_be_copied_alone_while_another_program_has_it_open(faculty, database):
    with open_store(database) as page:
        all_runs(page)
        faculty("shortlist", "add", "江砚")
        shutil.copy(database, "copy.db")
    assert faculty.names("--starred", "--db", "copy.db") == ["江砚"]


def test_the_log_stays_small(database):
    with open_store(database) as store:
        for number in range(30):
            with store.transaction():
                store.execute("INSERT INTO pages VALUES (?, zeroblob(1000000))", number)
        assert journal.log_size(database) < 2 * journal.LOG_BYTES


def test_a_read_only_database_is_exported_searched_and_merged_but_not_changed(faculty, database):
    before = database.read_bytes()
    database.chmod(0o444)
    for _ in range(2):
        assert faculty.names() == ["江砚"]
    assert "江砚" in faculty("match", "江砚") and "1 mentor" in faculty("report")
    assert "1 run" in faculty("merge", database, "--db", "new.db")
    for command in (["shortlist", "add", "江砚"], ["approve"], ["rollback", "out.csv"]):
        assert "is read-only" in faculty(*command, status=1)
    assert database.read_bytes() == before and not list(faculty.folder.glob("faculty.db-*"))


def test_a_database_in_a_network_folder_has_no_log(database, monkeypatch, tmp_path):
    (shared := tmp_path / "shared folder").mkdir()
    point = str(shared).replace(" ", r"\040")
    (mounts := tmp_path / "mounts").write_text(f"/dev/a / ext4 rw 0 0\nnas:/home {point} nfs4 rw 0 0\n")
    monkeypatch.setattr(journal, "_MOUNTS", mounts)
    with open_store(Path(shutil.copy(database, shared))) as store:
        add_run(store, Run(source="source", job="job"))
        assert (store.value("PRAGMA journal_mode"), len(all_runs(store))) == ("delete", 2)


def test_a_report_on_many_sources_parses_the_reviews_once(faculty, monkeypatch):
    for number in range(5):
        store_run(faculty.folder / "faculty.db", [listed("江砚", f"/{number}")], f"https://example.edu/{number}")
    faculty("review", "add", "沈澄", "--source", "https://example.edu/0")
    parsed, parse = [], review_index._reviews
    monkeypatch.setattr(review_index, "_reviews", lambda store: parsed.append(store) or parse(store))
    assert faculty("runs").count("https://example.edu/") == 5 and len(parsed) == 1
