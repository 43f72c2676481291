"""The stages of reading a list, in order. Start here.

outline → candidates → score → records → fields and roles → [model check] → audit
"""

from extraction.audit.page import flags_of, missed_gap
from extraction.document.outline import Outline
from extraction.document.totals import stated_total
from extraction.lists.candidates import find_candidates
from extraction.lists.families import families_of
from extraction.lists.headings import Headings, people_tabs
from extraction.lists.needs_browser import script_gap
from extraction.lists.page_names import is_about_people, page_headings
from extraction.lists.record_bounds import record_bounds
from extraction.lists.rule_result import RuleResult, entry_of, with_listings_joined
from extraction.lists.score import score
from extraction.llm.reader import ModelReader
from extraction.records import ListReading
from extraction.splitter.account import account_by_rule, account_for
from extraction.splitter.chunks import cut
from extraction.splitter.recursion import read_chunks


def find_entries(outline: Outline, label: str = "") -> RuleResult:
    """Return whom code sees on the page, each with their record and the headings above it. `label` led here."""
    about_people = is_about_people(outline, label)
    candidates = find_candidates(outline)
    scored = score(candidates.kept, outline, about_people)
    scores = dict(scored.kept)
    families = families_of(list(scores))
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


async def read_list(ruled: RuleResult, model: ModelReader | None) -> ListReading:
    """Return each person's fields and role, checked by the model if there is one, and the page's gaps."""
    scripted = script_gap(ruled)
    if model and (ruled.entries or not scripted):  # a blank that a script would fill isn't worth a call
        steps = await read_chunks(cut(ruled, model.settings.max_candidates), ruled, model)
        reading = account_for(steps, ruled)
    else:
        reading = account_by_rule(ruled)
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
