"""The audit of one list: the checks that a person would make with the sheet beside the page.

It sees the people who came out and the page's lines, but not how they were read.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from extraction.document.captions import is_other_topic, is_unit, names_people
from extraction.document.elements import style_of
from extraction.document.lines import Line
from extraction.fields.emails import emails_in, is_someone_elses
from extraction.gaps import Gap, GapKind
from extraction.lists.page_names import other_topic
from extraction.lists.record_bounds import FEWEST
from extraction.lists.rule_result import RuleResult
from extraction.messages import Message, keyword, message
from extraction.records import Field, Observation, Role
from extraction.roles.classifier import odds_of
from extraction.roles.titles import find_rank
from extraction.text.name_shapes import Shape, common_word_at, is_common_word, is_word_surname, shape_of
from extraction.text.names import name_key, split_name
from extraction.text.normalising import starts_cjk
from extraction.text.privacy import redact

_SLACK = 0.02  # of a list's people; so few odd ones, or a single one, are worth no warning
_OUTNUMBERING = 2  # times; few departments list so many more retired or visiting professors than serving ones
_LONGEST_ENTRY = 60
_QUOTED = 40
_CARD_LEVELS = 4  # from a photo up to its card
_NAMES_PER_OTHER = 3  # at a path where nearly every link is a name


def missed_gap(ruled: RuleResult, people: Collection[Observation]) -> Gap | None:
    """Return a gap if entries like the people's own, or several personal emails, are left beside them."""
    keys = {name_key(person.name) for person in people}
    if entries := [line for line in _unread_entries(ruled) if name_key(line.text) not in keys]:
        reason = message("audit.unread_entries", n=len(entries), example=_example(entries[0].text))
    elif len(spare := _spare_emails(ruled, people)) >= FEWEST:
        reason = message("audit.spare_emails", n=len(spare))
    else:
        return None
    return Gap(kind=GapKind.UNREAD, url=ruled.outline.url, reason=reason)


def flags_of(ruled: RuleResult, people: Sequence[Observation]) -> Iterator[Message]:
    """Yield one flag for each thing to look at."""
    mentors = [person for person in people if person.role is Role.FACULTY and not person.holds]
    if mentors and (topic := other_topic(ruled.outline, ruled.label)):
        yield message("flag.role_only_mentioned", count=len(mentors), topic=_example(topic))
    elif doubts := list(_role_flags(people)):
        yield from doubts
    elif mentors:
        yield from _outnumbered(people, mentors)
    keys = {name_key(person.name) for person in people}
    odd = [
        person.name for person in mentors if Field.NAME in person.doubts and not person.emails and _is_word(person.name)
    ]
    left = [name for name in dict.fromkeys(_spare_names(ruled)) if name_key(name) not in keys]
    if people and _are_many(left, people):
        yield message("flag.spare_names", n=len(left), example=_example(left[0]))
    elif people and _are_many(photos := list(_spare_photos(ruled)), people):
        yield message("flag.spare_photos", n=len(photos))
    if _are_many(odd, mentors):
        yield message("flag.odd_names", n=len(odd), example=_example(odd[0]))


def _outnumbered(people: Sequence[Observation], mentors: list[Observation]) -> Iterator[Message]:
    """Yield a flag if one heading takes most professors out of the sheet."""
    professors = (each for each in people if each.role is not Role.FACULTY and "title:faculty3" in each.role_signs)
    quotes = ((each, each.evidence[Field.ROLE].quote) for each in professors if Field.ROLE in each.evidence)
    headed = [(quote, keyword(each.role)) for each, quote in quotes if quote in each.headings]
    for (heading, role), count in Counter(headed).most_common(1):
        if count > _OUTNUMBERING * len(mentors) + 1:
            yield message("flag.role_heading", role=role, heading=heading, count=count, mentors=len(mentors))


