"""The result of a page that a model has read: everyone whom the model or the rules found, and what became of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from extraction.gaps import Gap, GapKind
from extraction.lists.rule_result import Entry, RuleResult
from extraction.lists.score import LIKELY
from extraction.messages import message
from extraction.records import Action, Decision, ListReading, Observation, ReaderName
from extraction.roles.titles import find_rank
from extraction.splitter.chunks import Find
from extraction.splitter.decision import Choice, OmissionChoice, OmissionFacts, RoleChoice, decide_omission, judge_group
from extraction.splitter.finds import Describe, newcomers, with_details, with_name_judged
from extraction.splitter.passages import site_roster
from extraction.splitter.pruning import lead_shape
from extraction.splitter.recursion import ChunkResult
from extraction.splitter.roles import People, roles_decided
from extraction.text.name_shapes import Shape
from extraction.text.names import clean_name, name_key

Finds = dict[Entry, Find]

_KEEPING = (Action.KEEP, Action.FALL_BACK)
_ROLE_DECISIONS = {
    RoleChoice.TAKEN: ("roles", Choice(Action.KEEP, message("decided.roles_taken"))),
    RoleChoice.REFUSED: ("roles kept", Choice(Action.KEEP, message("decided.roles_unquoted"))),
    RoleChoice.IGNORED: ("roles refused", Choice(Action.FALL_BACK, message("decided.roles_refused"))),
}


def account_for(results: Sequence[ChunkResult], ruled: RuleResult, describe: Describe) -> ListReading:
    """Return the page's people, and a decision for each chunk and for each group that no reply has named."""
    described = {entry: describe(entry) for entry in ruled.entries}
    finds = {find.entry: find for result in results for find in result.grounded.finds}
    fallen = {entry for result in results for entry in result.fallen}
    pause = next((result.pause for result in results if result.pause), None)
    decisions = [_chunk_decision(result) for result in results]
    kept = fallen | finds.keys()
    choices = _waiting(results, kept, ruled) if pause else _judged(described, finds, fallen)
    for number, (choice, left_overs) in enumerate(choices, start=1):
        decisions.append(_group_decision(f"left-overs {number}", choice, left_overs))
        kept.update(left_overs if choice.action in _KEEPING else ())
    people = {entry: person for entry, person in described.items() if entry in kept}
    omitted = {} if pause else _omitted(results, people)
    if junk := [each for each, choice in omitted.items() if choice is OmissionChoice.DROP]:
        decisions.append(_group_decision("doubtful names", Choice(Action.DROP, message("decided.junk")), junk))
    held = {each for each, choice in omitted.items() if choice is OmissionChoice.HOLD}
    people = {each: with_name_judged(people[each], each in finds, each in held) for each in people if each not in junk}
    people |= newcomers([find for find in finds.values() if not find.seen_by_rules], list(people.values()), describe)
    people = {each: with_details(people[each], finds.get(each)) for each in sorted(people, key=lambda s: s.line)}
    people, roles = roles_decided(people, finds)
    return ListReading(
        observations=tuple(people.values()),
        decisions=(*decisions, *_role_decisions(roles, people), *_roster_decision(people, ruled)),
        gaps=_unread(results, ruled),
        pause=pause,
    )


def _waiting(
    results: Sequence[ChunkResult], kept: set[Entry], ruled: RuleResult
) -> Iterator[tuple[Choice, list[Entry]]]:
    pending = {entry for result in results if result.pause for entry in result.chunk.entries}
    if left_overs := [each for each in ruled.entries if each not in kept and each not in pending]:
        yield Choice(Action.PENDING, message("decided.waiting")), left_overs


def _judged(described: People, finds: Finds, fallen: set[Entry]) -> Iterator[tuple[Choice, list[Entry]]]:
    """Yield the left-overs of each group, with what becomes of them."""
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in described:
        if entry in finds or entry not in fallen:
            groups[entry.group].append(entry)
    groups_of = Counter(key for key, _ in {(name_key(entry.name), entry.group) for entry in finds})
    # Where the model names someone else in a record, its email and rank may be theirs.
    renamed = {entry for find in finds.values() if not find.seen_by_rules for entry in find.passage.entries}
    for members in groups.values():
        if left_overs := [each for each in members if each not in finds]:
            accepted = [each for each in members if each in finds]
            if len(accepted) < len(left_overs):  # a few who are also listed elsewhere say nothing for this group
                accepted = [each for each in accepted if groups_of[name_key(each.name)] == 1]
            vouched = sum(_has_email_or_rank(described[each]) for each in left_overs if each not in renamed)
            size = len(accepted) + len(left_overs)
            yield judge_group(size, len(accepted), len(finds) - len(accepted), vouched), left_overs


