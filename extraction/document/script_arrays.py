"""Tables that a script holds without keys: in parallel arrays, or in one call for each entry.

The picture lists of VSB (博达), the commonest software of Chinese university sites, come in both forms.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import cast

from extraction import limits
from extraction.document.elements import Element
from extraction.document.script_values import read_value
from extraction.document.urls import PAGE_ENDING, PICTURE_ENDING

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_VALUES = rf"\s*+((?:(?:{_STRING}|\d++)\s*+,?\s*+)++)"
_ARRAY = re.compile(rf"(?<![\w$])([\w$]++)\s*+=\s*+(?:\[|new Array\(){_VALUES}[\])]")
_ELEMENT = re.compile(rf"(?<![\w$])([\w$]++)(?:\[[^\]\n]{{1,30}}\]\s*+=\s*+|\.push\()({_STRING})\s*+[;)\n]")
_CALL = re.compile(rf"(?<![\w$.])([\w$.]++)\({_VALUES}\)")
_PAGE = re.compile(rf"(?i)(?:https?://|\.{{0,2}}/)\S*|\S+{PAGE_ENDING}(?:\?\S*)?")
_PICTURE = re.compile(rf"(?i)\S*{PICTURE_ENDING}\b\S*")
_WORDS_OF_ID = re.compile(r"[^_-]+")
_CUT = ("...", "…")
_FEWEST_ARGUMENTS = 2  # a name and its link
_MOST_COLUMNS = 30


def array_tables(script: str, root: Element) -> Iterator[list[dict[str, object]]]:
    """Return each table's rows. A column of links has the key `url`, and any other may hold the names."""
    for columns in [*_parallel_arrays(script), *_repeated_calls(script)]:
        links = next(filter(None, (_links(values, root) for values in columns.values())), None)
        texts = {key: values for key, values in columns.items() if not any(map(_PAGE.fullmatch, values))}
        # With no link and no second column, an array of words may be anything: cities, months, a search box's hints.
        if links or len(texts) > 1:
            table = {"url": links} if links else {}
            table |= {f"name {key}": [_whole(value) for value in values] for key, values in texts.items()}
            yield [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def _parallel_arrays(script: str) -> Iterator[dict[str, list[str]]]:
    arrays: dict[str, list[str]] = defaultdict(list)
    for found in [*_ARRAY.finditer(script), *_ELEMENT.finditer(script)]:
        arrays[found[1]] += _values(found[2])
    by_length: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for name, values in arrays.items():
        by_length[len(values)][name] = values
    return (columns for length, columns in by_length.items() if length and 1 < len(columns) <= _MOST_COLUMNS)


def _repeated_calls(script: str) -> Iterator[dict[str, list[str]]]:
    calls: dict[tuple[str, int], list[list[str]]] = defaultdict(list)
    for found in _CALL.finditer(script):
        if "," in found[2] and _FEWEST_ARGUMENTS <= len(values := _values(found[2])) <= _MOST_COLUMNS:
            calls[found[1], len(values)].append(values)
    for rows in (rows for rows in calls.values() if len(rows) > 1):
        yield {str(number): list(column) for number, column in enumerate(zip(*rows, strict=True))}


def _values(literals: str) -> list[str]:
    values, _ = read_value(f"[{literals}]")
    return ["" if value is None else str(value) for value in cast(list[object], values)]


def _links(values: Sequence[str], root: Element) -> list[str] | None:
    """Return the column's URLs. Its values are those, or parts of the ids of empty links that the script looks up."""
    if any(map(_PICTURE.fullmatch, values)):
        return None
    if 2 * sum(bool(_PAGE.fullmatch(value)) for value in values) > len(values):
        return list(values)
    if not all(map(str.isdigit, values)):
        return None
    empty = (link for link in islice(root.iterfind(".//a[@id][@href]"), limits.LINKS) if not link.text)
    by_word = {word: link.get("href", "") for link in empty for word in _WORDS_OF_ID.findall(link.get("id", ""))}
    return [by_word[value] for value in values] if by_word.keys() >= set(values) else None


def _whole(text: str) -> str:
    """Return the text, or "" if the site cut it short, since it may end in half a title or half an email."""
    return "" if text.rstrip().endswith(_CUT) else text
