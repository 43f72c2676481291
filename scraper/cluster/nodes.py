"""One Scrapyd node, through its JSON API."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import requests
from pydantic import TypeAdapter

from extraction.messages import message, verbatim
from scraper.cluster.shares import Share
from scraper.inputs.sources import GivenSource
from storage.errors import UserError

SPIDER = "faculty"
_SECONDS = 60  # before its first job, a node starts a process to list its spiders
# Scrapyd keeps no exit status, so we read it from the closing line of the crawl's log.
_ENDING = re.compile(r"INFO: Ended with status (\d) in database (.+) \| (.+)")


class NodeError(UserError):
    """One node failed. The others go on."""


class Ending(NamedTuple):
    status: int
    database: str
    words: str


class Node:
    """`name` is its URL without the password."""

    def __init__(self, url: str, project: str) -> None:
        self._url, self._project = (url if "://" in url else f"http://{url}").rstrip("/"), project
        self.name = re.sub(r"//[^/]*@", "//", self._url)

    def check(self) -> None:
        if self._project not in self._json("listprojects").get("projects", ()):
            raise NodeError(message("cluster.no_project", project=self._project))

    def schedule(self, share: Share, settings: Mapping[str, str], retry_gaps: bool) -> str:
        budget = {f"FACULTY_BUDGET_{name.upper()}": value for name, value in share.budget}
        pairs = [f"{name}={value}" for name, value in ({**settings, **budget, "LOG_LEVEL": "INFO"}).items()]
        sources = TypeAdapter(list[GivenSource]).dump_json(share.sources, exclude_none=True).decode()
        form = {"project": self._project, "spider": SPIDER, "setting": pairs, "_sources": sources}
        return str(self._json("schedule", form | {"retry_gaps": str(int(retry_gaps))})["jobid"])

    def state(self, job: str) -> str | None:
        """Return pending, running or finished. Return None if the node has restarted and forgotten the job."""
        state: str | None = self._json("status", job=job).get("currstate")
        return state

    def ending(self, job: str) -> Ending | None:
        log = self._request(f"logs/{self._project}/{SPIDER}/{job}.log").content.decode(errors="replace")
        return next((Ending(int(status), db, words.strip()) for status, db, words in _ENDING.findall(log)[::-1]), None)

    def _json(self, service: str, form: Mapping[str, object] | None = None, **query: str) -> dict[str, Any]:
        response = self._request(f"{service}.json", form, **query)
        try:
            reply = dict(response.json())
        except (ValueError, TypeError):
            status = response.status_code
            raise NodeError(
                message("cluster.password" if status == 401 else "cluster.foreign", status=status)
            ) from None
        if reply.get("status") != "ok":
            raise NodeError(verbatim(str(reply.get("message")).strip().rpartition("\n")[2]))
        return reply

    def _request(self, path: str, form: Mapping[str, object] | None = None, **query: str) -> requests.Response:
        try:
            return requests.request(
                "POST" if form else "GET", f"{self._url}/{path}", params=query, data=form, timeout=_SECONDS
            )
        except requests.RequestException as error:
            raise NodeError(message("cluster.silent", error=type(error).__name__)) from None
