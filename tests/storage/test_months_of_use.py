"""A student and a department over many visits: a real site, real crawls, and a model of what must stay true."""

import csv
import os
import shutil
import tempfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.product import NAMES, Product, list_page, profile_page
from tests.site_server import Served, SiteServer, redirect

NOTICE = "<title>系统维护</title><p>网站正在维护中，请稍后访问。</p>"
FAILURES = st.sampled_from([Served("", 404), Served("", 403), NOTICE, "", redirect("/people.html")])
ANY = st.integers(0, 99)
PAGE_SIZE = 4


@dataclass(eq=False)
class Human:
    number: int
    name: str
    link: str
    mailbox: str
    is_listed: bool = True
    asks_no_contact: bool = False
    # What the user has seen and done.
    id: str = ""
    was_seen_to_ask: bool = False
    must_be_gone: bool = False
    is_rejected: bool = False
    cells: dict = field(default_factory=dict)
    seen_as: tuple = ()

    @property
    def email(self):
        return f"{self.mailbox}@example.edu"


def filled(cells):
    return {column: text for column, text in cells.items() if text}


def one_of(humans, number):
    return humans[number % len(humans)]


class MonthsOfUse(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.faculty, self.site = Product(self.folder), SiteServer().__enter__()
        self.serial, self.humans, self.start = count(), [], "/people.html"
        self.open_sheets, self.copies, self.releases, self.is_checked = [], [], 0, True

    def teardown(self):
        self.site.__exit__()
        shutil.rmtree(self.folder)

    @property
    def listed(self):
        return [human for human in self.humans if human.is_listed]

    @property
    def known(self):
        return [human for human in self.humans if human.id]

    def do(self, *words, status=0):
        self.is_checked = False
        return self.faculty(*words, status=status)

    def arrive(self, name):
        number = next(self.serial)
        self.humans.append(Human(number, name, f"/teacher/{number}.html", f"box{number}"))

    @initialize()
    def first_visit(self):
        for name in NAMES[:7]:
            self.arrive(name)
        self.visit([], None, [])
        self.nothing_is_lost_or_passed_on()
        self.open_a_sheet(has_export_id=True)
        self.copy_the_database()
        self.approve_and_publish()

    # The site changes, and is crawled.

    def change(self, kind, human):
        """One thing at a time, as last seen: someone whose every mark changes at once can't be known again."""
        is_as_seen = human.seen_as == (human.name, human.link, human.mailbox)
        if kind in ("leaves", "is followed by a namesake") and len(self.listed) > PAGE_SIZE + 2:
            human.is_listed = False
            if kind != "leaves" and is_as_seen:
                self.arrive(human.name)
                return self.humans[-1]
        elif kind == "has a new colleague":
            self.arrive(NAMES[20 + next(self.serial) % 100])
        elif kind == "asks for no contact":
            human.asks_no_contact = True
        elif kind == "changes places":
            self.humans.insert(0, self.humans.pop(self.humans.index(human)))
        elif kind == "is respelled" and is_as_seen:
            human.name = NAMES[20 + next(self.serial) % 100]
        elif kind == "has a new link" and is_as_seen:
            human.link = f"/teacher/{next(self.serial)}.html"
        elif kind == "has a new email" and is_as_seen:
            human.mailbox = f"box{next(self.serial)}"
        return human

    KINDS = st.sampled_from(
        [
            *("leaves", "is followed by a namesake", "has a new colleague", "asks for no contact", "changes places"),
            *("is respelled", "has a new link", "has a new email"),
        ]
    )

    @rule(
        changes=st.lists(st.tuples(KINDS, ANY), min_size=1, max_size=3),
        second_page=st.none() | FAILURES,
        profiles=st.lists(st.tuples(ANY, FAILURES), max_size=2),
    )
    def visit(self, changes, second_page, profiles):
        for kind, number in changes:
            self.change(kind, one_of(self.listed, number))
        first, second = self.listed[:PAGE_SIZE], self.listed[PAGE_SIZE:]
        self.site.pages = {human.link: self.profile(human) for human in self.listed} | {
            self.start: self.page(first, '<a href="/2.html">下一页</a>'),
            "/2.html": self.page(second) if second_page is None else self.failing(second_page),
        }
        unread = {one_of(self.listed, number): failure for number, failure in profiles}
        # With their profile down, someone new or changed is a doubt for the user, which the model doesn't follow.
        unread = {h: failure for h, failure in unread.items() if h.seen_as == (h.name, h.link, h.mailbox)}
        self.site.pages |= {human.link: self.failing(failure) for human, failure in unread.items()}
        self.is_checked = False
        self.faculty.crawl(self.site.url(self.start), "--no-export", status=0 if second_page is None else 3)
        for human in first if second_page is not None else self.listed:
            human.seen_as = (human.name, human.link, human.mailbox)
            human.was_seen_to_ask |= human.asks_no_contact and human not in unread
        for human in self.humans:
            human.must_be_gone |= second_page is None and not human.is_listed

    def failing(self, failure):
        return redirect(self.start) if isinstance(failure, Served) and failure.status == 302 else failure

    @staticmethod
    def page(humans, after=""):
        items = "".join(f'<li><a href="{human.link}">{human.name}</a></li>' for human in humans)
        return list_page([], after=after).replace("<ul>", f"<ul>{items}")

    @staticmethod
    def profile(human):
        request = f"<p>{human.name}已满额，请勿发送邮件联系本人。</p>" * human.asks_no_contact
        return profile_page(human.name, human.email, research=f"第{human.number}类算法", after=request)

    @rule()
    def the_list_moves(self):
        old, self.start = self.start, f"/people{next(self.serial)}.html"
        self.do("sources", "replace", self.site.url(old), self.site.url(self.start))
        self.visit([], None, [])

    # The student works.

    @rule(number=ANY)
    def correct(self, number):
        human = one_of(self.known, number)
        human.cells["email"] = f"mine{next(self.serial)}@example.edu"
        self.do("review", "edit", human.id, f"email={human.cells['email']}")

    @rule(number=ANY)
    def reject(self, number):
        human = one_of(self.known, number)
        human.is_rejected = True
        self.do("review", "reject", human.id)

    @rule(has_export_id=st.booleans())
    def open_a_sheet(self, has_export_id):
        self.do("export", "mentors.csv", "--all")
        rows = [
            {c: text for c, text in row.items() if has_export_id or c != "export_id"} for row in self.faculty.sheet()
        ]
        self.open_sheets.append((rows, {human: dict(human.cells) for human in self.known}))

    @rule(sheet=ANY, edits=st.lists(st.tuples(ANY, st.sampled_from(["note", "email"])), min_size=2, max_size=3))
    def import_copies(self, sheet, edits):
        for number, column in edits:
            self.import_a_copy(sheet, number, column)

    def import_a_copy(self, sheet, number, column):
        rows, then = one_of(self.open_sheets, sheet)
        human = one_of([human for human in then if human.id in {row["id"] for row in rows}], number)
        if human.cells.get(column) != then[human].get(column):
            return  # refused or not, by who changed it since; test_imports.py has both
        human.cells[column] = f"mine{(name := next(self.serial))}@example.edu"
        with (self.folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, dict.fromkeys([*rows[0], column]))
            writer.writeheader()
            writer.writerows(row | ({column: human.cells[column]} if row["id"] == human.id else {}) for row in rows)
        self.do("review", "import", f"{name}.csv")

    @rule()
    def copy_the_database(self):
        self.copies.append(shutil.copy(self.folder / "faculty.db", self.folder / f"{next(self.serial)}.db"))
        self.copied = self.known

    @rule(copy=ANY, number=ANY)
    def merge_an_older_copy(self, copy, number):
        older, human = one_of(self.copies, copy), one_of(self.copied, number)
        if older == self.copies[-1]:
            human.cells["department"] = f"第{next(self.serial)}研究所"
            self.do("review", "edit", human.id, f"department={human.cells['department']}", "--db", older)
        self.do("merge", older)

    @rule()
    def approve_and_publish(self):
        for human in self.known:
            if human.was_seen_to_ask and not human.is_rejected:
                self.reject(self.known.index(human))
        self.do("review", "accept", "--kind", "reopened")
        self.do("approve", "--all", "--accept-gaps", "--accept-flags")
        self.releases += "Published" in self.do("publish", "out.csv")
        published = {row["id"]: row for row in self.faculty.sheet("out.csv")}
        assert published.keys() == {h.id for h in self.known if not (h.is_rejected or h.must_be_gone)}
        for human in self.known:
            row = published.get(human.id)
            assert not row or (filled(human.cells | {"note": None}).items() <= row.items() and "note" not in row)

    @rule(number=ANY, asking=st.none() | ANY)
    def go_to_a_release(self, number, asking):
        if asking is not None:
            self.visit([("asks for no contact", asking)], None, [])
            self.nothing_is_lost_or_passed_on()
        self.do("rollback", "out.csv", "--to", 1 + number % self.releases, "--yes")
        published = {row["id"] for row in self.faculty.sheet("out.csv")}
        assert published.isdisjoint(human.id for human in self.known if human.was_seen_to_ask or human.is_rejected)

    @invariant()
    def nothing_is_lost_or_passed_on(self):
        if self.is_checked:
            return
        people = self.faculty.people("--all")
        found = {int(person["research"][0][1:-3]): person for person in people}
        assert len(found) == len(people), "someone is there twice"
        assert found.keys() == {human.number for human in self.humans if human.seen_as and not human.is_rejected}
        for human in self.humans:
            if person := found.get(human.number):
                human.id = human.id or person["id"]
                users = {"email": person["email"], "department": person["department"], **person["own_columns"]}
                pages = {"email": f"{human.seen_as[2]}@example.edu"}
                assert (person["id"], person["name"]) == (human.id, human.seen_as[0])
                hidden = {"email": None} if human.was_seen_to_ask else {}
                assert filled(users) == filled(pages | human.cells | hidden)
                assert person["gone"] == human.must_be_gone
                assert bool(person["held"]) or not human.was_seen_to_ask
        self.is_checked = True


# Each step is a real command, so a longer search is asked for: STORIES=200 pytest tests/storage/test_months_of_use.py
MonthsOfUse.TestCase.settings = settings(
    max_examples=int(os.environ.get("STORIES", 6)), stateful_step_count=20, phases=[Phase.generate]
)
TestMonthsOfUse = MonthsOfUse.TestCase
