"""Weighing a model's answer about a profile against the page, and against the rules."""

from collections.abc import Sequence
from typing import NamedTuple

from extraction.fields.emails import without_emails
from extraction.fields.research import MOST_TOPICS, is_topic
from extraction.llm.prompt import Candidate, Reply
from extraction.messages import message, term
from extraction.profiles.excerpt import CLAUSE_WIDTH
from extraction.profiles.rules import RuleReading, evidence_for
from extraction.profiles.trust import Why
from extraction.records import (
    Action,
    Decision,
    Evidence,
    Field,
    Hold,
    HoldKind,
    Observation,
    ProfileReading,
    ReaderName,
    Role,
)
from extraction.roles.phrases import SURE
from extraction.roles.titles import find_rank, find_title, is_better_title
from extraction.text.email_spellings import plain_email
from extraction.text.names import find_name, name_key
from extraction.text.normalising import plain, squeeze, width
from extraction.text.quoted import Placement

CHUNK = "1"  # a profile is never split
_LONGEST_TITLE = 120


class Weighed(NamedTuple):
    """`agrees` is None where the model gave no answer about the person."""

    reading: ProfileReading
    agrees: bool | None


def weigh(ruled: RuleReading, reply: Reply, shown: str, why: Why) -> Weighed:
    """Return the rules' reading, with the model's values that the page shows. `why` is why the model was asked."""
    name = ruled.reading.observation.name
    candidate = next((each for each in reply.candidates if _is_about(each, name)), None)
    decision = Decision(
        chunk=CHUNK,
        action=Action.FALL_BACK,
        reason=message("decided.profile", why=term(why), outcome=reply.problem or message("decided.unnamed")),
        reader=ReaderName.BUILT_IN,
        text=shown,
        witness_count=1,
        model_count=reply.count if reply.usable else None,
        answer_key=reply.answer_key,
        kept=(name,),
    )
    if candidate is None:
        return Weighed(ruled.reading.model_copy(update={"decisions": (decision,)}), None)
    grounded, discarded = _grounded(candidate, ruled, shown)
    changes = _changes(grounded, ruled)
    verdict = message("decided.gave", fields=tuple(map(term, changes))) if changes else message("decided.agrees")
    outcome = {
        "action": Action.KEEP,
        "reason": message("decided.profile", why=term(why), outcome=verdict),
        "reader": ReaderName.MODEL,
        "discarded": discarded,
    }
    observation = _with_role(_changed(ruled, changes, shown), grounded, ruled, shown)
    update = {"observation": observation, "decisions": (decision.model_copy(update=outcome),)}
    return Weighed(ruled.reading.model_copy(update=update), not changes)


def _with_role(known: Observation, candidate: Candidate, ruled: RuleReading, shown: str) -> Observation:
    """Return the profile with the model's role, where the title that it quotes is on the page."""
    if not (candidate.role and candidate.title) or (candidate.role is known.role and known.role_signs):
        return known
    doubts = dict(known.doubts)
    if (candidate.role is Role.FACULTY) != (known.role is Role.FACULTY):
        doubts[Field.ROLE] = message("doubt.model_differs", model=term(candidate.role), rules=term(known.role))
    evidence = known.evidence | {Field.ROLE: _evidence(ruled, candidate.title, shown)}
    update = {"role": candidate.role, "role_signs": f"profile:{candidate.role}{SURE}", "evidence": evidence}
    return known.model_copy(update=update | {"doubts": doubts})


def _is_about(candidate: Candidate, name: str) -> bool:
    return name_key(candidate.name) == name_key(name) or find_name(name, candidate.name)


def _grounded(candidate: Candidate, ruled: RuleReading, shown: str) -> tuple[Candidate, tuple[str, ...]]:
    """Return the candidate without the values that the excerpt doesn't show, and those values."""
    observation, text = ruled.reading.observation, squeeze(shown)

    def stands(value: str) -> bool:
        is_other = find_name(observation.name, value) or without_emails(value) != value
        return bool(squeeze(value)) and squeeze(value) in text and not is_other

    allowed = {*observation.emails, *(found.email for part in ruled.parts for found in part.unclear)}
    email = plain_email(candidate.email or "")
    title = plain(candidate.title or "")
    title_stands = (
        stands(title) and width(title) <= _LONGEST_TITLE and bool(find_title(title) or _is_line(title, shown))
    )
    topics = [plain(topic) for topic in candidate.research]
    kept = [topic for topic in topics if stands(topic) and is_topic(topic) and find_rank(topic) != topic]
    discarded = [f"research: {topic}" for topic in topics if topic not in kept]
    discarded += [f"title: {title}"] if title and not title_stands else []
    discarded += [f"email: {candidate.email}"] if candidate.email and email not in allowed else []
    values = {"title": title if title_stands else None, "email": email if email in allowed else None}
    return candidate.model_copy(update=values | {"research": tuple(dict.fromkeys(kept))}), tuple(discarded)


