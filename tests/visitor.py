"""A visitor to the page, through Flask's client, and runs for them to look at."""

from pathlib import Path

from parsel import Selector

from extraction.discovery.tasks import Task
from extraction.records import (
    Evidence,
    Field,
    Hold,
    HoldKind,
    Observation,
    PageKind,
)
from storage.database import open_store
from storage.db.store import now
from storage.runs.runs import Run, State, add_run, move
from storage.runs.tasks import add_tasks, save_reading

SOURCE = "https://cs.example.edu/people"
NO_CONTACT = Hold(kind=HoldKind.NO_CONTACT, field=Field.EMAIL, reason="asks for no mail", quote="请勿联系")


def seen(name, login, **fields):
    email = f"{login}@example.edu"
    evidence = {Field.EMAIL: Evidence(url=SOURCE, quote=f"邮箱：{login}#example.edu")}
    usual = {"title": "教授", "emails": (email,), "research": ("密码学",), "evidence": evidence}
    return Observation(kind=PageKind.LIST, url=SOURCE, name=name, **usual | fields)


JIANG, SHEN = seen("江知遥", "jiang"), seen("沈望舒", "shen", title="副教授", research=())
HELD = seen("陆清和", "lu", holds=(NO_CONTACT,))


def crawled(*people, decisions=(), source=SOURCE, **outcome) -> str:
    with open_store(Path("faculty.db"), create=True) as store:
        run = add_run(store, Run(source=source, job="job"))
        (task,) = add_tasks(store, run.id, [Task(kind=PageKind.LIST, url=source)])
        save_reading(store, run.id, task, people, decisions)
        move(store, run, State.RUNNING)
        move(store, run, State.WAITING_APPROVAL, finished=now(), **outcome)
    return run.id


class Visitor:
    def __init__(self, client):
        self.client = client

    def get(self, path, status=200, **headers) -> Selector:
        response = self.client.get(path, headers=headers)
        assert response.status_code == status, response.text
        return Selector(response.text)

    def send(self, path, **form):
        return self.client.post(path, data=form, headers={"Origin": "http://localhost"}, follow_redirects=True)

    def post(self, path, status=200, /, **form) -> str:
        """What the next page says first."""
        response = self.send(path, **form)
        assert response.status_code == status, response.text
        return text(Selector(response.text).css("main > .notice:not([hidden])"))

    def tab(self, path, action, n=0):
        """A form as it stands on the page now, to be sent later with more fields."""
        form = self.get(path).css(f"main form[action*='{action}']" if action else "form.editor")[n]
        hidden = {field.attrib["name"]: field.attrib["value"] for field in form.css("[type=hidden]")}
        return lambda status=200, /, **typed: self.post(form.attrib.get("action", path), status, **hidden | typed)

    def names(self, query="") -> list[str]:
        return self.get(f"/mentors?{query}").css("a.name::text").getall()

    def person(self, name) -> tuple[str, str]:
        path = self.get("/mentors?everyone=on").xpath("//a[text()=$name]/@href", name=name).get()
        return path, self.get(path).css("[name=person]::attr(value)").get()

    def approve(self, run, **accepted) -> str:
        content = self.get(f"/runs/{run}").css("[name=content]::attr(value)").get()
        return self.post(f"/runs/{run}/approve", content=content, **accepted)


def text(found) -> str:
    return " ".join("".join(found.xpath("string()").getall()).split())
