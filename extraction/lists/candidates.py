"""The candidates stage: every text that could be the name of someone whom the page lists."""

from itertools import islice

from extraction import limits
from extraction.document.footer import small_print_box
from extraction.document.outline import Outline
from extraction.gaps import Gap, GapKind
from extraction.lists.mentions import Mention, mentions_in
from extraction.lists.rejections import KeptAndRejected, Rejected
from extraction.lists.split_names import split_mentions
from extraction.messages import message
from extraction.text.name_shapes import Shape


def find_candidates(outline: Outline) -> KeptAndRejected[Mention]:
    """Return the possible names in the page's order. Those in the navigation are left out, as it may name everyone."""
    joined = {mention.line.number: mention for mention in split_mentions(outline)}
    lines = (line for line in outline.lines if line.number - 1 not in joined)
    every = (each for line in lines for each in ([joined[line.number]] if line.number in joined else mentions_in(line)))
    found = list(islice(every, limits.NAMES))
    too_many = Gap(kind=GapKind.LIMIT, url=outline.url, reason=message("size.too_many_names", n=limits.NAMES))
    if next(every, None) and too_many not in outline.gaps:
        outline.gaps.append(too_many)
    foot = small_print_box(outline)
    credits = {each for each in found if each.line.number in foot and each.is_late}  # Webmaster: Ann Lee
    aside = credits.union(each for each in found if each.line.number in outline.navigation)
    return KeptAndRejected(
        [each for each in found if each not in aside],
        [Rejected(each.name, message("rejected.menu")) for each in found if each in aside and each.shape >= Shape.FAIR],
    )
