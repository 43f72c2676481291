"""Driving the product as a user does, and small pages of invented people."""

import csv
import json
import logging
import os
import re
import subprocess
import sys
import time
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner
from scrapy.utils.log import _uninstall_scrapy_root_handler

from scraper.cli import main
from scraper.demo.college import members
from tests.model_server import answer

FAST = ("-s", "DOWNLOAD_DELAY=0", "-s", "RETRY_TIMES=0")
_EVERYONE = list({member.name: member for member in reversed(members())}.values())[::-1]
NAMES = [member.name for member in _EVERYONE]
EMAILS = {member.name: member.email for member in _EVERYONE}


@dataclass
class Done:
    status: int
    output: str


class Product:
    """The `faculty` command in one folder. Calling it runs in this process, and `start` begins another."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.environment = {"FACULTY_REVIEWER": "tester", "FACULTY_BROWSER": "off"}

    def use_model(self, server, key="sk-test-secret"):
        self.environment |= {
            "FACULTY_MODEL": "test",
            "OPENAI_BASE_URL": server.url,
            "OPENAI_API_KEY": key,
            "FACULTY_MODEL_BACKOFF": "0",
        }

    def start(self, *words, module="scraper", **options) -> subprocess.Popen:
        environment = os.environ | {"SCRAPY_SETTINGS_MODULE": "scraper.settings", "PYTHONUTF8": "1"} | self.environment
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        command = [sys.executable, "-m", module, *map(str, words)]
        return subprocess.Popen(command, cwd=self.folder, env=environment, **pipes, **options)

    def __call__(self, *words, status=0, typed=None) -> str:
        return self.run(*words, status=status, typed=typed).output

    def json(self, *words, status=0):
        return json.loads(self.run(*words, "--json", status=status).stdout)

    def run(self, *words, status=0, typed=None):
        with chdir(self.folder), _logging_restored():
            result = CliRunner().invoke(main, list(map(str, words)), typed, self.environment, catch_exceptions=False)
        assert result.exit_code == status and "Traceback" not in result.stderr, result.output
        return result

    def crawl(self, *words, status=0) -> str:
        return self("crawl", *words, *FAST, status=status)

    def people(self, *filters) -> list[dict]:
        self("export", "people.jsonl", *filters)
        return [json.loads(line) for line in (self.folder / "people.jsonl").read_bytes().splitlines()]

    def names(self, *filters) -> list[str]:
        return [person["name"] for person in self.people(*filters)]

    def report(self, *run) -> dict:
        return self.json("report", *run)

    def events(self, step=None) -> list[dict]:
        return [event for event in map(json.loads, self("log").splitlines()) if step in (None, event["step"])]

    def states(self) -> list[str]:
        return [event["state_change"][1] for event in self.events("state")]

    def sheet(self, name="mentors.csv") -> list[dict]:
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


@contextmanager
def _logging_restored():
    """A command that crawls sets up logging for the rest of its process's life."""
    level = logging.root.level
    try:
        yield
    finally:
        _uninstall_scrapy_root_handler()
        logging.captureWarnings(False)
        logging.root.setLevel(level)


def finish(process: subprocess.Popen) -> Done:
    output, _ = process.communicate(timeout=240)
    assert "Traceback" not in output, output
    return Done(process.returncode, output)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def path_of(name: str) -> str:
    return f"/teacher/{NAMES.index(name)}.html"


def list_page(names, heading="教授", after="") -> str:
    items = "".join(f'<li><a href="{path_of(name)}">{name}</a></li>\n' for name in names)
    title = "<title>师资队伍 - 示例大学信息学院</title>"
    return f"<html><head>{title}</head><body><div><h3>{heading}</h3><ul>\n{items}</ul>{after}</div></body></html>"


def profile_page(name, email=None, research="机器学习、密码学", after="") -> str:
    about = f"<p>职称：教授</p><p>邮箱：{email or EMAILS[name]}</p><p>研究方向：{research}</p>"
    return f"<html><head><title>{name}</title></head><body><div><h2>{name}</h2>{about}{after}</div></body></html>"


def department(names) -> dict:
    """The pages of a list at /people.html, and of its profiles."""
    return {"/people.html": list_page(names)} | {path_of(name): profile_page(name) for name in names}


def faithful(system, user):
    """Names whoever it is shown, with no details."""
    shown = re.findall("|".join(sorted(NAMES, key=len, reverse=True)), re.sub(r"[ \u3000]", "", user))
    return answer(*([name for name in shown if name in system][:1] or shown))
