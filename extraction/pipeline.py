"""The stages of reading a list, in order. Start here.

outline → candidates → score → records → headings → fields → roles → [model check] → audit
"""

from functools import partial

from extraction.audit.page import flags_of, missed_gap
from extraction.document.outline import Outline
from extraction.document.totals import stated_total
from extraction.lists.candidates import find_candidates
from extraction.lists.families import families_of
from extraction.lists.fields import read_fields
from extraction.lists.headings import Headings, people_tabs
from extraction.lists.needs_browser import script_gap
from extraction.lists.page_names import is_about_people, page_headings
from extraction.lists.record_bounds import record_bounds
from extraction.lists.roles import with_role
from extraction.lists.rule_result import Entry, RuleResult, entry_of, with_listings_joined
from extraction.lists.score import score
from extraction.llm.reader import ModelReader
from extraction.llm.settings import MAX_CANDIDATES
from extraction.messages import message
from extraction.records import Action, Decision, ListReading, Observation, ReaderName
from extraction.splitter.account import account_for
from extraction.splitter.chunks import Chunk, cut
from extraction.splitter.recursion import read_chunks


def find_entries(outline: Outline, label: str = "") -> RuleResult:
    """Return the names that the rules find, each with its record and headings. `label` is the link that led here."""
    about_people = is_about_people(outline, label)
    candidates = find_candidates(outline)
    scored = score(candidates.kept, outline, about_people)
    scores = dict(scored.kept)
    families = families_of(list(scores), outline)
    records = record_bounds(families.kept, outline)
    names = [mention for mention in scores if mention in records]

    taken = outline.navigation.union(*records.values(), *(column.header.lines for column in outline.columns.values()))
    between = [line for line in outline.lines if line.number not in taken]
    tabs = people_tabs(outline, between)
    headings = Headings(outline, between, [mention.line.number for mention in names], tabs)

    entries = with_listings_joined([entry_of(each, records[each], outline, scores[each]) for each in names], headings)
    rejected = [*candidates.rejected, *scored.rejected, *families.rejected]
    called = page_headings(outline, label)
    return RuleResult(outline, label, called, about_people, tabs, headings, entries, stated_total(between), rejected)


def describe(ruled: RuleResult, entry: Entry) -> Observation:
    """Return what the rules say of one person: their fields, and then their role."""
    return with_role(read_fields(ruled, entry), ruled, entry)


async def read_list(ruled: RuleResult, model: ModelReader | None) -> ListReading:
    """Return each person's fields and role, checked by the model if there is one, and the page's gaps."""
    scripted = script_gap(ruled)
    if model and (ruled.entries or not scripted):  # a blank that a script would fill isn't worth a call
        results = await read_chunks(cut(ruled, model.settings.max_candidates), ruled, model)
        reading = account_for(results, ruled, partial(describe, ruled))
    else:
        people = tuple(describe(ruled, entry) for entry in ruled.entries)
        reading = ListReading(observations=people, decisions=tuple(map(_kept_by_rule, cut(ruled, MAX_CANDIDATES))))
    missed = None if reading.pause or reading.gaps else missed_gap(ruled, reading.observations)
    gaps = (*ruled.outline.gaps, *filter(None, [scripted, missed]), *reading.gaps)
    flags = () if reading.pause else tuple(flags_of(ruled, reading.observations))
    page = {
        "gaps": gaps,
        "flags": flags,
        "next_pages": ruled.outline.next_pages,
        "stated_total": ruled.stated_total,
    }
    return reading.model_copy(update=page)


def _kept_by_rule(chunk: Chunk) -> Decision:
    """Return the decision for a chunk that no model reads. Its text shows what a model would be asked."""
    names = tuple(entry.name for entry in chunk.entries)
    return Decision(
        chunk=chunk.place,
        action=Action.KEEP if names else Action.DROP,
        reason=message("decided.by_rule") if names else message("decided.nobody_seen"),
        reader=ReaderName.BUILT_IN,
        text=chunk.text,
        witness_count=len(names),
        kept=names,
    )
