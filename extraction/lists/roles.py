"""The roles stage: give each person on a list the role that its signs add up to."""

from extraction.lists.fields import evidence_of
from extraction.lists.rule_result import Entry, RuleResult
from extraction.records import Field, Observation
from extraction.roles.classifier import judge, names_of
from extraction.roles.evidence import signs_of


def with_role(person: Observation, ruled: RuleResult, entry: Entry) -> Observation:
    """Return the person with their role, its quote, and a doubt if the call was close."""
    supervises = person.evidence[Field.SUPERVISES].quote if person.supervises else ""
    card = ruled.card(entry)._replace(email=next(iter(person.emails), ""), supervises=supervises)
    signs = signs_of(card, ruled.sections.of(entry.mention))
    role, quote, doubt = judge(signs)
    update = {
        "role": role,
        "role_signs": names_of(signs),
        "evidence": person.evidence | evidence_of({Field.ROLE: quote}, entry, ruled),
        "doubts": person.doubts | ({Field.ROLE: doubt} if doubt else {}),
    }
    return person.model_copy(update=update)
