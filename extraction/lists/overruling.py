"""Whose word holds on a role. The model reads roles better than rules do, but it could also empty the sheet."""

from collections.abc import Sequence

from extraction.records import Field, Observation, Role


def doubted_roles(claims: Sequence[tuple[Observation, Role]]) -> set[int]:
    """The indices of the model's claims that give way to the rules."""
    return set()
