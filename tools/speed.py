"""Measures of speed for docs/figures.md. No test runs them.

python -m tools.speed page             # one page of 5,000 people, against one of 500
python -m tools.speed crawl BENCH      # 12,600 mentors, against a bare spider; BENCH holds college.py and sites.py
python -m tools.speed match            # a search of 20,000 mentors with full profiles, through `faculty serve`
"""

import asyncio
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from importlib import import_module
from itertools import islice, product
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

from extraction.discovery.tasks import Task
from extraction.matching.subjects import subjects
from extraction.records import Observation, Page, PageKind, Role
from extraction.saved_page import extract
from scraper.launch.process import prepare_process
from storage.database import open_store
from storage.db.store import now
from storage.runs import runs, tasks
from storage.runs.runs import Run, State

SOURCE = "https://cs.example.edu/people"
BARE_SPIDER = """
import scrapy
class Bare(scrapy.Spider):
    name = "bare"
    start_urls = open("urls.txt").read().split()
    custom_settings = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    def parse(self, response): pass
"""
LAYOUTS = {
    "names": '<li><a href="/{n}.html">{name}</a></li>',
    "cards": '<li><h4><a href="/{n}.html">{name}</a></h4><p>教授</p><p>邮箱：u{n}@example.edu</p></li>',
}


QUERIES = (
    *("大模型", "管理 博导", "machine learning", "sociology", "江", "材料；电池；催化"),
    "我本科是软件工程专业，做过图像分类的项目，研究生阶段希望研究医学影像和强化学习，也关心它们对社会和教育的影响。",
    "I worked for an NGO, and now I want to study how governments reduce poverty through education and public health.",
)


def match() -> None:
    dice, names = random.Random(0), [name for named in subjects().values() for name in named[0].names]
    chinese, english = ([name for name in names if name.isascii() is latin] for latin in (False, True))

    def some(words: list[str], n: int, between: str) -> str:
        return between.join(dice.sample(words, n))

    def mentor(n: int) -> Observation:
        said = "\n".join(
            f"曾在示例大学任教，长期从事{some(chinese, 12, '、')}的研究，提出了{some(chinese, 6, '与')}的方法。"
            for _ in range(4)
        )
        return Observation(
            kind=PageKind.LIST,
            url=SOURCE,
            role=Role.FACULTY,
            group="list",
            name=f"江{chr(0x4E00 + n // 200)}{chr(0x5000 + n % 200)}",
            profile_url=f"{SOURCE}/{n}.html",
            emails=(f"u{n}@example.edu",),
            research=tuple(dice.sample(chinese, 4)),
            papers=tuple(
                f"A. Lee and B. Wu. On {some(english, 5, ' and ')}. Journal of Examples, 2024." for _ in range(8)
            ),
            grants=tuple(f"国家自然科学基金项目：{some(chinese, 4, '的')}研究，2021-2024" for _ in range(4)),
            biography=said,
        )

    with tempfile.TemporaryDirectory() as folder:
        for source in range(4):
            store_run(
                Path(folder, "faculty.db"), [mentor(5000 * source + n) for n in range(5000)], f"{SOURCE}/{source}"
            )
        command = [sys.executable, "-m", "scraper", "serve", "--port=0", "--no-open"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
            url = next(found[0] for line in server.stdout or () if (found := re.search(r"http://\S+/", line)))
            for text in ("first, while the people are indexed", *QUERIES):
                began = time.monotonic()
                body = build_opener(ProxyHandler({})).open(f"{url}mentors?search={quote(text)}").read().decode()
                print(f"{time.monotonic() - began:.2f} s", re.findall('class="total">([^<]*)', body)[0], text[:40])
            server.terminate()


def store_run(path: Path, observations: list[Observation], source: str) -> None:
    with open_store(path, create=True) as store:
        run = runs.add_run(store, Run(source=source, job="job"))
        runs.join_invocation(store, runs.start_invocation(store), run)
        [task] = tasks.add_tasks(store, run.id, [Task(kind=PageKind.LIST, url=source)])
        tasks.save_reading(store, run.id, task, observations, ())
        runs.move(store, run, State.RUNNING)
        runs.move(store, run, State.WAITING_APPROVAL, finished=now())


def page() -> None:
    prepare_process()
    for layout, record in LAYOUTS.items():
        small, large = (seconds_to_read(record, people) for people in (500, 5000))
        print(f"{layout}: {small:.2f} s and {large:.2f} s; ratio {large / small:.1f}")


def seconds_to_read(record: str, people: int) -> float:
    """Return the best of five timings. They are taken in this process, so start-up doesn't count."""
    given = "伟芳敏静磊洋勇艳杰涛明超霞平刚华文辉力斌"
    names = map("".join, islice(product(given, given, "王李张刘陈杨黄赵吴周徐孙马"), people))
    records = "".join(record.format(n=n, name=name[::-1]) for n, name in enumerate(names))
    saved = Page(url="https://cs.example.edu/", body=f"<title>师资队伍</title><ul>{records}</ul>".encode())
    assert len(asyncio.run(extract(saved, None)).people) == people
    return min(timeit.repeat(lambda: asyncio.run(extract(saved, None)), "gc.enable()", number=1, repeat=5))


def crawl(bench: str) -> None:
    sys.path.insert(0, bench := str(Path(bench).resolve()))

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, f"{bench}/college.py", folder, "--mentors", "12600"], check=True)
        mirror = import_module("sites").Mirror(Path(folder))
        unvisited = {person["profile_url"] for person in mirror.site["people"] if person["role"] != "faculty"}
        Path(folder, "urls.txt").write_text(
            "\n".join(mirror.local(u) for u in mirror.site["pages"] if u not in unvisited)
        )
        Path(folder, "bare.py").write_text(BARE_SPIDER)

        def seconds(*command: str) -> float:
            began = time.monotonic()
            subprocess.run(command, cwd=folder, env=os.environ | mirror.environment(), check=True)
            return time.monotonic() - began

        ours = seconds("faculty", "crawl", mirror.local(mirror.site["start"]), "--no-export", "-s", "DOWNLOAD_DELAY=0")
        bare = seconds("scrapy", "runspider", "bare.py")
    print(f"ours {ours:.0f} s, bare {bare:.0f} s; ratio {ours / bare:.2f}")


if __name__ == "__main__":
    measures: dict[str, Callable[..., None]] = {"page": page, "crawl": crawl, "match": match}
    measures[sys.argv[1]](*sys.argv[2:])
