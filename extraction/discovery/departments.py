"""The department or institute that one list is of."""

from extraction.discovery.affiliation import affiliation_in, one_of_several
from extraction.document.outline import Outline
from extraction.records import Evidence, Field, ListReading, Observation


def with_department(reading: ListReading, outline: Outline, label: str = "") -> ListReading:
    """Return the reading with the page's department for those whose records and headings name none."""
    stated = _page_department(outline, label) if reading.observations else None
    if not stated:
        return reading
    name, quote = stated
    evidence = {Field.DEPARTMENT: Evidence(url=outline.url, quote=quote)}

    def placed(seen: Observation) -> Observation:
        return seen.model_copy(update={"department": name, "evidence": seen.evidence | evidence})

    people = tuple(seen if seen.department else placed(seen) for seen in reading.observations)
    return reading.model_copy(update={"observations": people})


def _page_department(outline: Outline, label: str) -> tuple[str, str] | None:
    """The innermost breadcrumb that names one, or else the link that led here, with its words.

    The site's own department is left to `affiliation_of`, so that `--department` can overrule it.
    """
    names = [*reversed(outline.breadcrumbs[1:]), label, *filter(None, [one_of_several(outline)])]
    return next(((unit, name) for name in names if (unit := affiliation_in([name]).department)), None)
