"""Matching a student's interests. The library and the command both use it."""

from collections.abc import Sequence
from pathlib import Path

from extraction.messages import message
from extraction.people.person import Person
from extraction.records import Paused
from faculty_scraper.blocking import run_blocking
from scraper.config import Config
from scraper.inputs.sentence_models import vectors_of
from scraper.output.terminal import warn
from storage.database import open_store
from storage.db.store import Store
from storage.people.search import Found, search
from storage.people.search_index import Index
from storage.people.selection import Filters
from storage.runs.ledger import StoredLedger
from storage.runs.runs import start_invocation

_NO_RUN = "match"  # the ledger's run id for a call that belongs to no crawl


def find(
    store: Store, people: Sequence[Person], config: Config, text: str, cv: Path | None, send_cv: bool, filters: Filters
) -> Found:
    """Return the people, ranked. A model adds related topics, and sees the CV only with `send_cv`."""
    from scraper.inputs.cvs import read_cv

    whole = f"{text}\n{read_cv(cv)}" if cv else text
    sent = whole if send_cv else text
    related = run_blocking(_related(store.path, config, sent)) if config.model and sent.strip() else []
    vectors = vectors_of(config.sentence_model)
    return search(people, whole, filters, Index(), related, bool(cv), vectors, keep_unknown=True)


async def _related(database: Path, config: Config, text: str) -> list[str]:
    from extraction.llm.reader import ModelReader
    from extraction.matching.widening import related_topics

    assert config.model
    with open_store(database) as store:
        model = ModelReader(config.model, StoredLedger(store, start_invocation(store), config.budget, lambda: _NO_RUN))
        try:
            return await related_topics(text, model)
        except Paused as paused:
            warn(message("match.no_model", why=paused.pause.in_full))
            return []
        finally:
            await model.close()
