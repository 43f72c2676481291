"""The candidates stage: every text that could be the name of someone whom the page lists."""

from collections import Counter
from collections.abc import Iterable

from extraction.document.captions import is_other_topic
from extraction.document.labels import NAME_LABELS, Label, field_label
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.fields.names import name_key
from extraction.lists.families import FEWEST
from extraction.lists.mentions import Mention, mentions_in
from extraction.lists.sifting import Rejected, Sifted
from extraction.lists.split_names import split_mentions
from extraction.messages import Message, message

_ROW_LINES = 48  # searched for a row's name


def find_candidates(outline: Outline) -> Sifted[Mention]:
    """Return the names outside the navigation, but for those that a label or a citation explains."""
    joined = {mention.line.number: mention for mention in split_mentions(outline, outline.columns)}
    lines = (line for line in outline.lines if line.number not in outline.navigation and line.number - 1 not in joined)
    found = [each for line in lines for each in ([joined[line.number]] if line.number in joined else mentions_in(line))]
    rejected: list[Rejected] = []
    found = sift(
        found,
        [each for each in found if not _is_labelled_otherwise(each, outline)],
        rejected,
        message("rejected.labelled"),
    )
    return Sifted(sift(found, _without_authors(found), rejected, message("rejected.author")), rejected)


def sift(
    before: Iterable[Mention], after: Iterable[Mention], rejected: list[Rejected], reason: Message
) -> list[Mention]:
    """Return `after`, and add to `rejected` those of `before` that it lacks."""
    kept = list(after)
    places = {(each.line.number, each.name) for each in kept}
    rejected += [Rejected(each.name, reason) for each in before if (each.line.number, each.name) not in places]
    return kept


def _is_labelled_otherwise(mention: Mention, outline: Outline) -> bool:
    number = mention.line.number
    if column := outline.columns.get(number):
        if not column.header.names_people:
            return any(map(is_other_topic, column.header.labels))
        is_other = field_label(column.label) not in (None, *NAME_LABELS)
        return is_other and mention.height == 1 and _has_name_cell(mention.line, outline)
    above = outline.lines[number - 1].text if number else ""
    return above.endswith((":", "：")) and field_label(above) is Label.RELATION and not mention.pieces


def _has_name_cell(line: Line, outline: Outline) -> bool:
    """A row that lacks a cell has its name under the wrong label."""
    row = next(line.element.iterancestors("tr"), None)
    numbers = [] if row is None else [n for n in outline.span(row)[:_ROW_LINES] if n in outline.columns]
    return any(field_label(outline.columns[n].label) in NAME_LABELS and mentions_in(outline.lines[n]) for n in numbers)


def _without_authors(mentions: list[Mention]) -> list[Mention]:
    """Runs of names in most of which one person recurs are the authors of that person's papers."""
    in_runs = [each for each in mentions if each.pieces and not each.label]
    runs = len({each.line.number for each in in_runs})
    most = max(Counter(name_key(each.name) for each in in_runs).values(), default=0)
    return [each for each in mentions if not each.pieces or each.label] if 2 * most > runs > FEWEST else mentions
