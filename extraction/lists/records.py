"""The records stage: each person's own lines, and the patterns that the records of one page share."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from extraction.document.captions import is_unit
from extraction.document.elements import style_of
from extraction.document.labels import NAME_LABELS, Label, LabelledValue, field_label, labelled_values
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.fields.details import LONGEST_DETAIL, are_topics, is_empty, is_only_words, is_post, may_be_topics
from extraction.lists.items import with_labels_apart
from extraction.lists.mentions import Mention
from extraction.lists.posts import posts_in
from extraction.lists.record_bounds import FEWEST
from extraction.roles.phrases import title_says
from extraction.roles.titles import find_rank
from extraction.text.honorifics import is_degree, is_honorific

_USUAL_SHARE = 0.5  # of the lines at one place in the records, which shows what that place is for
_KNOWN_TITLES = 2
_TITLED_SHARE = 0.1  # in a long list, two stray ranks may stand anywhere
_DEGREE = re.compile(r"(?i)\w{0,6}[博硕碩学學]士|(?:ph\.? ?d|[mb]\.? ?(?:sc|tech|eng|[ase]))\b.*|[男女]")


@dataclass(frozen=True, slots=True)
class Record:
    """`lines` have their column's label before them. `details` are those with no label, name, number or email."""

    lines: list[Line]
    labelled: list[LabelledValue]
    posts: list[str]
    details: list[tuple[Hashable, Line]]  # each with its place in the record
    folders: tuple[str, ...]  # of the profile's URL
    section: Hashable  # the same for records under the same headings


def record_of(mention: Mention, lines: Sequence[Line], link: str | None, outline: Outline, section: Hashable) -> Record:
    shown = [_labelled(line, outline) for line in lines]
    labelled = labelled_values(shown)
    others = [line for line in shown if not 0 <= line.number - mention.line.number < mention.height]
    titles = [each.value for each in labelled if each.label is Label.TITLE and not is_empty(each.value)]
    posts = titles + posts_in([mention.rest, *(line.text for line in others)])
    hint = "" if mention.anchor is None else mention.anchor.get("title", "")
    posts += [hint] if not posts and len(hint) <= LONGEST_DETAIL and find_rank(hint) else []
    details = [(_place(line, mention, outline), line) for line in others if is_only_words(line.text)]
    if mention.rest and is_only_words(mention.rest):
        details.append(("after the name", replace(mention.line, text=mention.rest.strip(" ,-–—()"))))
    folders = unquote(urlsplit(link or "").path).lower().split("/")[1:-1]
    return Record(shown, labelled, posts, details, tuple(folders), section)


class PagePatterns:
    """Where the page's records give their titles, and where they list topics with no label."""

    def __init__(self, records: Sequence[Record]) -> None:
        places: dict[Hashable, list[str]] = defaultdict(list)
        in_sections: dict[tuple[Hashable, Hashable], list[str]] = defaultdict(list)
        for record in records:
            for place, line in record.details:
                places[place].append(line.text)
                in_sections[record.section, place].append(line.text)
        self._topics = {place for place, texts in places.items() if _mostly([are_topics(text) for text in texts])}
        self._posts = {place for place, texts in places.items() if _holds_titles(texts, place in self._topics)}
        # Where the staff have their jobs, a large section of teachers may have their subjects.
        self._untitled = {key for key, texts in in_sections.items() if len(texts) > FEWEST and not _holds_titles(texts)}
        self._linked = sum(bool(record.folders) for record in records)
        self._folders = Counter(folder for record in records for folder in set(record.folders))

    def unknown_title(self, record: Record) -> str:
        """Return the text that stands where the others have their titles, for someone with no known post."""
        if any(map(title_says, record.posts)):
            return ""
        placed = (
            line.text
            for place, line in record.details
            if place in self._posts and (record.section, place) not in self._untitled
        )
        return next(filter(_may_be_title, (*record.posts, *placed)), "")

    def topics(self, record: Record) -> Line | None:
        """Return the line that stands where the records list topics with no label."""
        lines = (line for place, line in record.details if place in self._topics - self._posts)
        return next((line for line in lines if may_be_topics(line.text)), None)

    def telling_folders(self, record: Record, shared_by: int = 1) -> list[str]:
        """Return the folders of the person's link that not everyone's has."""
        return [folder for folder in record.folders if shared_by <= self._folders[folder] < self._linked]


def _may_be_title(text: str) -> bool:
    is_a_degree = is_honorific(text) or is_degree(text, after_comma=True) or _DEGREE.fullmatch(text.strip("()（）"))
    return len(text) > 1 and not (is_a_degree or is_unit(text) or are_topics(text) or is_empty(text))


def _holds_titles(texts: Sequence[str], has_topics: bool = False) -> bool:
    """Return whether the place holds two known titles. If so, it holds everyone's title."""
    known = [is_post(text) for text in texts]
    return _mostly(known) or (not has_topics and sum(known) >= max(_KNOWN_TITLES, _TITLED_SHARE * len(texts)))


def _labelled(line: Line, outline: Outline) -> Line:
    """Return a cell with its column's label before it, as a card would have it."""
    column = outline.columns.get(line.number)
    if column and column.label and field_label(column.label) not in NAME_LABELS:
        return replace(line, text=f"{column.label}：{line.text}")
    return replace(line, text=with_labels_apart(line.text))


def _place(line: Line, mention: Mention, outline: Outline) -> Hashable:
    first = line.pieces[0]
    is_in_cell = line.element.tag == "td" and line.element is not mention.line.element
    offset = outline.place(line.element) if is_in_cell else line.number - mention.line.number
    return first.path, style_of(line.element), style_of(first.element), offset


def _mostly(tests: list[bool]) -> bool:
    return sum(tests) >= max(FEWEST, _USUAL_SHARE * len(tests))
