"""What updating a tracker did."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrackResult:
    """The keys of `faculty track --json`. People are given by name, and `problems` are in English."""

    people: list[str]
    added: list[str]
    changed: list[str]
    due: list[str]
    noted: int
    corrected: int
    problems: list[str]
