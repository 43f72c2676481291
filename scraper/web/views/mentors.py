"""The table of mentors, and downloads of what it shows."""

import io
from collections import Counter
from collections.abc import Iterable

from flask import Blueprint, render_template, request, send_file
from pydantic import ValidationError
from werkzeug import Response

from scraper.inputs.sentence_models import vectors_of
from scraper.output import search_notes
from scraper.output.chinese_sheets import style_for
from scraper.web import context
from scraper.web.language import Refused, language
from scraper.web.paging import Paged
from storage.files import content_hash
from storage.people.columns import own_columns_of
from storage.people.search import Found, search
from storage.people.selection import Filters
from storage.sheets.baselines import remember_sheet
from storage.sheets.exports import exported, log_export, remember_file
from storage.sheets.formats import Sheet

blueprint = Blueprint("mentors", __name__)

_ROWS = 50
_SUGGESTIONS = 100
_WORD_LISTS = ("departments", "titles", "research", "universities", "statuses", "columns")
_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".jsonl": "application/jsonl",
}


@blueprint.get("/mentors")
def table() -> str:
    people, found = context.people(), _found()
    return render_template(
        "mentors.html",
        anyone=bool(people),
        found=found,
        notes=search_notes,
        runs=context.runs(),
        selection=found.selection,
        rows=Paged(found.people, _ROWS),
        own_columns=own_columns_of(people),
        formats=_MEDIA_TYPES,
        sources=list(dict.fromkeys(source for person in people for source in (person.source, *person.other_sources))),
        universities=_commonest(person.university for person in people),
        departments=_commonest(name for person in people for name in (person.school, person.department)),
        titles=_commonest(person.title for person in {person.title_raw: person for person in people}.values()),
    )


def _found() -> Found:
    text, shared = request.args.get("search", ""), context.shared()
    vectors = vectors_of(shared.config.sentence_model) if text.strip() else None
    return search(context.people(), text, _filters(), shared.roster.index, vectors=vectors)


def _filters() -> Filters:
    chosen = {name: text.strip() for name, text in request.args.items() if text.strip()}
    lists = {name: [chosen[name]] for name in _WORD_LISTS if name in chosen}
    try:
        return Filters.model_validate({**chosen, **lists})
    except ValidationError:
        raise Refused("error.bad_filter") from None


def _commonest(names: Iterable[str | None]) -> list[str]:
    return [name for name, _ in Counter(filter(None, names)).most_common(_SUGGESTIONS)]


@blueprint.post("/mentors<any('.csv', '.xlsx', '.jsonl'):suffix>")
def download(suffix: str) -> Response:
    """Return the table as a file, and remember it, since `faculty review import` may be given any download."""
    store, found = context.store(), _found()
    style = style_for(language() == "zh" and "english" not in request.form, language())
    sheet = Sheet(found.people, style, found.filters.everyone, search_notes.reasons(found, found.people, style.words))
    body = exported(store, sheet, suffix)
    with store.transaction():
        remember_sheet(store, sheet)
        remember_file(store, body)
        log_export(store, f"download {content_hash(body)[:12]}{suffix}", body, len(sheet.people))
    return send_file(io.BytesIO(body), _MEDIA_TYPES[suffix], as_attachment=True, download_name=f"mentors{suffix}")
