"""The texts that could be names, line by line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from extraction import limits
from extraction.document.captions import is_other_topic, is_unit
from extraction.document.elements import Element
from extraction.document.labels import Label, field_label
from extraction.document.lines import Line, Piece
from extraction.lists.items import items_of, target_of, with_labels_apart
from extraction.roles.own_post import supervisor_in
from extraction.roles.phrases import role_in
from extraction.roles.titles import find_title
from extraction.text.honorifics import is_degree, is_honorific
from extraction.text.name_shapes import (
    Shape,
    is_common_word,
    is_given_name,
    is_known_name,
    is_plain_word,
    is_rare_name,
    shape_of,
)
from extraction.text.names import Lead, leading_shape, name_key, split_name
from extraction.text.normalising import CJK, plain, starts_cjk, width

_LABEL = re.compile(
    rf"([^:：]{{1,40}})(?:[:：] ?|(?<=[{CJK}]) ?[-—]{{1,2}} ?)"
    rf"|([{CJK}]{{2,16}}|[A-Z]) (?=[{CJK}])"
    r"|[【\[](\w{1,16})[】\]] ?"
)
_GOES_ON = re.compile(r"/?[^\W\d_]|['’]\d\d$")
# A CMS dates people as it does news.
_DATE = re.compile(r"\W{0,3}(?:\d{4}[-./年] ?\d\d?[-./月] ?\d\d?日?|\d\d[-/]\d\d)(?![\d-])(?: \d\d:\d\d)?[\])）]? ?")
_FIRST_CLAUSE = re.compile(f"([：:、])? ?([{CJK}]*)")
_SHORTEST_SENTENCE = 5  # characters
_YEAR = re.compile(r"(?<![\d-])(?:19|20)\d\d(?!\d)")
_AUTHORS = re.compile(r"(?:[A-Z][a-z]{1,20},? (?:[A-Z]\.? ?){1,3}, ){4}")  # as a citation lists them
_BRIEF = 25  # characters after a name that are a remark, and not yet a sentence or a citation
_LONGEST_STRAY = 27  # in width. A stray is an item among names that is neither a name nor a remark
_SPARE_STRAYS = 4  # borne before the names have shown themselves
_MOST_REMARKS = 25  # after one name
_SHORTEST_RUN = 5  # characters
_SEPARATOR = re.compile("[ 、，,;；/|]")
_TITLE_REACH = 60
_NAME_SHARE = 0.7  # of the items in a run of names
_CUTS_TRIED = 4  # pieces of a line at whose borders a name may begin or end
_LONGEST_LATE = 120  # characters; a name in the middle of a longer line is part of a sentence
_DEGREES = re.compile(r", ?[SM]\.[A-Z]")  # of Indonesia, where many people have one name
_LONGEST_JOB = 4  # words
_LOWER_CASE_NAME = re.compile(r"[^\W\d_]{2,20}(?:[ -][^\W\d_]{1,20}){1,3}")


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    """`before` and `rest` are its own part of the line, and `label` what introduces it, as in `教授：王湛、李澈`."""

    name: str
    line: Line
    shape: Shape
    before: str = ""
    rest: str = ""
    anchor: Element | None = None
    label: str = ""
    pieces: tuple[Piece, ...] = ()  # its own, where it shares the line with other names
    height: int = 1  # lines: a surname and a given name may have a cell each
    is_late: bool = False  # other words open its line

    @property
    def is_bare(self) -> bool:
        """Return whether only a mark or a short remark follows it."""
        return not self.rest[:1].isalnum() and len(self.rest) < _BRIEF

    @property
    def is_titled(self) -> bool:
        return _is_titled(self.before, self.rest)

    @property
    def is_plausible(self) -> bool:
        """Return whether it has the shape of a name, even a rare one."""
        return self.shape >= Shape.FAIR or is_rare_name(self.name)


def mentions_in(line: Line) -> list[Mention]:
    """Return each name of a run of names, or else the line's first possible name."""
    if _AUTHORS.search(line.text) and _YEAR.search(line.text):
        return []
    label, start = _label(line)
    if found := _run_of_names(line, label, start):
        return found
    first = _leading_name(line, label, start)
    if first and first.shape is Shape.WEAK and start and field_label(line.text[:start].strip(" :：")) is Label.NAME:
        return [replace(first, shape=Shape.FAIR)]
    if first is None or first.shape is Shape.WEAK or is_plain_word(first.name.split()[0]):
        first = _late_name(line) or first or _lower_case_name(line)
    return [first] if first and not _is_supervisor(first) else []


