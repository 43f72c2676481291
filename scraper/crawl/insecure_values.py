"""Adding a doubt to the values that came from a host with a bad certificate."""

from urllib.parse import urlsplit

from extraction.messages import message
from extraction.records import Field, Observation, PageKind
from scraper.fetching.page_notes import insecure_hosts
from storage.db.store import Store
from storage.runs.pages import distinct_headers
from storage.runs.tasks import observations_by_task, replace_observations, tasks_of


def doubt_insecure_values(store: Store, run: str) -> None:
    """Add the doubts. A page that fell back to HTTP gets none, like any page of a site without HTTPS."""
    faults = (each for _, headers in distinct_headers(store, run) for each in insecure_hosts(headers).items())
    if not (hosts := {host for host, fault in faults if fault.code != "insecure.plain_http"}):
        return
    with store.transaction():
        for task in (task for kind in PageKind for task in tasks_of(store, run, kind)):
            observations = observations_by_task(store, run, task)
            replace_observations(store, run, task, [_with_doubts(seen, hosts) for seen in observations])


def _with_doubts(seen: Observation, hosts: set[str]) -> Observation:
    origins = {field: urlsplit(shown.url).hostname or "" for field, shown in seen.evidence.items()}
    doubted = {field: host for field, host in origins.items() if host in hosts and field is not Field.ROLE}
    if len(doubted) > 1:
        doubted.pop(Field.NAME, None)  # a doubt about the name would hide one about the role
    doubts = {field: message("insecure.doubt", host=host) for field, host in doubted.items()}
    return seen.model_copy(update={"doubts": doubts | seen.doubts})
