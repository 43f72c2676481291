"""How two lists of people differ."""

from collections import defaultdict
from collections.abc import Sequence

from extraction.people.person import Person
from extraction.records import Field, Frozen
from extraction.text.names import name_key


class Change(Frozen):
    name: str
    field: str
    before: str
    after: str


class Changes(Frozen):
    new: tuple[str, ...] = ()
    gone: tuple[str, ...] = ()
    changed: tuple[Change, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.new or self.gone or self.changed)


class Entry(Frozen):
    """A person as plain text, to be compared."""

    id: str
    name: str
    values: dict[str, str]

    @classmethod
    def of(cls, person: Person) -> "Entry":
        values = {field.value: person.stated(field) for field in Field if field is not Field.NAME}
        values |= {"other_emails": " ".join(person.emails[1:]), "held": " ".join(hold.kind for hold in person.held)}
        return cls(id=person.id, name=person.name, values={field: text for field, text in values.items() if text})


def changes_between(before: Sequence[Entry], after: Sequence[Entry], same_ids: bool = False) -> Changes:
    """Return who is new, gone or changed. Pair people by id, and then by name unless `same_ids` is set."""
    now = {entry.id: entry for entry in after}
    pairs = [(entry, now.pop(entry.id, None)) for entry in before]
    by_name: dict[str, list[Entry]] = defaultdict(list)
    for entry in now.values():
        by_name[name_key(entry.name)].append(entry)
    gone, changed = [], []
    for old, new in pairs:
        if not (new or same_ids) and (namesakes := by_name[name_key(old.name)]):
            new = namesakes.pop(0)
        if new:
            changed += _field_changes(old, new)
        else:
            gone.append(old.name)
    gained = tuple(entry.name for entries in by_name.values() for entry in entries)
    return Changes(new=gained, gone=tuple(gone), changed=tuple(changed))


def _field_changes(old: Entry, new: Entry) -> list[Change]:
    before, after = old.values | {"name": old.name}, new.values | {"name": new.name}
    values = ((field, before.get(field, ""), after.get(field, "")) for field in before | after)
    return [Change(name=old.name, field=field, before=a, after=b) for field, a, b in values if a != b]
