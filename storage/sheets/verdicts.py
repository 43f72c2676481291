"""The sheet of an export that says how far each school's list can be trusted."""

from collections.abc import Sequence

from extraction.flags import Flag
from extraction.gaps import Gap
from extraction.messages import Message, Wording, message, term
from extraction.people.person import local_date
from extraction.text.normalising import plain
from storage.db.store import Store
from storage.files import content_hash
from storage.reports.summaries import Summary, summary_of
from storage.runs.runs import newest_runs
from storage.sheets.workbook_writer import ExtraSheet, fitted

_REASONS = 5


def verdicts_sheet(store: Store, words: Wording) -> ExtraSheet:
    """Return a row for each source. Remember the rows, so that an import doesn't take them for the user's words."""
    runs = sorted(newest_runs(store), key=lambda run: [name or "" for _, name in run.affiliation])
    rows = [words(message("verdicts.columns")).split(", "), *(_row(summary_of(store, run), words) for run in runs)]
    keys = ([_key(" ".join(fitted(str(cell)) for cell in row))] for row in rows)
    store.execute_many("INSERT OR IGNORE INTO known_files VALUES (?)", keys)
    return ExtraSheet(words(message("verdicts.sheet")), rows)


def is_verdict(store: Store, text: str) -> bool:
    """Return whether the text is a row of a verdicts sheet, just as we wrote it."""
    return bool(store.value("SELECT 1 FROM known_files WHERE hash = ?", _key(text)))


def _key(text: str) -> str:
    return f"row {content_hash(plain(text).encode(errors='replace'))}"


def _row(summary: Summary, words: Wording) -> Sequence[str | int]:
    run, counted = summary.run, summary.roll_call
    university, school, department = (name or "" for _, name in run.affiliation)
    verdict = term(summary.verdict or run.state)
    figures = (counted.mentors, summary.emails, summary.doubted.rows, counted.held)
    why = "\n".join(map(words, _reasons(summary)))
    name = " ".join(filter(None, (school, department)))
    return name, university, words(verdict), *figures, why, run.source, str(local_date(run.started))


def _reasons(summary: Summary) -> list[Message]:
    troubles: list[Gap | Flag] = [*summary.gaps, *summary.run.flags]
    reasons = [message("verdicts.reason", why=each.reason, url=each.url) for each in troubles[:_REASONS]]
    reasons += [message("verdicts.more", n=len(troubles) - _REASONS)] if troubles[_REASONS:] else []
    reasons += [message("source.many_held", n=summary.roll_call.held)] if summary.many_are_held else []
    return reasons + ([message("verdicts.kept", n=summary.kept)] if summary.kept else [])
