"""Two measures of speed for docs/figures.md. No test runs them.

python -m tests.speed page             # one page of 5,000 people, against one of 500
python -m tests.speed crawl BENCH      # 12,600 mentors, against a bare spider; BENCH holds college.py and sites.py
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
import timeit
from itertools import islice, product
from pathlib import Path

from extraction.records import Page
from extraction.saved_page import extract
from scraper.process import prepare_process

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


def page():
    prepare_process()
    for layout, record in LAYOUTS.items():
        small, large = (seconds_to_read(record, people) for people in (500, 5000))
        print(f"{layout}: {small:.2f} s and {large:.2f} s; ratio {large / small:.1f}")


def seconds_to_read(record, people):
    """The best of five, in this process, so that start-up doesn't flatter the ratio."""
    given = "伟芳敏静磊洋勇艳杰涛明超霞平刚华文辉力斌"
    names = map("".join, islice(product(given, given, "王李张刘陈杨黄赵吴周徐孙马"), people))
    records = "".join(record.format(n=n, name=name[::-1]) for n, name in enumerate(names))
    saved = Page(url="https://cs.example.edu/", body=f"<title>师资队伍</title><ul>{records}</ul>".encode())
    assert len(asyncio.run(extract(saved, None)).people) == people
    return min(timeit.repeat(lambda: asyncio.run(extract(saved, None)), "gc.enable()", number=1, repeat=5))


def crawl(bench):
    sys.path.insert(0, bench := str(Path(bench).resolve()))
    from sites import Mirror

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, f"{bench}/college.py", folder, "--mentors", "12600"], check=True)
        mirror = Mirror(Path(folder))
        unvisited = {person["profile_url"] for person in mirror.site["people"] if person["role"] != "faculty"}
        Path(folder, "urls.txt").write_text(
            "\n".join(mirror.local(u) for u in mirror.site["pages"] if u not in unvisited)
        )
        Path(folder, "bare.py").write_text(BARE_SPIDER)

        def seconds(*command):
            began = time.monotonic()
            subprocess.run(command, cwd=folder, env=os.environ | mirror.environment(), check=True)
            return time.monotonic() - began

        ours = seconds("faculty", "crawl", mirror.local(mirror.site["start"]), "--no-export", "-s", "DOWNLOAD_DELAY=0")
        bare = seconds("scrapy", "runspider", "bare.py")
    print(f"ours {ours:.0f} s, bare {bare:.0f} s; ratio {ours / bare:.2f}")


if __name__ == "__main__":
    {"page": page, "crawl": crawl}[sys.argv[1]](*sys.argv[2:])
