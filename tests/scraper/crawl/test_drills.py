"""The drills of the human gate. Each checks the state, the events and the count of side effects."""

import hashlib
import json
import threading
from collections import Counter

import pytest

from storage.releases import publishing
from tests.model_server import ModelServer, Response, answer
from tests.product import (
    EMAILS,
    FAST,
    NAMES,
    department,
    faithful,
    finish,
    list_page,
    path_of,
    profile_page,
    wait_until,
)
from tests.site_server import Served, SiteServer

DONE = ["QUEUED", "RUNNING", "WAITING_APPROVAL"]
EVENT_FIELDS = {
    *("time", "job", "idempotency_key", "state_change", "step", "attempt", "status", "duration", "input_hash"),
    *("version", "error_code", "gate_reason", "approver", "side_effects"),
}


def outcomes(faculty, step):
    return [(event["status"], len(event["side_effects"])) for event in faculty.events(step)]


def test_success(faculty, site):
    faculty.crawl(site.url("/people.html"))
    faculty("approve")
    published = faculty("publish", "out.xlsx")
    file = faculty.folder / "out.xlsx"
    written = file.stat().st_mtime_ns
    assert f"release 1 of out.xlsx: 6 mentors, sha256 {hashlib.sha256(file.read_bytes()).hexdigest()}" in published
    assert "Nothing to do" in faculty("publish", "out.xlsx")
    assert file.stat().st_mtime_ns == written
    assert faculty.states() == [*DONE, "APPROVED", "PUBLISHED"]
    assert outcomes(faculty, "publish") == [("ok", 1), ("skipped", 0)]
    assert outcomes(faculty, "fetch") == [("ok", 0)] * 7
    assert faculty.events("approve")[0]["approver"] == "tester"
    assert all(set(event) >= EVENT_FIELDS for event in faculty.events())
    assert "Undo that with `faculty rollback" in faculty("reject", status=1)


def test_timeout(faculty, site):
    with ModelServer(lambda *_: Response(trickle=True)) as model:
        faculty.use_model(model)
        limits = ("-s", "FACULTY_MODEL_TIMEOUT=1.5", "-s", "FACULTY_PROFILES=0")
        faculty.crawl(site.url("/people.html"), *limits)
    calls = [(event["attempt"], event["status"], event["error_code"]) for event in faculty.events("call")]
    assert calls == [(1, "retried", "timeout"), (2, "failed", "timeout")]
    run = faculty.report()["runs"][0]
    assert (faculty.states(), faculty.names(), run["health"]["failure_rate"]) == (DONE, NAMES[:6], 0.5)
    assert run["spend"]["calls"] == 2 and run["spend"]["unsettled_tokens"] > 0
    assert "--accept-flags" in faculty("approve", status=1)
    faculty("approve", "--accept-flags")


def test_the_same_job_three_times_at_once(faculty, site):
    all_started = threading.Event()
    with ModelServer(lambda system, user: all_started.wait(120) and faithful(system, user)) as model:
        faculty.use_model(model)
        crawls = [faculty.start("crawl", site.url("/people.html"), *FAST) for _ in range(3)]
        wait_until(lambda: all(crawl.stdout.readline().startswith("Database") for crawl in crawls))
        all_started.set()
        done = [finish(crawl) for crawl in crawls]
    assert [(each.status, "6 mentors" in each.output) for each in done] == [(0, True)] * 3
    assert faculty.states() == DONE
    assert set(Counter(site.paths).values()) == set(Counter(r.user for r in model.requests).values()) == {1}
    assert len(faculty.events("call")) == len(model.requests)


def test_a_partly_failed_source(faculty, site):
    site.pages["/people.html"] = list_page(NAMES[:3], after='<a href="2.html">下一页</a>')
    site.pages["/2.html"] = Served("", 500)
    faculty.crawl(site.url("/people.html"), status=3)
    assert (faculty.states(), faculty.names()) == (DONE, NAMES[:3])
    assert [(e["subject"], e["error_code"]) for e in faculty.events() if e["status"] == "failed"] == [
        (site.url("/2.html"), "unreachable")
    ]
    assert "--accept-gaps" in faculty("approve", status=1)
    faculty("approve", "--accept-gaps")
    faculty("publish", "out.csv")
    assert len(faculty.sheet("out.csv")) == 3
    assert [e["gate_reason"] for e in faculty.events("approve")] == ["gaps", "accepted 1 gaps and 0 flags"]


