"""The account of a page that a model has read: everyone whom it or the witness saw, and what became of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from extraction.fields.name_shapes import Shape
from extraction.fields.names import clean_name, name_key
from extraction.fields.titles import find_rank
from extraction.gaps import Gap, GapKind
from extraction.lists.fields import describe
from extraction.lists.score import LIKELY
from extraction.lists.witness import Sighting, Witness
from extraction.messages import message
from extraction.model.chunks import Chunk, Find, cut
from extraction.model.client.settings import MAX_CANDIDATES
from extraction.model.decision import OmissionFacts, OmissionVerdict, RoleVerdict, Verdict, decide_omission, judge_group
from extraction.model.finds import newcomers, with_details, with_name_judged
from extraction.model.passages import site_roster
from extraction.model.pruning import lead_shape
from extraction.model.roles import People, with_models_roles
from extraction.model.splitter import Step
from extraction.records import Action, Decision, ListReading, Observation, ReaderName

Finds = dict[Sighting, Find]

_KEEPING = (Action.KEEP, Action.FALL_BACK)
_ROLE_DECISIONS = {
    RoleVerdict.TAKEN: ("roles", Verdict(Action.KEEP, message("decided.roles_taken"))),
    RoleVerdict.REFUSED: ("roles kept", Verdict(Action.KEEP, message("decided.roles_unquoted"))),
    RoleVerdict.IGNORED: ("roles refused", Verdict(Action.FALL_BACK, message("decided.roles_refused"))),
}


def account_for(steps: Sequence[Step], witness: Witness) -> ListReading:
    """Return the page's people, and a decision for each chunk and for each group that no reply has named."""
    described = {sighting: describe(witness, sighting) for sighting in witness.sightings}
    finds = {find.sighting: find for step in steps for find in step.grounded.finds}
    fallen = {sighting for step in steps for sighting in step.fallen}
    pause = next((step.pause for step in steps if step.pause), None)
    decisions = [_step_decision(step) for step in steps]
    kept = fallen | finds.keys()
    verdicts = _waiting(steps, kept, witness) if pause else _judged(described, finds, fallen)
    for number, (verdict, left_overs) in enumerate(verdicts, start=1):
        decisions.append(_group_decision(f"left-overs {number}", verdict, left_overs))
        kept.update(left_overs if verdict.action in _KEEPING else ())
    people = {sighting: person for sighting, person in described.items() if sighting in kept}
    omitted = {} if pause else _omitted(steps, people)
    if junk := [each for each, verdict in omitted.items() if verdict is OmissionVerdict.DROP]:
        decisions.append(_group_decision("doubtful names", Verdict(Action.DROP, message("decided.junk")), junk))
    held = {each for each, verdict in omitted.items() if verdict is OmissionVerdict.HOLD}
    people = {each: with_name_judged(people[each], each in finds, each in held) for each in people if each not in junk}
    people |= newcomers([find for find in finds.values() if not find.witnessed], list(people.values()), witness)
    people = {each: with_details(people[each], finds.get(each)) for each in sorted(people, key=lambda s: s.line)}
    people, roles = with_models_roles(people, finds)
    return ListReading(
        observations=tuple(people.values()),
        decisions=(*decisions, *_role_decisions(roles, people), *_roster_decision(people, witness)),
        gaps=_unread(steps, witness),
        pause=pause,
    )


def _waiting(steps: Sequence[Step], kept: set[Sighting], witness: Witness) -> Iterator[tuple[Verdict, list[Sighting]]]:
    pending = {sighting for step in steps if step.pause for sighting in step.chunk.sightings}
    if left_overs := [each for each in witness.sightings if each not in kept and each not in pending]:
        yield Verdict(Action.PENDING, message("decided.waiting")), left_overs


def _judged(described: People, finds: Finds, fallen: set[Sighting]) -> Iterator[tuple[Verdict, list[Sighting]]]:
    """Yield the left-overs of each group, with what becomes of them."""
    groups: dict[str, list[Sighting]] = defaultdict(list)
    for sighting in described:
        if sighting in finds or sighting not in fallen:
            groups[sighting.group].append(sighting)
    groups_of = Counter(key for key, _ in {(name_key(sighting.name), sighting.group) for sighting in finds})
    # Where the model names someone else in a record, its email and rank may be theirs.
    renamed = {sighting for find in finds.values() if not find.witnessed for sighting in find.passage.sightings}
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


