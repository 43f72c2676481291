"""A value with the text that shows it."""

from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")


class Placement(StrEnum):
    LABEL = "label"
    HEAD = "head"  # alone, beside the name
    PROSE = "prose"


class QuotedValue(NamedTuple, Generic[Value]):
    value: Value
    quote: str
    source: Placement = Placement.PROSE