def _has_email_or_rank(person: Observation) -> bool:
    return bool(person.emails or find_rank(person.title or ""))


def _omitted(results: Sequence[ChunkResult], people: People) -> dict[Entry, OmissionChoice]:
    """Return what becomes of each name that the model left out twice."""
    named = {name_key(find.entry.name) for result in results for find in result.grounded.finds}
    asked_again = [result for result in results if Action.ASK_LEFT_OVERS in result.chunk.tried]
    skips_people = any(find.seen_by_rules for result in asked_again for find in result.grounded.finds)
    return {
        each: decide_omission(OmissionFacts(each.score >= LIKELY, _named_most(result), skips_people))
        for result in asked_again
        if result.choice.action is Action.KEEP
        for each in result.chunk.entries
        if each in people and name_key(each.name) not in named
    }


def _named_most(asked_again: ChunkResult) -> bool:
    """Return whether the first answer named at least as many of the rules' people as it left out."""
    return sum(find.seen_by_rules for find in asked_again.chunk.finds) >= len(asked_again.chunk.entries)


def _chunk_decision(result: ChunkResult) -> Decision:
    reply, kept = result.reply, [*(find.entry for find in result.grounded.finds), *result.fallen]
    return _decision(
        result.chunk.place,
        result.choice,
        text=result.chunk.text,
        witness_count=len(result.chunk.entries),
        model_count=reply.count if reply and reply.usable and not reply.cut_off else None,
        answer_key=reply.answer_key if reply else None,
        kept=tuple(entry.name for entry in kept),
        discarded=tuple(result.grounded.discarded),
    )


def _group_decision(place: str, choice: Choice, entries: list[Entry]) -> Decision:
    names = tuple(entry.name for entry in entries)
    kept, dropped = (names if choice.action in _KEEPING else ()), (names if choice.action is Action.DROP else ())
    return _decision(place, choice, text="\n".join(names), witness_count=len(names), kept=kept, dropped=dropped)


def _role_decisions(by_choice: Mapping[RoleChoice, list[Find]], people: People) -> Iterator[Decision]:
    for choice, (place, shown) in _ROLE_DECISIONS.items():
        finds = by_choice.get(choice, ())
        disputed = (f for f in finds if choice is RoleChoice.TAKEN or f.candidate.role is not people[f.entry].role)
        if text := "\n".join(f"{find.entry.name}: {find.candidate.role}" for find in disputed):
            yield _decision(place, shown, text=text)


def _roster_decision(people: People, ruled: RuleResult) -> Iterator[Decision]:
    listed = {name_key(person.name) for person in people.values()}
    texts = (ruled.outline.lines[number].text for number in sorted(site_roster(ruled)))
    names = (clean_name(text) for text in texts if lead_shape(text) is Shape.STRONG)
    if others := tuple(name for name in names if name_key(name) not in listed):
        reason = message("decided.roster")
        yield Decision(chunk="menu", action=Action.DROP, reason=reason, reader=ReaderName.BUILT_IN, dropped=others)


def _decision(place: str, choice: Choice, **details: Any) -> Decision:
    reader = ReaderName.BUILT_IN if choice.action is Action.FALL_BACK else ReaderName.MODEL
    return Decision(chunk=place, action=choice.action, reason=choice.reason, reader=reader, **details)


def _unread(results: Sequence[ChunkResult], ruled: RuleResult) -> tuple[Gap, ...]:
    """Return one gap for the page if the model failed on a chunk where the rules found nobody."""
    for result in results:
        if result.choice.action is Action.FALL_BACK and not result.chunk.entries:
            reason = message("decided.unread", chunk=result.chunk.place, why=result.choice.reason)
            return (Gap(kind=GapKind.UNREAD, url=ruled.outline.url, reason=reason),)
    return ()
