"""The papers and grants that a profile lists, as whole citations with the newest first."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from extraction.fields.careers import year_in
from extraction.profiles.body import Body
from extraction.profiles.citations import Citation, unnumbered
from extraction.profiles.grants import grants_in
from extraction.profiles.papers import papers_in
from extraction.text.quoted import QuotedValue

_MOST_WORKS = 8
_TELLS_OF_WORK = re.compile("从事|研究方向|研究领域|研究兴趣")  # a section of results may open with a paragraph


class Works(NamedTuple):
    """`lines` are the numbers of all the lines that cite a work, be it among the newest or not."""

    papers: QuotedValue[tuple[str, ...]] | None
    grants: QuotedValue[tuple[str, ...]] | None
    lines: set[int]


def works_of(body: Body) -> Works:
    papers, listed = papers_in(body)
    grants = grants_in(body, {line.number for paper in papers for line in paper.lines})
    cited = {line for each in (*listed, *papers, *grants) for line in each.lines}
    return Works(_newest(papers), _newest(grants), {e.number for e in cited if not _TELLS_OF_WORK.search(e.text)})


def _newest(works: Iterable[Citation]) -> QuotedValue[tuple[str, ...]] | None:
    """Return the newest works, and the first as the quote. One whose year is only in its heading gains that year."""
    newest = sorted(works, key=lambda work: work.year, reverse=True)
    texts = (unnumbered(w.text) + (f" ({w.year})" if w.year and not year_in(w.text) else "") for w in newest)
    return QuotedValue(tuple(dict.fromkeys(texts))[:_MOST_WORKS], unnumbered(newest[0].text)) if newest else None