def _is_supervisor(mention: Mention) -> bool:
    """Return whether a line about someone else names them, as in `博士生（导师：王湛教授）`."""
    said = supervisor_in(mention.line.text)
    return mention.name in said and not mention.line.text.startswith(said)


def _is_titled(before: str, rest: str) -> bool:
    """Return whether an honorific such as "Dr." stands before a name, or a degree after it."""
    following = rest.lstrip(", ").partition(" ")[0].rstrip(",")
    is_short = (word.endswith(".") or word.islower() for word in before.split() if is_honorific(word))
    return any(is_short) or is_degree(following) or bool(_DEGREES.match(rest))


def _late_name(line: Line) -> Mention | None:
    """Return a name that follows a title, as in `Honorary Professor Ann Lee` and `院长：王湛`, or is a link."""
    if len(line.text) > _LONGEST_LATE:
        return None
    title, field = find_title(line.text[:_TITLE_REACH]), _LABEL.match(line.text)
    starts = [len(title)] if title and line.text.startswith(f"{title} ") else []
    is_post = field and field[1] and field_label(field[1]) is None and not is_other_topic(field[1])
    starts += [field.end()] if field and is_post else []
    starts += [line.text.find(plain(piece.text)) for piece in line.pieces[1:_CUTS_TRIED] if piece.anchor is not None]
    job = _job_length(line.text)
    for start in [*starts, job]:
        opening = line.text[:start].strip(" :：,，-–—")
        found = _leading_name(line, "", start) if start > 0 and field_label(opening) in (None, Label.TITLE) else None
        if found and (found.shape >= Shape.FAIR or (opening == title and starts_cjk(found.name))):
            before = opening if start == job or find_title(opening) else ""
            return replace(found, before=f"{before} {found.before}".strip(), is_late=True)
    return None


def _job_length(text: str) -> int:
    """Return the length of the plain words before a whole name, as in `Curator Ann Lee`, or 0."""
    tokens = text.split()
    job = list(takewhile(lambda word: word.isalpha() and is_plain_word(word), tokens[:_LONGEST_JOB]))
    name = tokens[len(job) : len(job) + 2]
    if not job or len(name) < 2 or not is_known_name(name[0]) or is_unit(" ".join(job)):
        return 0
    is_sure = role_in(" ".join(job)) or (is_given_name(name[0]) and (len(job) > 1 or is_common_word(job[0])))
    return len(" ".join(job)) if is_sure else 0


def _lower_case_name(line: Line) -> Mention | None:
    text = plain(line.pieces[0].text.partition("(")[0])
    is_lower = text.islower() or (text[:1].islower() and text.count(" ") == 1)
    if not (is_lower and _LOWER_CASE_NAME.fullmatch(text) and shape_of(text.title()) >= Shape.FAIR):
        return None
    return Mention(text, line, Shape.WEAK, rest=line.text.removeprefix(text).strip(), anchor=line.pieces[0].anchor)


def _label(line: Line) -> tuple[str, int]:
    """Return the label that begins the line if it introduces people, and where they begin."""
    text, first = line.text, plain(line.pieces[0].text)
    if len(line.pieces) > 1 and field_label(first) is Label.NAME and text.startswith(first):
        return "", len(first)
    dated = _DATE.match(text)
    start = dated.end() if dated else 0
    found = _LABEL.match(text, start)
    if not found or found.end() == len(text):
        return "", start
    label = found[found.lastindex or 0]
    kind = field_label(label)
    if kind is Label.NAME:
        return "", found.end()
    heads = kind is None and (len(label) == 1 or role_in(label) or is_unit(label)) and not is_other_topic(label)
    return (label, found.end()) if heads and leading_shape(label) < Shape.FAIR else ("", start)


