"""Reading one list page: cut it, read the chunks, and account for everyone whom the witness or the model saw."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from extraction.gaps import Gap, GapKind
from extraction.lists.chunks import Chunk, Find, cut
from extraction.lists.decision import Verdict, judge_group
from extraction.lists.details import describe
from extraction.lists.entries import entries_of
from extraction.lists.finds import newcomers, with_details, with_role
from extraction.lists.overruling import doubted_roles
from extraction.lists.paging import next_pages
from extraction.lists.shells import script_gap
from extraction.lists.splitter import Step, read_chunks
from extraction.lists.witness import Sighting, Witness, survey
from extraction.model.ledger import Usage
from extraction.model.question import prompt_for
from extraction.model.reader import ModelReader
from extraction.model.settings import MAX_CANDIDATES, ModelSettings
from extraction.model.tokens import count_tokens
from extraction.page.outline import Outline
from extraction.page.titles import find_rank
from extraction.records import Action, Decision, ListReading, Observation, ReaderName

_ANSWER_TOKENS = 12  # for an answer that names nobody
_CANDIDATE_TOKENS = 30  # a name, a role and a title


class Estimate(NamedTuple):
    calls: int
    usage: Usage


async def read_list(outline: Outline, model: ModelReader | None, label: str = "") -> ListReading:
    """`label` is the text of the link that led here."""
    witness = survey(outline, label)
    chunks = cut(entries_of(witness), model.settings.max_candidates if model else MAX_CANDIDATES, label)
    described = {sighting: describe(witness, sighting) for sighting in witness.sightings}
    if model:
        reading = _account(await read_chunks(chunks, witness, model), described, witness)
    else:
        reading = ListReading(observations=tuple(described.values()), decisions=tuple(map(_by_rule, chunks)))
    gaps = (*outline.gaps, *filter(None, [script_gap(witness)]), *reading.gaps)
    page = {"gaps": gaps, "next_pages": next_pages(outline), "stated_total": witness.stated_total}
    return reading.model_copy(update=page)


def estimate_list(outline: Outline, settings: ModelSettings, label: str = "") -> Estimate:
    """What the page costs if every first answer is good."""
    witness = survey(outline, label)
    chunks = cut(entries_of(witness), settings.max_candidates, label)
    sent = sum(count_tokens("\n".join(prompt_for(chunk.question()))) for chunk in chunks)
    received = _ANSWER_TOKENS * len(chunks) + _CANDIDATE_TOKENS * len(witness.sightings)
    return Estimate(len(chunks), Usage(input_tokens=sent, output_tokens=received))


def _by_rule(chunk: Chunk) -> Decision:
    names = tuple(sighting.name for sighting in chunk.sightings)
    return Decision(
        chunk=chunk.place,
        action=Action.KEEP if names else Action.DROP,
        reason="no model is set, so the witness's people are kept" if names else "the witness sees nobody",
        reader=ReaderName.BUILT_IN,
        text=chunk.text,
        witness_count=len(names),
        kept=names,
    )


def _account(steps: list[Step], described: dict[Sighting, Observation], witness: Witness) -> ListReading:
    finds = {find.sighting: find for step in reversed(steps) for find in step.grounded.finds}
    fallen = {each for step in steps if step.verdict.action is Action.FALL_BACK for each in step.chunk.unnamed}
    pause = next((step.pause for step in steps if step.pause), None)
    decisions = [_decision(step) for step in steps]
    kept = fallen | finds.keys()
    # While chunks are pending, a group can't be judged, and its left-overs wait with them.
    for number, (verdict, left_overs) in enumerate(() if pause else _judged(described, finds, fallen), start=1):
        decisions.append(_group_decision(f"left-overs {number}", verdict, left_overs, witness))
        kept.update(() if verdict.action is Action.DROP else left_overs)
    people = {sighting: person for sighting, person in described.items() if sighting in kept}
    people |= newcomers([find for find in finds.values() if find.sighting not in described], people.values(), witness)
    for sighting, find in finds.items():
        if sighting in people:
            people[sighting] = with_details(people[sighting], find)
            if find.candidate.role and find.candidate.role is not people[sighting].role:
                people[sighting] = with_role(people[sighting], find, find.candidate.role)
    observations = tuple(people[sighting] for sighting in sorted(people, key=lambda each: each.line))
    return ListReading(observations=observations, decisions=tuple(decisions), gaps=_unread(steps, witness), pause=pause)


def _judged(
    described: dict[Sighting, Observation], finds: dict[Sighting, Find], fallen: set[Sighting]
) -> Iterator[tuple[Verdict, list[Sighting]]]:
    groups: dict[str, list[Sighting]] = defaultdict(list)
    for sighting in described:
        if sighting in finds or sighting not in fallen:
            groups[sighting.group].append(sighting)
    renamed = {each for find in finds.values() if not find.witnessed for each in find.entry.sightings}
    for members in groups.values():
        if left_overs := [each for each in members if each not in finds]:
            accepted = len(members) - len(left_overs)
            vouched = sum(_is_vouched(described[each]) for each in left_overs if each not in renamed)
            yield judge_group(len(members), accepted, len(finds) - accepted, vouched), left_overs


def _is_vouched(person: Observation) -> bool:
    return bool(person.emails or find_rank(person.title or ""))


def _decision(step: Step) -> Decision:
    falls_back = step.verdict.action is Action.FALL_BACK
    kept = [find.sighting for find in step.grounded.finds] + (step.chunk.unnamed if falls_back else [])
    counted = step.reply and step.reply.usable and not step.reply.cut_off
    return Decision(
        chunk=step.chunk.place,
        action=step.verdict.action,
        reason=step.verdict.reason,
        reader=ReaderName.BUILT_IN if falls_back else ReaderName.MODEL,
        text=step.chunk.text,
        witness_count=len(step.chunk.sightings),
        model_count=step.reply.count if step.reply and counted else None,
        answer_key=step.reply.answer_key if step.reply else None,
        kept=tuple(sighting.name for sighting in kept),
        discarded=tuple(step.grounded.discarded),
    )


def _group_decision(place: str, verdict: Verdict, sightings: list[Sighting], witness: Witness) -> Decision:
    names, dropped = tuple(each.name for each in sightings), verdict.action is Action.DROP
    lines = dict.fromkeys(each.line for each in sightings)
    return Decision(
        chunk=place,
        action=verdict.action,
        reason=verdict.reason,
        reader=ReaderName.MODEL if dropped else ReaderName.BUILT_IN,
        text="\n".join(witness.outline.lines[line].text for line in lines),
        witness_count=len(names),
        kept=() if dropped else names,
        dropped=names if dropped else (),
    )


def _unread(steps: list[Step], witness: Witness) -> tuple[Gap, ...]:
    """One gap for the page, if the model failed on a chunk in which the built-in reader finds nobody either."""
    for step in steps:
        if step.verdict.action is Action.FALL_BACK and not step.chunk.sightings:
            reason = f"neither reader could read chunk {step.chunk.place}: {step.verdict.reason}"
            return (Gap(kind=GapKind.UNREAD, url=witness.outline.url, reason=reason),)
    return ()
