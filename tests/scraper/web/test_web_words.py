"""The page's two languages, and its highlighting."""

import html
import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import scraper
from extraction import records
from extraction.discovery.tasks import SkipReason, TaskState
from extraction.flags import FlagKind
from extraction.gaps import GapKind
from extraction.people import reviews
from scraper.catalogue import entries
from scraper.web.providers import NONE, PROVIDERS
from scraper.web.quotes import highlighted
from storage.people import selection
from storage.releases import releases
from storage.review import approval
from storage.runs import runs

MESSAGES = {code.removeprefix("page."): texts for code, texts in entries().items() if code.startswith("page.")}
WEB = Path(scraper.__file__).parent / "web"
NAMED = (
    *(records.Field, records.Role, records.Supervises, records.PageKind, records.ReaderName, records.Empty),
    *(records.HoldKind, records.PauseKind, records.Action, reviews.ReviewKind, GapKind),
    *(runs.State, FlagKind, TaskState, SkipReason, approval.Obstacle, releases.ReleaseState),
)
ASPECTS = {"GapKind_remedy": GapKind, "HoldKind_advice": records.HoldKind, "Supervises_filter": records.Supervises}


def test_every_member_of_every_enum_has_a_term():
    tables = {kind.__name__: kind for kind in NAMED} | ASPECTS
    assert set(entries()) >= {f"{table}.{member.value}" for table, kind in tables.items() for member in kind}


def test_the_messages_are_just_those_that_the_page_uses():
    source = "".join(file.read_text("utf-8") for file in WEB.rglob("*") if file.suffix in (".py", ".html"))
    source = re.sub(r"url_for\([^,)]*", "", source).replace("'", '"')
    tables = "|".join({key.partition(".")[0] for key in MESSAGES})
    written = set(re.findall(rf'"((?:{tables})\.(?!html|toml|xls|complete)[a-z_ ]+)"', source))
    written -= {"mentors.table", "tracker.listing"}
    composed = {
        *(f"provider.{name}" for name in (NONE, *PROVIDERS)),
        *(f"roll.{name}" for name in selection.RollCall._fields),
        *(f"filter.{name}" for name in selection._NAMES.values()),
        *("changes.other_emails", "changes.held", "error.status", "roll.unread", "roll.missing"),
    }
    assert set(MESSAGES) == written | composed


def test_a_value_is_marked_across_padding_case_and_disguise():
    assert highlighted("<顾　砚>", "顾砚") == "&lt;<mark>顾　砚</mark>&gt;"
    assert highlighted("Gu AT example.edu", "gu@example.edu") == "<mark>Gu</mark> AT <mark>example.edu</mark>"
    assert highlighted("C++、密码学", "C++；密码学") == "<mark>C++</mark>、<mark>密码学</mark>"


@given(st.text('ab <>&"(|\\@；', max_size=30), st.text('ab <>&"(|\\@；', max_size=6))
def test_marking_changes_no_text_and_lets_no_markup_through(quote, value):
    unmarked = re.sub("</?mark>", "", str(highlighted(quote, value)))
    assert "<" not in unmarked and html.unescape(unmarked) == quote