def _leading_name(line: Line, label: str, start: int) -> Mention | None:
    """Return the name that begins at `start`. It may end where an element does, with nothing in the text to show it."""
    whole = _without_post(split_name(with_labels_apart(line.text[start:]).lstrip()))
    lead, shape, set_apart = whole, shape_of(whole.name), False
    for cut, ends_link in _cuts(line, start):
        part = split_name(line.text[start:cut])
        part_shape = shape_of(part.name)
        following = line.text[cut:].strip()
        if _runs_on(part):
            break
        own_words = not starts_cjk(part.name) and " " in following
        if part.name != whole.name and name_key(part.name) == name_key(whole.name):
            continue  # only "Jr." or an initial is left
        if part.name.isupper() and not whole.name.isupper() and shape >= Shape.FAIR:
            continue  # only the surname, which is in capitals
        is_name = part_shape >= Shape.FAIR or (ends_link and is_rare_name(part.name))
        if is_name and (ends_link or own_words or shape < Shape.FAIR or part.name == whole.name):
            lead, shape, set_apart = Lead(part.before, part.name, f"{part.rest} {following}".strip()), part_shape, True
            break
    is_titled = _DEGREES.match(lead.rest) or (" " in lead.name and _is_titled(lead.before, lead.rest))
    if is_titled and lead.name and not any(map(is_common_word, lead.name.split())):
        shape = max(shape, Shape.FAIR)
    if shape is Shape.NONE or _is_citation(lead.rest) or field_label(lead.name):
        return None
    if lead.rest and starts_cjk(lead.name) and find_title(line.text[:_BRIEF]) == line.text:
        return None
    if not set_apart and _runs_on(lead):
        shape = Shape.WEAK
    rest = "" if _DATE.fullmatch(lead.rest) else lead.rest
    return Mention(lead.name, line, shape, lead.before, rest, _anchor_of(lead.name, line), label)


def _without_post(lead: Lead) -> Lead:
    """Return the lead with a post moved from the name's end to the rest, as in `Ana Ruiz Catedrática`."""
    parts = lead.name.split()
    for cut in range(2, len(parts)):
        post = " ".join(parts[cut:])
        opens_post = is_plain_word(parts[cut]) or (role_in(parts[cut]) and not is_known_name(parts[cut]))
        if opens_post and role_in(post) and not role_in(" ".join(parts[:cut])):
            return Lead(lead.before, " ".join(parts[:cut]), f"{post} {lead.rest}".strip())
    return lead


def _cuts(line: Line, start: int) -> Iterator[tuple[int, bool]]:
    """Return where the first few pieces end in the line's text, and whether a link ends there."""
    end = 0
    for piece, following in zip(line.pieces[:_CUTS_TRIED], line.pieces[1:], strict=False):
        text = " ".join(piece.text.split())
        end = max(line.text.find(text, end), end) + len(text)
        if end > start:
            yield end, piece.anchor is not None and target_of(piece) != target_of(following)


def _runs_on(lead: Lead) -> bool:
    """Return whether the words go on, so that the name may be only the start of a phrase.

    `Ann Lee Professor of Law` is more often a chair than a person. A degree or a bare "Prof" may follow a name.
    """
    word = lead.rest.partition(" ")[0]
    if starts_cjk(lead.name) or (starts_cjk(word) and find_title(word)):
        return _is_headline(lead.rest)
    if starts_cjk(word) or "@" in word or not _GOES_ON.match(word):
        return False
    if is_degree(word.rstrip(",")):
        return False
    return not (is_honorific(word.rstrip(",")) and (word == lead.rest or "." in word or not word.istitle()))


def _is_headline(rest: str) -> bool:
    """Return whether a headline follows the name, as in `王湛：我的科研之路` and `王湛 教授应邀来我院作报告`."""
    found = _FIRST_CLAUSE.match(rest)
    if not found or len(found[2]) < _SHORTEST_SENTENCE:
        return False
    title = find_title(found[2])
    if title and found[2].startswith(title):
        return not role_in(found[2][len(title) :]) and len(found[2]) - len(title) >= _SHORTEST_SENTENCE
    return bool(found[1]) and not title


def _is_citation(rest: str) -> bool:
    dated = len(rest) > _BRIEF and rest[0] not in "(（" and _YEAR.search(rest)
    return bool(dated) and "@" not in rest and not find_title(rest[:_TITLE_REACH])