def _role_flags(people: Sequence[Observation]) -> Iterator[Message]:
    """Yield a flag for each heading under which roles are in doubt, unless the page has only a few such people."""
    doubted = [person for person in people if Field.ROLE in person.doubts]
    open_roles = [each for each in doubted if _is_open(each)]
    if not _are_many(open_roles, [person for person in people if person.role is Role.FACULTY]):
        return
    groups: dict[str, list[Observation]] = defaultdict(list)
    for person in doubted:
        groups[person.headings[-1] if person.headings else ""].append(person)
    sizes = Counter(heading for person in people for heading in {"", *person.headings})
    # A flag's command gives everyone under its heading one role, so it is offered only where all are in doubt.
    whole = {heading: group for heading, group in groups.items() if _is_one_group(group, sizes[heading])}
    for heading, group in whole.items():
        count, example, role = len(group), group[0].name, keyword(group[0].role)
        if heading:
            yield message("flag.role_group_under", heading=heading, count=count, example=example, role=role)
        else:
            yield message("flag.role_group", count=count, example=example, role=role)
    if rest := [person for heading, group in groups.items() if heading not in whole for person in group]:
        yield message("flag.role_doubts", n=len(rest), example=rest[0].name)


def _is_open(person: Observation) -> bool:
    """Return whether their doubt counts towards a flag. A slight one is only shown in the row."""
    code = person.doubts[Field.ROLE].code
    return code == "doubt.model_differs" or (code != "doubt.model_decided" and odds_of(person.role_signs).is_open)


def _is_one_group(doubted: Sequence[Observation], size: int) -> bool:
    return len(doubted) == size and len({person.role for person in doubted}) == 1


def _are_many(odd: Collection[object], people: Collection[object]) -> bool:
    """Return whether so many odd ones among these people are worth a warning."""
    return len(odd) > max(1, _SLACK * len(people))


def _example(text: str) -> str:
    return redact(text)[:_QUOTED]


def _is_word(name: str) -> bool:
    if shape_of(name) >= Shape.FAIR:
        return False
    if starts_cjk(name):
        return common_word_at(name) is not None
    return any(is_common_word(word) and not is_word_surname(word) for word in name.split())


def _spare_lines(ruled: RuleResult) -> list[Line]:
    taken = ruled.recorded | {heading.line.number for heading in ruled.headings}
    return [line for line in ruled.outline.content if line.number not in taken]


def _spare_names(ruled: RuleResult) -> Iterator[str]:
    """Yield the names, made of known parts, that stand alone or with a rank on a line that is nobody's."""
    for line in _spare_lines(ruled):
        if len(line.text) > _LONGEST_ENTRY:
            continue
        _, name, rest = split_name(line.text)
        is_entry = shape_of(name) is Shape.STRONG and (not rest or rest.strip(" ,，(（)）") == find_rank(rest))
        if is_entry and not any(is_other_topic(heading.text) for heading in ruled.headings.above(line.number)):
            yield name


def _spare_photos(ruled: RuleResult) -> Iterator[int]:
    """Yield the lines of cards that have a photo, as the people's own cards do, and are nobody's."""
    outline, cards = ruled.outline, defaultdict(list)
    for photo in outline.root.iter("img"):
        around = list(islice(photo.iterancestors(), _CARD_LEVELS))
        card = next((each for each in around if outline.span(each)), None)
        if card is not None:
            cards[style_of(card), style_of(card.getparent()), around.index(card)].append(outline.span(card))
    for spans in cards.values():
        spare = [span for span in spans if ruled.recorded.isdisjoint(span) and span.start not in outline.menus]
        if len(spans) - len(spare) >= max(FEWEST, len(spare)):
            yield from {span.start for span in spare if not names_people(outline.lines[span.start].text)}


def _unread_entries(ruled: RuleResult) -> Iterator[Line]:
    """Yield the links that stand among the names, at a path where nearly every link is a name."""
    linked = [each for each in ruled.entries if each.link and not each.mention.pieces]
    named = Counter(each.mention.line.pieces[0].path for each in linked)
    among = range(linked[0].line, linked[-1].line) if linked else range(0)
    spare = [line for line in _spare_lines(ruled) if line.number in among and _is_entry(line, ruled)]
    unnamed = Counter(line.pieces[0].path for line in spare)
    return (line for line in spare if named[line.pieces[0].path] >= _NAMES_PER_OTHER * unnamed[line.pieces[0].path])


def _is_entry(line: Line, ruled: RuleResult) -> bool:
    is_link = 1 < len(line.text) <= _LONGEST_ENTRY and ruled.outline.leads_away(line.pieces[0])
    return is_link and not (names_people(line.text) or is_unit(line.text))


def _spare_emails(ruled: RuleResult, people: Collection[Observation]) -> set[str]:
    found = emails_in(_spare_lines(ruled))
    personal = {each.email for each in found if not is_someone_elses(each, "", ruled.outline.url)}
    return personal.difference(*(person.emails for person in people))
