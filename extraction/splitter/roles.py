"""Giving the model's roles to the decision table, and carrying out what it says."""

from collections import defaultdict
from collections.abc import Mapping

from extraction.lists.rule_result import Entry
from extraction.messages import Message, message, term
from extraction.records import MAY_BE_MENTORS, Field, Observation, Role
from extraction.roles.classifier import odds_of
from extraction.roles.phrases import USUAL, heading_says, main_post, title_says
from extraction.splitter.chunks import Find
from extraction.splitter.decision import RoleChoice, RoleFacts, decide_role
from extraction.splitter.finds import with_models_role

People = dict[Entry, Observation]


def roles_decided(people: People, finds: Mapping[Entry, Find]) -> tuple[People, dict[RoleChoice, list[Find]]]:
    """Return the people with their final roles, and the finds by what became of their role."""
    claims = {each: (finds[each], role) for each in people if each in finds and (role := finds[each].candidate.role)}
    is_uniform = len({role for _, role in claims.values()}) == 1 < len(claims)
    is_caught = is_uniform and any(_is_contradicted(find, role, people[each]) for each, (find, role) in claims.items())
    judged, by_choice = dict(people), defaultdict(list)
    for each, (find, role) in claims.items():
        person = people[each]
        facts = RoleFacts(
            agrees=role is person.role,
            has_quote=bool(find.candidate.title or find.candidate.heading),
            rules_are_sure=_rules_are_sure(person),
            is_caught=is_caught,
        )
        choice = decide_role(facts)
        judged[each] = _carried_out(choice, person, find, role)
        by_choice[choice].append(find)
    return judged, by_choice


def _rules_are_sure(person: Observation) -> bool:
    return Field.ROLE in person.evidence and Field.ROLE not in person.doubts


def _is_contradicted(find: Find, role: Role, person: Observation) -> bool:
    """Return whether a known title or heading says otherwise, and the model quotes no words that we don't know."""
    title, heading = find.candidate.title, find.candidate.heading
    quoted = [*([main_post(title_says(title))] if title else []), *([heading_says(heading)] if heading else [])]
    quotes_known_words = all(said and said.strength >= USUAL and said.role != role for said in quoted)
    return _changes_the_sheet(role, person) and _rules_are_sure(person) and quotes_known_words


def _carried_out(choice: RoleChoice, person: Observation, find: Find, role: Role) -> Observation:
    doubts: dict[Field, Message] = {field: doubt for field, doubt in person.doubts.items() if field is not Field.ROLE}
    if choice is RoleChoice.CONFIRMED:
        signs = f"{person.role_signs} model:{role}"
        return person.model_copy(
            update={"role_signs": signs, "doubts": person.doubts if odds_of(signs).is_close else doubts}
        )
    if choice is RoleChoice.IGNORED:
        return person
    if _changes_the_sheet(role, person):
        doubts[Field.ROLE] = (
            message("doubt.model_decided", role=term(role))
            if Field.ROLE in person.doubts
            else message("doubt.model_differs", model=term(role), rules=term(person.role))
        )
    if choice is RoleChoice.TAKEN:
        return with_models_role(person, find).model_copy(update={"role_signs": "", "doubts": doubts})
    return person.model_copy(update={"doubts": doubts})


def _changes_the_sheet(role: Role, person: Observation) -> bool:
    mentors = MAY_BE_MENTORS if person.supervises else (Role.FACULTY,)
    return (role in mentors) != (person.role in mentors)
