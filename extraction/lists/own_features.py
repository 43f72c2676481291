"""Features of a candidate's own text, link and surroundings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from extraction.document.breadcrumbs import last_crumb
from extraction.document.captions import (
    announces_people,
    has_heading_tag,
    is_caption,
    is_other_topic,
    is_subject,
    is_unit,
    names_people,
)
from extraction.document.elements import and_ancestors
from extraction.document.footer import footer_start, small_print_box
from extraction.document.labels import NAME_LABELS, field_label
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.fields.careers import YEAR
from extraction.lists.mentions import Mention
from extraction.roles.phrases import role_in
from extraction.roles.titles import find_title, is_rank
from extraction.text.clauses import items
from extraction.text.email_spellings import spellings_in
from extraction.text.honorifics import is_degree, is_honorific
from extraction.text.name_shapes import (
    FREQUENT,
    Shape,
    is_common_word,
    is_given_name,
    is_known_name,
    is_particle,
    is_plain_word,
    is_rare_name,
    surname_length,
)
from extraction.text.normalising import fold, starts_cjk, width
from extraction.text.vocabulary import usage_of

_NEAR = 3  # lines after a name within which its title or email stands
_SHORT = 100  # characters of a line that is a detail, and no sentence
_POST_BYTES = 45  # a headline names titles too, but inside a longer clause
_CARD_LINES = 12
_CARD_LEVELS = 3  # from a name up to its card
_MOST_CARD_ELEMENTS = 100
_BRIEF = 10  # characters of a rank that follows a name with nothing between
_ACRONYM = 5  # letters
_MOST_SECTIONS = 3  # one within another
_FEW = 3  # lines or links; fewer make no list
_MOST = 0.6  # of the candidates that are styled alike
_SHARED = ("honorific", "degree_follows", "linked", "title_below")
_WORDY = ("names_a_post", "opens_with_a_word", "only_plain_words", "only_frequent_words")
_FIELD_ENDINGS = tuple("学學史论論法")
_LOWER_CASE_WORDS = re.compile(r"(?<= )[a-zß-ÿ]{4,30}(?=,? [a-z]{2})")
_PHONE = re.compile(r"\d{3}[ .)-]{1,2}\d{2,4}[ .-]?\d{2}")
_ROOM_OR_STREET = re.compile(
    r"(?i)^\W{0,2}(?:hall|building|street|st|road|rd|avenue|ave|room)\b|^[, ]{0,2}\d{1,5}\b|^[楼路街]|^, [A-Z]{2} \d{5}"
)
_TO_A_PERSON = re.compile(r"(?i)~|people|person|profil|staff|facult|teacher|member|user|docen")

Features = dict[str, float]


class _Section(NamedTuple):
    caption: Line
    announces: str
    stop: int


def own_features(mentions: Sequence[Mention], outline: Outline, about_people: bool) -> list[Features]:
    """Return the features that hold for each candidate."""
    named = {each.line.number for each in mentions if each.shape is Shape.STRONG}
    sections, counts = list(_sections(outline, named)), Counter(each.name for each in mentions)
    foot = footer_start(outline, outline.lines[len(outline.lines) // 2]) if mentions else 0
    small_print = small_print_box(outline)
    usual = median_low(counts.values() or [1])  # a page may hold its whole list several times
    prose = {word for line in outline.lines for word in _LOWER_CASE_WORDS.findall(line.text)}
    rostered = set(_rosters(mentions, outline))
    found = []
    for each in mentions:
        tests = {
            **_of_name(each),
            **_of_line(each),
            **_of_link(each),
            **_of_details(each, outline),
            **_of_place(each, outline, foot),
            f"under_{sections[each.line.number]}": True,
            "word_of_the_prose": any(part.lower() in prose for part in each.name.split() if part.istitle()),
            "page_of_people": about_people,
            "beside_small_print": each.line.number in small_print,
            "in_roster": each.line.number in rostered and each.line.number not in outline.columns,
            "repeated": counts[each.name] > 2 * usual and not each.pieces,
            "often_repeated": counts[each.name] > 5 * usual and not each.pieces,
        }
        if each.is_titled or tests["email_like_name"]:  # then a name may well be made of words
            tests |= dict.fromkeys(_WORDY, False)
        if tests["name_column"] and each.shape is Shape.STRONG:
            tests["word_and_ending"] = False
        is_ranked = tests["title_below"] if each.is_bare else is_rank(each.rest) and len(each.rest) < _BRIEF
        is_ranked |= tests["heading_tag"] and tests["named_again_below"] and tests["just_under_people"]
        is_aside = tests["menu"] or tests["caption_words"] or tests["late"] or "under_topic" in tests
        is_aside |= tests.get("only_plain_words", False) or (tests.get("no_surname", False) and tests["runs_on"])
        tests["opens_an_entry"] = is_ranked and not is_aside and each.is_plausible
        found.append({name: 1.0 for name, holds in tests.items() if holds})
    for features, lacks in zip(found, _lacking(mentions, found), strict=True):
        features |= dict.fromkeys(lacks, 1.0)
    return found


def _lacking(mentions: Sequence[Mention], found: list[Features]) -> list[list[str]]:
    """Return the features that each candidate lacks and most with its style have. This marks a heading among names."""
    sizes = Counter(each.line.markup for each in mentions)
    having = Counter((each.line.markup, name) for each, own in zip(mentions, found, strict=True) for name in own)
    return [
        [
            f"lacks_{name}"
            for name in _SHARED
            if name not in own and having[each.line.markup, name] >= max(_FEW, _MOST * sizes[each.line.markup])
        ]
        for each, own in zip(mentions, found, strict=True)
    ]


def _of_name(mention: Mention) -> dict[str, bool]:
    name, is_cjk = mention.name, starts_cjk(mention.name)
    parts, text = name.split(), mention.line.text
    is_inverted = len(parts) > 1 and f"{parts[-1]}," in text and name not in text
    return {
        f"{'cjk' if is_cjk else 'alphabetic'}_{mention.shape.name.lower()}": True,
        "one_word": not is_cjk and len(parts) == 1 and not mention.is_titled,
        "two_characters": is_cjk and len(name) == 2,
        "many_characters": is_cjk and len(name) > 3,
        **(_of_characters(name, mention.shape) if is_cjk else _of_words(parts)),
        "names_a_post": bool(role_in(name)) and mention.shape < Shape.STRONG,
        "rare_name": mention.shape is Shape.WEAK and is_rare_name(name),
        "acronym": not is_cjk and all(len(part) <= _ACRONYM and part.isupper() for part in parts),
        "lower_case": name.islower(),
        "surname_first": is_inverted and not is_cjk and not mention.pieces,
        "two_cells": mention.height > 1,
        "caption_words": names_people(name) or is_unit(name) or find_title(name) is not None,
    }


def _of_words(parts: list[str]) -> dict[str, bool]:
    full = [part for part in parts if len(part) > 2 and not is_particle(part)] or parts
    is_frequent = all(usage_of(part).zipf >= FREQUENT for part in full)
    has_given = any(map(is_given_name, full))
    return {
        "common_word": any(map(is_common_word, parts)),
        "known_name": any(map(is_known_name, full)),
        "given_name": has_given,
        "opens_with_a_word": is_plain_word(parts[0]),
        "only_plain_words": all(map(is_plain_word, full)),
        "only_frequent_words": is_frequent and not has_given and not all(map(is_known_name, full)),
    }


def _of_characters(name: str, shape: Shape) -> dict[str, bool]:
    whole, start = usage_of(name), usage_of(name[:2])
    opens_with_word = len(name) == 3 and start.zipf > 0 and not start.is_name
    is_plain_name = len(name) == 3 and shape is Shape.STRONG and not opens_with_word  # 王志学 is no field
    return {
        "no_surname": not surname_length(name) and len(name) < 4,
        "is_a_word": whole.zipf > 0 and not whole.is_name,
        "word_and_ending": opens_with_word,
        "field_ending": name.endswith(_FIELD_ENDINGS) and not is_plain_name,
    }


def _of_line(mention: Mention) -> dict[str, bool]:
    rest, title = mention.rest, find_title(mention.rest[:_SHORT])
    ending_pieces = (piece for piece in mention.line.pieces if piece.text.strip().endswith(mention.name[-3:]))
    runs_on = rest[:1].isalpha() and not any(ending_pieces)
    opens_with_title = title is not None and rest.startswith(title[:4])
    following = rest.lstrip(", ").partition(" ")[0].rstrip(",")
    return {
        "honorific": any(map(str.isalpha, mention.before)),
        "words_follow": not mention.is_bare,
        "title_follows": _has_title(rest[:_SHORT]),
        "runs_on": runs_on,
        "runs_into_title": runs_on and opens_with_title and not starts_cjk(mention.name),
        "is_a_label": rest.startswith((":", "：")),
        "room_or_street": bool(_ROOM_OR_STREET.match(rest)) and not _PHONE.search(rest, 0, _SHORT),
        "degree_follows": (is_honorific(following) or is_degree(following)) and not title,
        "in_run": bool(mention.pieces),
        "late": mention.is_late,
        "heading_tag": has_heading_tag(mention.line),
    }


def _of_link(mention: Mention) -> dict[str, bool]:
    href = "" if mention.anchor is None else mention.anchor.get("href", "").lower()
    path = href.partition("//")[2].partition("/")[2] if "//" in href else href
    return {
        "linked": mention.anchor is not None,
        "link_has_name": any(len(part) > 3 and part in path for part in fold(mention.name).split()[-1:]),
        "link_to_a_person": bool(_TO_A_PERSON.search(path)),
        "link_to_a_home_page": "//" in href and not path,
        "link_goes_on": mention.anchor is not None and len(mention.line.pieces) == 1 and not mention.is_bare,
    }


def _of_details(mention: Mention, outline: Outline) -> dict[str, bool]:
    above, after = outline.line_above(mention.line), mention.line.number + mention.height
    below = [] if mention.pieces else [line.text[: 2 * _SHORT] for line in outline.lines[after : after + _NEAR]]
    texts = [mention.rest[: 2 * _SHORT], *below]
    mailboxes = [found.email.partition("@")[0] for text in texts for found in spellings_in(text)]
    parts = [part for part in fold(mention.name).split() if len(part) > 2]
    return {
        "title_above": not mention.pieces and above is not None and _has_title(above.text[:_SHORT]),
        "title_below": any(_has_title(text) for text in below[:1] if len(text) <= _SHORT),
        "email_near": bool(mailboxes),
        "email_like_name": any(part[:5] in mailbox for mailbox in mailboxes for part in parts),
        "phone_near": any(map(_PHONE.search, texts)),
        "date_below": any(YEAR.match(text) for text in below[:1]),
        "named_again_below": any(len(text) > len(mention.name) + 10 and mention.name in text for text in below),
        "photo": _has_photo(mention.line, outline),
    }


def _of_place(mention: Mention, outline: Outline, foot: int) -> dict[str, bool]:
    number, column = mention.line.number, outline.columns.get(mention.line.number)
    above, header = outline.line_above(mention.line), column.header if column else None
    label = column.label if column else mention.line.text.partition(mention.name[0])[0].strip(" :：")
    is_name_column = field_label(label) in NAME_LABELS
    return {
        "menu": number in outline.menus,
        "page_foot": number >= foot,
        "just_under_people": above is not None and names_people(_as_caption(above, mention.line)),
        "name_column": is_name_column,
        "other_column": header is not None and header.names_people and not is_name_column,
        "topic_table": header is not None and not header.names_people and any(map(is_other_topic, header.labels)),
    }


def _as_caption(above: Line, name: Line) -> str:
    """Return what the line above a name announces, unless it is only the entry before it in a list of links."""
    is_entry = above.pieces[0].anchor is not None and above.pieces[0].path == name.pieces[0].path
    return last_crumb(above) or (above.text if is_caption(above) and not is_entry else "")


def _has_title(text: str) -> bool:
    return any(find_title(item) for item in items(text) if item.isascii() or width(item) <= _POST_BYTES)


def _has_photo(line: Line, outline: Outline) -> bool:
    around = and_ancestors(line.element, _CARD_LEVELS)
    card = [each for each in around if len(outline.span(each)) <= _CARD_LINES][-1:]
    return any(inner.tag == "img" for each in card for inner in islice(each.iter(), _MOST_CARD_ELEMENTS))


def _sections(outline: Outline, named: set[int]) -> Iterator[str]:
    """Yield for each line what the caption over it announces: people, a topic such as news, or something else."""
    sections: list[_Section] = []
    for line in outline.lines:
        sections = [each for each in sections[-_MOST_SECTIONS:] if each.stop > line.number]
        yield sections[-1].announces if sections else "nothing"
        if line.number in outline.menus or line.number in named or not is_caption(line):
            continue
        is_people = announces_people(line.text) or is_unit(line.text) or is_subject(line.text)
        says = "topic" if is_other_topic(line.text) else "people" if is_people else "other"
        box = outline.span(outline.holder(line.element, line.number + 2))
        if has_heading_tag(line) or not line.is_link:
            sections = [each for each in sections if not _ends_section(line, each.caption)]
            opens_a_box = (
                box.start == line.number
                and has_heading_tag(line)
                and line.text not in outline.title_parts[:1]  # that one heads the page, and no side box
                and _FEW <= outline.linked_lines(box) <= len(box) <= _CARD_LINES
            )
            if says != "other" or opens_a_box:
                sections.append(_Section(line, says, box.stop))


def _ends_section(caption: Line, earlier: Line) -> bool:
    is_below = has_heading_tag(earlier) and earlier.element.tag < caption.element.tag
    return (has_heading_tag(caption) and not is_below) or caption.path == earlier.path


def _rosters(mentions: Sequence[Mention], outline: Outline) -> Iterator[int]:
    """Yield the lines of each block that follows a heading such as "Professors" and has nothing but bare names."""
    bare = {each.line.number for each in mentions if each.is_bare and each.is_plausible}
    for number in (number for number in bare if number and number - 1 not in bare and number not in outline.menus):
        heading, first = outline.lines[number - 1 : number + 1]
        if is_caption(heading) and announces_people(heading.text) and not heading.is_link:
            block = _block(first, outline.span(outline.holder(heading.element, number)).stop, outline)
            is_set_off = heading.pieces[0].path != first.pieces[0].path or len(block) > _FEW
            yield from block if is_set_off and bare.issuperset(block) else ()


def _block(first: Line, stop: int, outline: Outline) -> range:
    lines = (outline.lines[number] for number in range(first.number, stop))
    ends = (line.number for line in lines if line.path != first.path or names_people(line.text))
    return range(first.number, next(ends, stop))