def _is_line(title: str, shown: str) -> bool:
    """Return whether the title has a line of its own. Such a title is accepted even if no word list has it."""
    return any(squeeze(line.rpartition(":")[2]) == squeeze(title) for line in shown.splitlines())


def _changes(candidate: Candidate, ruled: RuleReading) -> dict[Field, tuple[str, ...]]:
    known = ruled.reading.observation
    changes: dict[Field, tuple[str, ...]] = {}
    has_labelled_rank = ruled.source(Field.TITLE) is Placement.LABEL and find_rank(known.title or "")
    if candidate.title and not has_labelled_rank and is_better_title(candidate.title, known.title):
        changes[Field.TITLE] = (candidate.title,)
    if candidate.email and not known.emails:
        changes[Field.EMAIL] = (candidate.email,)
    if (topics := _better_topics(candidate.research, known.research, ruled.source(Field.RESEARCH))) != known.research:
        changes[Field.RESEARCH] = topics
    return changes


def _better_topics(offered: Sequence[str], known: tuple[str, ...], source: Placement | None) -> tuple[str, ...]:
    """Return the rules' topics with the model's new ones. A long clause gives way to the model's topics in it."""
    text = squeeze(" ".join(known))
    new = [topic for topic in offered if squeeze(topic) not in text and not _rewords(topic, known)]
    topics = list(new) if 2 * len(new) >= len(offered) or source is not Placement.LABEL else []
    for topic in known:
        inside = [each for each in offered if squeeze(each) in squeeze(topic)]
        is_clause = source is not Placement.LABEL and width(topic) > max(CLAUSE_WIDTH, 2 * sum(map(width, inside)))
        topics += inside if inside and is_clause else [topic]
    return known if set(topics) == set(known) else tuple(dict.fromkeys(topics))[: MOST_TOPICS + len(known)]


def _rewords(topic: str, known: Sequence[str]) -> bool:
    """Return whether it is a known topic with one more word, such as a closing 研究."""
    return any(squeeze(each) in squeeze(topic) and 2 * len(each) >= len(topic) for each in known)


def _changed(ruled: RuleReading, changes: dict[Field, tuple[str, ...]], shown: str) -> Observation:
    known = ruled.reading.observation
    evidence = {field: _evidence(ruled, values[0], shown) for field, values in changes.items()}
    update = {
        "title": changes[Field.TITLE][0] if Field.TITLE in changes else known.title,
        "emails": changes.get(Field.EMAIL, known.emails),
        "research": changes.get(Field.RESEARCH, known.research),
        "evidence": known.evidence | evidence,
        "empty": {field: reason for field, reason in known.empty.items() if field not in changes},
        "holds": (*known.holds, _doubt(evidence[Field.EMAIL])) if Field.EMAIL in changes else known.holds,
    }
    return known.model_copy(update=update)


def _doubt(evidence: Evidence) -> Hold:
    reason = message("doubt.model_email")
    return Hold(kind=HoldKind.LOW_CONFIDENCE, field=Field.EMAIL, reason=reason, quote=evidence.quote)


def _evidence(ruled: RuleReading, value: str, shown: str) -> Evidence:
    """Return the line of the page that shows the value."""
    for part in ruled.parts:
        quotes = [found.quote for found in part.unclear if found.email == value]
        lines = (line.text for line in [*part.body.lines, *part.body.side] if squeeze(value) in squeeze(line.text))
        if quote := next(iter(quotes), None) or next(lines, None):
            return evidence_for(part.body.outline.url, quote, value, ReaderName.MODEL)
    return evidence_for(ruled.reading.observation.url, plain(shown), value, ReaderName.MODEL)
