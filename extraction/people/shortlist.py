"""The shortlist: a star, a status and a note, which are three of the user's own columns."""

from extraction.people.person import Person

STAR, STATUS, NOTE = "star", "status", "note"
STARRED = "★"
_NO = ("", "no", "n", "0", "false", "否", "-")  # any other mark in a spreadsheet's cell is a star


def is_starred(person: Person) -> bool:
    return person.own_columns.get(STAR, "").lower() not in _NO
