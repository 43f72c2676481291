"""How many people and pages a list says that it has."""

import re
from collections.abc import Iterable

from extraction.document.lines import Line

_LONGEST_COUNTER = 120  # a longer line is prose, and counts the whole school
_NUMBER = r"(\d{1,3}(?:,\d{3})|\d{1,5})"
_ITEMS = "(?:results?|entries|items|records|people|persons|profiles|members|resultados|résultats|Ergebnisse)"
_COUNTER = re.compile(
    rf"(?:共有?|共计|总计|總計|总数|全)[ :：]{{0,2}}{_NUMBER} ?(?:条|條|筆|件|个?记录|项记录)"
    rf"|(?:总记录数|记录总数|记录数|总条数)[ :：]{{0,2}}{_NUMBER}"
    rf"|\b\d{{1,5}} ?(?:[-–]|to) ?\d{{1,5}} (?:of|out of|von|de|sur|di) {_NUMBER}\b(?! ?pages)"
    rf"|^(?:showing |found |total:? )?{_NUMBER} {_ITEMS}(?: found)?\.?$|(?:총|전체) ?{_NUMBER} ?건",
    re.IGNORECASE,
)
# Sections are counted in people too, so this form is believed only beside a page count.
_PEOPLE = re.compile(rf"共有? ?{_NUMBER} ?[人位名]")
_PAGES = re.compile(r"[页頁]|\d/\d|^共有? ?\d{1,5} ?[人位名]\w{0,2}$")
_PAGE_COUNT = re.compile(
    r"(?i)共 ?(\d{1,3}) ?[页頁](?!面)|(?:第|[页頁][次码数][:：]?|[条條]\W{0,3}) ?\d{1,3} ?/ ?(\d{1,3})(?![\d/])"
    r"|\b(?:page|p[aá]gina|seite) \d{1,3} (?:of|de|di|sur|von) (\d{1,3})\b"
)


def stated_pages(lines: Iterable[Line]) -> int | None:
    """Return how many pages the pager says there are, or None where the page states no such number, or several."""
    short = (line.text for line in lines if len(line.text) <= _LONGEST_COUNTER)
    counts = {int("".join(found)) for text in short for found in _PAGE_COUNT.findall(text)}
    return counts.pop() if len(counts) == 1 else None


def stated_total(lines: Iterable[Line]) -> int | None:
    """Return the total, or None where the page states none, or several."""
    totals = set()
    for line in lines:
        if len(line.text) <= _LONGEST_COUNTER:
            found = _COUNTER.search(line.text) or (_PEOPLE.search(line.text) if _PAGES.search(line.text) else None)
            totals |= {int(number.replace(",", "")) for number in (found.groups() if found else ()) if number}
    totals.discard(0)
    return totals.pop() if len(totals) == 1 else None
