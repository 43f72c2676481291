"""The people behind each of a run's numbers."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request

from extraction.people.person import Person
from extraction.records import Empty, Field
from scraper.web import context
from scraper.web.language import t, term
from scraper.web.paging import Paged
from storage.people.people import people_as_of
from storage.reports.summaries import is_counted, is_profile_unread, listed_by
from storage.runs.runs import Run, find_run

blueprint = Blueprint("run_people", __name__)

_ROWS = 100
_GROUPS: dict[str, Callable[[Person, Run], object]] = {
    "mentors": lambda person, _: is_counted(person),
    "others": lambda person, _: not (person.is_mentor or person.rejected),
    "held": lambda person, _: person.held,
    "rejected": lambda person, _: person.rejected,
    "unread": lambda person, run: person.is_mentor and is_profile_unread(person, run),
    "missing": lambda person, _: not person.gone,
}


@blueprint.get("/runs/<run_id>/people")
def listing(run_id: str) -> str:
    store = context.store_or_404()
    run, group = find_run(store, run_id), request.args.get("group", "")
    known = people_as_of(store, run)
    listed = listed_by(run, known)
    if group in _GROUPS:
        seen = {person.id for person in listed}
        among = [person for person in known if person.id not in seen] if group == "missing" else listed
        title, people = t(f"roll.{group}"), [p for p in among if _GROUPS[group](p, run)]
    else:
        title, people = _by_field(list(filter(is_counted, listed)))
    return render_template("run_people.html", run=run, group=group, heading=title, rows=Paged(people, _ROWS))


def _by_field(mentors: list[Person]) -> tuple[str, list[Person]]:
    """Return a title, and the people whose field is empty for the given reason, or was filled by the given reader."""
    try:
        field, why = Field(request.args["field"]), Empty(request.args["why"]) if "why" in request.args else None
    except ValueError:
        abort(404)
    if why:
        return f"{term(field)} · {term(why)}", [person for person in mentors if person.empty.get(field) is why]
    reader = request.args.get("reader")
    return term(field), [p for p in mentors if field in p.evidence and reader in (None, p.evidence[field].reader)]