def test_approval_refused(faculty, site):
    site.pages[path_of(NAMES[1])] = profile_page(NAMES[1], after="<p>请勿发送邮件联系本人。</p>")
    assert "Left out 1 held for review; `faculty review` shows them." in faculty.crawl(site.url("/people.html"))
    assert "1 held" in faculty("approve", "--accept-gaps", "--accept-flags", status=1)
    assert "No run is approved" in faculty("publish", "out.csv", status=1)
    assert faculty.states() == DONE

    faculty("review", "-i", typed="r\n")
    faculty("approve")
    faculty("review", "edit", NAMES[0], "email=new@example.edu")
    assert "has changed since it was approved" in faculty("publish", "out.csv", status=1)
    assert not (faculty.folder / "out.csv").exists()
    assert outcomes(faculty, "publish") == [("refused", 0)] * 2

    faculty("approve")
    faculty("publish", "out.csv")
    assert [row["email"] for row in faculty.sheet("out.csv")] == ["new@example.edu", *map(EMAILS.get, NAMES[2:6])]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_publish_interrupted_then_rolled_back(faculty, site, monkeypatch, replaced):
    file = faculty.folder / "out.csv"
    file.write_bytes(b"what was there before")
    faculty.crawl(site.url("/people.html"))
    faculty("approve")
    faculty("publish", "out.csv")
    first = file.read_bytes()
    site.pages |= department(NAMES[:7])
    faculty.crawl(site.url("/people.html"))
    faculty("approve")

    def interrupted(path, body, replace=publishing.replace_file):
        if replaced:
            replace(path, body)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(publishing, "replace_file", interrupted)
        faculty("publish", "out.csv", status=1)
    assert (file.read_bytes() != first, faculty.report()["state"]) == (replaced, "APPROVED")

    assert "Restored release 1" in faculty("rollback", "out.csv")
    assert file.read_bytes() == first
    assert "Restored release 0" in faculty("rollback", "out.csv")
    assert file.read_bytes() == b"what was there before"
    assert "no earlier release" in faculty("rollback", "out.csv", status=1)
    assert (outcomes(faculty, "publish"), outcomes(faculty, "rollback")) == ([("ok", 1)], [("ok", 1)] * 2)
    assert faculty.states()[-1] == "ROLLED_BACK"


def test_conflict_low_confidence_and_sensitive_content(faculty, site):
    retired = f'<h3>退休教师</h3><ul><li><a href="{path_of(NAMES[0])}">{NAMES[0]}</a></li><li>{NAMES[7]}</li></ul>'
    prose = f"<p>本院的创办人之一是{NAMES[20]}先生，他的事迹见院史。</p>"
    site.pages["/people.html"] = list_page(NAMES[:6], after=prose + retired)
    site.pages[path_of(NAMES[1])] = profile_page(NAMES[1], research="机器学习 13800001234")
    roles = {NAMES[7]: "emeritus"}

    def reply(system, user):
        people = faithful(system, user)["candidates"]
        if len(people) > 6:
            people[6]["role"] = "emeritus"
        return answer(*({**person, "role": roles.get(person["name"], person["role"])} for person in people))

    with ModelServer(reply) as model:
        faculty.use_model(model)
        faculty.crawl(site.url("/people.html"))
    queue = faculty("review")
    assert all(f"  {kind}: " in queue for kind in ("Pages disagree", "Private data", "Weak evidence"))
    assert "3 held" in queue
    assert faculty.names() == NAMES[2:6]
    faculty("review", "reject", "--kind", "low_confidence")
    faculty("review", "accept", "--all")
    assert faculty.names() == NAMES[:6]
    assert "13800001234" not in json.dumps(faculty.people("--all"))
    assert [(e["gate_reason"], *e["side_effects"]) for e in faculty.events("review")] == [
        ("low_confidence", "reject"),
        ("conflict", "accept"),
        ("sensitive", "accept"),
    ]
    faculty("approve")
    assert faculty.states() == [*DONE, "APPROVED"]


def test_an_alert_is_delivered_and_pauses_the_run(faculty, site):
    site.pages = {"/people.html": list_page(NAMES[:40])} | {path_of(name): Served("", 500) for name in NAMES[:40]}
    with SiteServer({"/hook-secret": "ok"}) as hook:
        faculty.environment |= {"FACULTY_WEBHOOK": hook.url("/hook-secret"), "FACULTY_ALERT_ACK_HOURS": "0"}
        assert "Alert for" in faculty.crawl(site.url("/people.html"), status=3)
        assert [json.loads(visit.body)["paused"] for visit in hook.requests] == [True]
        assert [event["side_effects"] for event in faculty.events("alert")] == [["terminal", "webhook"]]
        assert len(site.requests) < 30 and "OVERDUE" in faculty("report") and "hook-secret" not in faculty("log")

        site.pages |= department(NAMES[:40])
        faculty.crawl(site.url("/people.html"))
    assert faculty.states() == ["QUEUED", "RUNNING", "PAUSED", "RUNNING", "WAITING_APPROVAL"]
    assert [event["approver"] for event in faculty.events("acknowledge")] == ["tester"]
    assert (len(hook.requests), len(faculty.names("--has-email"))) == (1, 40)
    assert "OVERDUE" not in faculty("report")


def test_dead_links_are_no_failures_and_slow_steps_only_alert(faculty, site):
    site.pages = {"/people.html": list_page(NAMES[:25])}
    assert "Requests are slow" in faculty.crawl(site.url("/people.html"), "-s", "FACULTY_ALERT_P95_SECONDS=0.000001")
    assert faculty.states() == DONE
    assert [event["error_code"] for event in faculty.events("alert")] == ["slow"]
