"""Grouping the scored names by their place in the page, and dropping repeats and headings."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from extraction.document.captions import names_people
from extraction.document.outline import Outline
from extraction.lists.mentions import Mention
from extraction.lists.rejections import KeptAndRejected, Rejected
from extraction.messages import message
from extraction.text.name_variants import romanises, script_of
from extraction.text.names import name_key

_REPEAT_REACH = 12  # lines within which a card repeats its name, on its back or in a pop-up
_FEWEST_PAIRS, _FEWEST_SUBJECTS = 3, 2
_MOST, _SOME = 0.8, 0.4  # shares of a list's names
_MOST_COMPARED = 40_000  # pairs of names


def families_of(names: Sequence[Mention], outline: Outline) -> KeptAndRejected[list[Mention]]:
    """Return the names by their place in the tree, largest family first, without those that a card repeats."""
    headings = _subject_headings(names, outline)
    names = [each for each in names if each not in headings]
    sizes = Counter(each.line.markup for each in names)
    kept: list[Mention] = []
    again = {*_transcriptions(names)}
    again.update(_romanised([each for each in names if each not in again]))
    repeats = [each for each in names if each in again]
    for mention in (each for each in names if each not in again):
        if kept and _is_repeat(kept[-1], mention):
            kept[-1], repeat = sorted((kept[-1], mention), key=lambda each: -sizes[each.line.markup])
            repeats.append(repeat)
        else:
            kept.append(mention)
    families: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in kept:
        families[mention.line.path, bool(mention.pieces)].append(mention)
    rejected = [Rejected(each.name, message("rejected.repeat")) for each in repeats]
    rejected += [Rejected(each.name, message("rejected.heading")) for each in headings]
    return KeptAndRejected(sorted(families.values(), key=len, reverse=True), rejected)


def _subject_headings(names: Sequence[Mention], outline: Outline) -> dict[Mention, None]:
    """Return the headings such as 秦汉史. Each is over several names, as are the subjects that are marked up alike."""
    named = {each.line.number: each for each in names}
    plain = {each for each in names if each.anchor is None and not (each.pieces or each.is_titled)}
    styles = {each.line.markup for each in plain}
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for line in outline.lines if styles else ():
        if line.markup in styles and line.number not in outline.navigation:
            alike[line.markup].append(line.number)
    places, found = [each.line.number for each in names], []
    for numbers in alike.values():
        spans = pairwise([*numbers, len(outline.lines)])
        heading = [top for top, end in spans if bisect_left(places, end) - bisect_left(places, top + 1) > 1]
        texts = (outline.lines[number].text for number in heading if number not in named)
        subjects = sum(not names_people(text) for text in texts)
        if len(heading) >= _MOST * len(numbers) and subjects >= max(_FEWEST_SUBJECTS, _SOME * len(heading)):
            found += [named[number] for number in heading if named.get(number) in plain]
    return dict.fromkeys(found)


def _transcriptions(names: Sequence[Mention]) -> Iterator[Mention]:
    """Yield the names in a second script, if most names on the page are followed by one."""
    sizes = Counter(map(_kind, names))
    pairs: dict[tuple[Hashable, Hashable], list[Mention]] = defaultdict(list)
    for first, second in pairwise(names):
        is_next = second.line.number == first.line.number + first.height
        if is_next and script_of(first.name) != script_of(second.name) and len(_links(first, second)) < 2:
            pairs[_kind(first), _kind(second)].append(second)
    taken: set[Hashable] = set()  # in a flat list, each second name is also followed by the next first one
    for (owners, kind), found in sorted(pairs.items(), key=lambda pair: -len(pair[1])):
        if owners not in taken and len(found) >= max(_FEWEST_PAIRS, _MOST * sizes[kind], _SOME * sizes[owners]):
            taken.add(kind)
            yield from found


def _romanised(names: Sequence[Mention]) -> list[Mention]:
    """Return the names in Latin letters that repeat a list in another script."""
    latin = [each for each in names if script_of(each.name) == "latin"]
    others = {each.name for each in names if script_of(each.name) != "latin"}
    if min(len(latin), len(others)) < _FEWEST_PAIRS or len(latin) * len(others) > _MOST_COMPARED:
        return []
    found = [each for each in latin if any(romanises(each.name, name) for name in others)]
    return found if len(found) >= max(_FEWEST_PAIRS, _SOME * min(len(latin), len(others))) else []


def _kind(mention: Mention) -> Hashable:
    return mention.line.markup, script_of(mention.name)


def _links(*mentions: Mention) -> set[str | None]:
    return {each.anchor.get("href") for each in mentions if each.anchor is not None}


def _is_repeat(first: Mention, second: Mention) -> bool:
    """Return whether the name comes again just below in another style. In the same style, it may be a namesake."""
    near = 0 < second.line.number - first.line.number <= _REPEAT_REACH
    is_restyled = first.line.markup != second.line.markup
    return near and name_key(first.name) == name_key(second.name) and is_restyled and len(_links(first, second)) < 2
