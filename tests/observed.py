"""Observations and runs made directly, for tests that need no crawl."""

from extraction.discovery.tasks import Task
from extraction.records import Evidence, Field, Observation, PageKind, Role
from storage.database import open_store
from storage.db.store import now
from storage.runs import runs, tasks
from storage.runs.runs import Run, State

SOURCE = "https://cs.example.edu/people"


def _observed(kind, url, name, link, email=None, role=None, group="list", **values):
    shown = {"name": name, "email": email, "role": role, **values}
    evidence = {
        Field(key): Evidence(url=url, quote=str(value)) for key, value in shown.items() if value and key in set(Field)
    }
    return Observation(
        kind=kind,
        url=url,
        name=name,
        role=role or Role.FACULTY,
        emails=(email,) if email else (),
        profile_url=link and f"https://cs.example.edu{link}",
        group=group,
        evidence=evidence,
        **values,
    )


def listed(name, link=None, **values):
    return _observed(PageKind.LIST, SOURCE, name, link, **values)


def profile(name, link, **values):
    return _observed(PageKind.PROFILE, f"https://cs.example.edu{link}", name, link, **values)


def store_run(path, observations, source=SOURCE) -> Run:
    """A finished run with these observations, in an invocation of its own."""
    with open_store(path, create=True) as store:
        run = runs.add_run(store, Run(source=source, job="job"))
        runs.join_invocation(store, runs.start_invocation(store), run)
        [task] = tasks.add_tasks(store, run.id, [Task(kind=PageKind.LIST, url=source)])
        tasks.save_reading(store, run.id, task, observations, ())
        runs.move(store, run, State.RUNNING)
        return runs.move(store, run, State.WAITING_APPROVAL, finished=now())