def _anchor_of(name: str, line: Line) -> Element | None:
    longest, *others = [name[0]] if starts_cjk(name) else sorted(name.split(), key=len, reverse=True)
    links = (piece for piece in line.pieces if piece.anchor is not None)
    own = (each for each in links if longest in each.text or set(others) >= set(each.text.split() or [""]))
    return next((each.anchor for each in own), None)


def _run_of_names(line: Line, label: str, start: int) -> list[Mention]:
    """Return the names of a line that has several, each with the remarks that follow it."""
    if len(line.text) - start < _SHORTEST_RUN or (len(line.pieces) == 1 and not _SEPARATOR.search(line.text)):
        return []
    opening = _LABEL.match(line.text, start)
    field = opening[1] if opening and opening[1] and leading_shape(opening[1]) < Shape.FAIR else ""
    if opening and field and is_other_topic(field):
        return []
    found: list[Mention] = []
    strays = 0
    for piece in items_of(line, opening.end() if opening and field else start):
        if len(found) > limits.NAMES:
            break
        if found and role_in(piece.text) and f"{piece.text}：" in line.text:
            label = piece.text  # the next group begins, as in `教授：王湛 讲师：李澈`
            continue
        mention = _item_mention(piece, line, label or field)
        if mention and not _is_supervisor(mention):
            found.append(mention)
            continue
        strays += not _is_remark(piece.text)
        if strays > _NAME_SHARE * len(found) + _SPARE_STRAYS or (found and _ends_citation(piece.text)):
            return []
        if found and len((last := found[-1]).pieces) < _MOST_REMARKS:
            found[-1] = replace(last, rest=f"{last.rest} {piece.text}".strip(), pieces=(*last.pieces, piece))
    return found if _is_run(found, strays, line) and len(found) >= _fewest_in_run(field) else []


def _fewest_in_run(field: str) -> int:
    """Return how many names make a list after this label. Two after "Contact:" don't, nor do three after "Address:"."""
    kind = field_label(field) if field else None
    return 2 if kind is None else 3 if kind is Label.RELATION else 6


def _ends_citation(text: str) -> bool:
    """Return whether it is a paper's title or a year, which show that the names before it are authors."""
    return not _is_remark(text) and (width(text) > _LONGEST_STRAY or bool(_YEAR.search(text)))


def _item_mention(piece: Piece, line: Line, label: str) -> Mention | None:
    lead = split_name(piece.text)
    shape, linked = shape_of(lead.name), piece.anchor is not None
    if not shape or piece.text[0] in "(（[【" or role_in(lead.name) or _runs_on(lead) or _is_citation(lead.rest):
        return None
    is_words = shape is Shape.WEAK and not (starts_cjk(lead.name) or is_rare_name(lead.name))
    if not linked and (lead.rest.startswith(".") or is_words):
        return None
    return Mention(lead.name, line, shape, lead.before, lead.rest, piece.anchor, label, (piece,))


def _is_remark(text: str) -> bool:
    if text[0] in "(（[【" or "@" in text or len(text) == 1 or not any(map(str.isalnum, text)):
        return True
    return len(text) <= _BRIEF and bool(role_in(text) or is_honorific(text) or is_degree(text, after_comma=True))


def _is_run(found: list[Mention], strays: int, line: Line) -> bool:
    likely = [each for each in found if each.is_plausible]
    strong = sum(mention.shape is Shape.STRONG for mention in likely)
    if len({mention.name for mention in likely}) < 2 or len(likely) < _NAME_SHARE * (len(found) + strays):
        return False
    if len({starts_cjk(mention.name) for mention in likely}) == len(likely) == 2:
        return False  # a name and its transcription
    if len(found) == 2 and found[1].anchor is None and not found[0].rest and found[1].rest.startswith("Prof"):
        return False  # someone and their named chair
    # Two items may be a name and a town, or a surname and given names. More, with nothing else, are a list.
    has_nothing_else = not strays and len(likely) == len(found) and (len(found) > 2 or line.text[-1] in ",;、，")
    is_linked = all(mention.anchor is not None for mention in likely)
    return is_linked or has_nothing_else or (strong >= 2 and 3 * strong >= len(likely))
