"""Turning the model's finds into observations: the rules' reading of each record, plus what the model adds."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from extraction.lists.rule_result import Entry
from extraction.messages import message
from extraction.records import Evidence, Field, Hold, HoldKind, Observation, ReaderName
from extraction.roles.titles import find_title, is_better_title
from extraction.splitter.chunks import Find
from extraction.text.clauses import items
from extraction.text.name_shapes import Shape, shape_of
from extraction.text.names import could_be_name, find_name, name_key, split_name
from extraction.text.normalising import squeeze, starts_cjk
from extraction.text.privacy import redact

Describe = Callable[[Entry], Observation]  # what the rules say of an entry

_QUOTE_CHARACTERS = 240


def newcomers(finds: Sequence[Find], known: Sequence[Observation], describe: Describe) -> dict[Entry, Observation]:
    """Return the people whom only the model found. They take no value from a listed person, and weak ones are held."""
    names = {name_key(person.name) for person in known}
    taken = {value for person in known for value in (person.profile_url, *person.emails)}
    peers = Counter(find.entry.group for find in finds) + Counter(person.group for person in known)
    people = {}
    for find in finds:
        person = _without_taken(describe(find.entry), taken)
        if name_key(person.name) in names and not (person.emails or (person.profile_url and _stands_apart(find))):
            continue  # a mention of someone who is already listed
        holds = person.holds + _doubts(find, person, peers[find.entry.group])
        people[find.entry] = _with_value(person, find, Field.NAME, person.name).model_copy(update={"holds": holds})
    return people


def with_details(person: Observation, find: Find | None) -> Observation:
    if not find:
        return person
    candidate = find.candidate
    if _is_better_name(candidate.name, person.name):
        person = _with_value(person, find, Field.NAME, candidate.name)
    if (
        candidate.title
        and redact(candidate.title) == candidate.title
        and is_better_title(candidate.title, person.title)
    ):
        person = _with_value(person, find, Field.TITLE, candidate.title)
    if not person.research and (topics := tuple(each for each in candidate.research if redact(each) == each)):
        person = _with_value(person, find, Field.RESEARCH, topics)
    return person


def with_models_role(person: Observation, find: Find) -> Observation:
    return _with_value(person, find, Field.ROLE, find.candidate.role)


def with_name_judged(person: Observation, is_named: bool, is_omitted: bool) -> Observation:
    """Lift the rules' hold on a name that the model gave, and hold one that it omitted."""
    if not (is_omitted or (is_named and (person.holds or person.doubts))):
        return person
    holds = [hold for hold in person.holds if (hold.kind, hold.field) != (HoldKind.LOW_CONFIDENCE, Field.NAME)]
    omission = Hold(kind=HoldKind.LOW_CONFIDENCE, field=Field.NAME, reason=message("doubt.refused"), quote=person.name)
    doubts = {field: why for field, why in person.doubts.items() if field is not Field.NAME}
    return person.model_copy(update={"holds": (*holds, omission) if is_omitted else tuple(holds), "doubts": doubts})


def _is_better_name(name: str, by_rule: str) -> bool:
    """Return whether the model's form of the name is better. A Chinese one must look more like a name."""
    if name_key(name) == name_key(by_rule) or not (find_name(name, by_rule) or find_name(by_rule, name)):
        return False
    least = shape_of(by_rule) + 1 if starts_cjk(name) else max(shape_of(by_rule), Shape.FAIR)
    return shape_of(name) >= least or (len(name) > len(by_rule) and not starts_cjk(name))


def _with_value(person: Observation, find: Find, field: Field, value: str | tuple[str, ...] | None) -> Observation:
    shown = value[0] if isinstance(value, tuple) else value
    if field is Field.ROLE:
        shown = find.candidate.title or find.candidate.heading
    evidence = Evidence(url=person.url, quote=_quote(find, shown or person.name), reader=ReaderName.MODEL)
    return person.model_copy(update={field.value: value, "evidence": person.evidence | {field: evidence}})


def _quote(find: Find, value: str) -> str:
    """Return the page's own words around a value, and not the shortened ones that the model was shown."""
    row = next((row for row in find.context if squeeze(value) in squeeze(row.text)), None)
    line = row.line if row else find.entry.mention.line
    text = redact(line.text)  # before it is cut, since a part of a private value isn't known for one
    start = max(0, text.find(value) - _QUOTE_CHARACTERS // 4) if len(text) > _QUOTE_CHARACTERS else 0
    return text[start : start + _QUOTE_CHARACTERS]


def _without_taken(person: Observation, taken: set[str | None]) -> Observation:
    emails = tuple(email for email in person.emails if email not in taken)
    link = None if person.profile_url in taken else person.profile_url
    lost = {field for field, value in ((Field.EMAIL, emails), (Field.PROFILE_URL, link)) if not value}
    evidence = {field: each for field, each in person.evidence.items() if field not in lost}
    return person.model_copy(update={"emails": emails, "profile_url": link, "evidence": evidence})


def _doubts(find: Find, person: Observation, peers: int) -> tuple[Hold, ...]:
    if person.emails:
        return ()
    if not _stands_apart(find):
        reason = message("doubt.model_name_in_sentence")
    elif not person.profile_url and _is_in_anothers_record(find):
        reason = message("doubt.model_name_in_record")
    elif not (could_be_name(person.name) or person.profile_url):
        reason = message("doubt.model_name_unlike")
    elif peers == 1 and not (person.title or find.candidate.title):
        reason = message("doubt.model_name_alone")
    else:
        return ()
    return (Hold(kind=HoldKind.LOW_CONFIDENCE, field=Field.NAME, reason=reason, quote=_quote(find, person.name)),)


def _is_in_anothers_record(find: Find) -> bool:
    """Return whether the name is in someone else's record. A missed neighbour has that person's DOM path."""
    return any(owner.group != find.entry.group for owner in find.passage.entries)


def _stands_apart(find: Find) -> bool:
    """Return whether the name, with at most a title, fills an element or a clause. In a headline it doesn't."""
    name, rows = find.entry.name, find.passage.rows
    pieces = (piece.text for piece in find.entry.mention.line.pieces)
    parts = chain((text for row in rows for text in (row.text, *items(row.text))), pieces)
    forms = (form for text in parts for form in (text, text.replace(find_title(text) or "\0", " ")))
    return any(name_key(form) == name_key(name) or _is_only_the_name(name, form) for form in forms)


def _is_only_the_name(name: str, text: str) -> bool:
    lead = split_name(text)
    return squeeze(lead.name + lead.rest) == squeeze(name)
