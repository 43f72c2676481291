"""The account of a page that a model has read: everyone whom it or the witness saw, and what became of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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
from extraction.model.decision import Verdict, judge_group
from extraction.model.finds import newcomers, with_details, with_role
from extraction.model.junk import refused_names, with_name_judged
from extraction.model.overruling import RoleJudge
from extraction.model.passages import site_roster
from extraction.model.pruning import lead_shape
from extraction.model.splitter import Step
from extraction.records import Action, Decision, ListReading, Observation, ReaderName

People = dict[Sighting, Observation]
Finds = dict[Sighting, Find]

_KEEPING = (Action.KEEP, Action.FALL_BACK)
_ROLES_TAKEN = Verdict(Action.KEEP, message("decided.roles_taken"))
_ROLES_REFUSED = Verdict(Action.FALL_BACK, message("decided.roles_refused"))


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
    refused = [] if pause or fallen else refused_names(people, finds)
    if junk := [each for each in refused if each.score < LIKELY]:
        decisions.append(_group_decision("doubtful names", Verdict(Action.DROP, message("decided.junk")), junk))
    people = {
        each: with_name_judged(people[each], each in finds, each in refused) for each in people if each not in junk
    }
    people |= newcomers([find for find in finds.values() if not find.witnessed], list(people.values()), witness)
    people = {each: with_details(people[each], finds.get(each)) for each in sorted(people, key=lambda s: s.line)}
    recast, role_decisions = _roles(people, finds, witness)
    return ListReading(
        observations=tuple((people | recast).values()),
        decisions=(*decisions, *role_decisions, *_roster_decision(people, witness)),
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


def _roles(people: People, finds: Finds, witness: Witness) -> tuple[People, list[Decision]]:
    """Those whose role the model changes or confirms, and a decision each for the changes taken and those refused."""
    claims = [(finds[each], person) for each, person in people.items() if each in finds and finds[each].candidate.role]
    judge = RoleJudge(claims, witness)
    disputes: dict[Verdict, list[Find]] = defaultdict(list)
    for find, person in claims:
        if find.candidate.role is not person.role:
            disputes[_ROLES_TAKEN if judge.believes(find, person) else _ROLES_REFUSED].append(find)
    recast = {find.sighting: with_role(people[find.sighting], find) for find in disputes.get(_ROLES_TAKEN, ())}
    if judge.tells_apart:
        refused = {find.sighting for find in disputes.get(_ROLES_REFUSED, ())}
        settled = ((find.sighting, person) for find, person in claims if find.sighting not in refused)
        recast |= {each: recast.get(each, person).model_copy(update={"role_doubt": None}) for each, person in settled}
    return recast, [_role_decision(verdict, disputed) for verdict, disputed in disputes.items()]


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


def _role_decision(verdict: Verdict, finds: list[Find]) -> Decision:
    text = "\n".join(f"{find.sighting.name}: {find.candidate.role}" for find in finds)
    return _decision("roles" if verdict is _ROLES_TAKEN else "roles refused", verdict, text=text)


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