def _omitted(steps: Sequence[Step], people: People) -> dict[Sighting, OmissionVerdict]:
    """Return what becomes of each name that the model left out twice."""
    named = {name_key(find.sighting.name) for step in steps for find in step.grounded.finds}
    asked_again = [step for step in steps if Action.ASK_LEFT_OVERS in step.chunk.tried]
    skips_people = any(find.witnessed for step in asked_again for find in step.grounded.finds)
    return {
        each: decide_omission(OmissionFacts(each.score >= LIKELY, _named_most(step), skips_people))
        for step in asked_again
        if step.verdict.action is Action.KEEP
        for each in step.chunk.sightings
        if each in people and name_key(each.name) not in named
    }


def _named_most(asked_again: Step) -> bool:
    """Return whether the first answer named at least as many of the rules' people as it left out."""
    return sum(find.witnessed for find in asked_again.chunk.finds) >= len(asked_again.chunk.sightings)


def _step_decision(step: Step) -> Decision:
    reply, kept = step.reply, [*(find.sighting for find in step.grounded.finds), *step.fallen]
    return _decision(
        step.chunk.place,
        step.verdict,
        text=step.chunk.text,
        witness_count=len(step.chunk.sightings),
        model_count=reply.count if reply and reply.usable and not reply.cut_off else None,
        answer_key=reply.answer_key if reply else None,
        kept=tuple(sighting.name for sighting in kept),
        discarded=tuple(step.grounded.discarded),
    )


def _group_decision(place: str, verdict: Verdict, sightings: list[Sighting]) -> Decision:
    names = tuple(sighting.name for sighting in sightings)
    kept, dropped = (names if verdict.action in _KEEPING else ()), (names if verdict.action is Action.DROP else ())
    return _decision(place, verdict, text="\n".join(names), witness_count=len(names), kept=kept, dropped=dropped)


def _role_decisions(by_verdict: Mapping[RoleVerdict, list[Find]], people: People) -> Iterator[Decision]:
    for verdict, (place, shown) in _ROLE_DECISIONS.items():
        finds = by_verdict.get(verdict, ())
        disputed = (f for f in finds if verdict is RoleVerdict.TAKEN or f.candidate.role is not people[f.sighting].role)
        if text := "\n".join(f"{find.sighting.name}: {find.candidate.role}" for find in disputed):
            yield _decision(place, shown, text=text)


def _roster_decision(people: People, witness: Witness) -> Iterator[Decision]:
    listed = {name_key(person.name) for person in people.values()}
    texts = (witness.outline.lines[number].text for number in sorted(site_roster(witness)))
    names = (clean_name(text) for text in texts if lead_shape(text) is Shape.STRONG)
    if others := tuple(name for name in names if name_key(name) not in listed):
        reason = message("decided.roster")
        yield Decision(chunk="menu", action=Action.DROP, reason=reason, reader=ReaderName.BUILT_IN, dropped=others)


def _decision(place: str, verdict: Verdict, **details: Any) -> Decision:
    reader = ReaderName.BUILT_IN if verdict.action is Action.FALL_BACK else ReaderName.MODEL
    return Decision(chunk=place, action=verdict.action, reason=verdict.reason, reader=reader, **details)


def _unread(steps: Sequence[Step], witness: Witness) -> tuple[Gap, ...]:
    """One gap for the page, if the model failed on a chunk in which the built-in reader finds nobody either."""
    for step in steps:
        if step.verdict.action is Action.FALL_BACK and not step.chunk.sightings:
            reason = message("decided.unread", chunk=step.chunk.place, why=step.verdict.reason)
            return (Gap(kind=GapKind.UNREAD, url=witness.outline.url, reason=reason),)
    return ()


def account_by_rule(witness: Witness) -> ListReading:
    """Return the account of a page that no model reads. Its chunks show what one would have been asked."""
    people = tuple(describe(witness, sighting) for sighting in witness.sightings)
    return ListReading(observations=people, decisions=tuple(map(_by_rule, cut(witness, MAX_CANDIDATES))))


def _by_rule(chunk: Chunk) -> Decision:
    names = tuple(sighting.name for sighting in chunk.sightings)
    return Decision(
        chunk=chunk.place,
        action=Action.KEEP if names else Action.DROP,
        reason=message("decided.by_rule") if names else message("decided.nobody_seen"),
        reader=ReaderName.BUILT_IN,
        text=chunk.text,
        witness_count=len(names),
        kept=names,
    )
