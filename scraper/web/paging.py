"""Showing a long list a part at a time."""

import math
from collections.abc import Sequence
from typing import Generic, TypeVar
from urllib.parse import urlencode

from flask import request

Item = TypeVar("Item")


class Paged(Generic[Item]):
    """The part that the request's `page` asks for, or the nearest that exists."""

    def __init__(self, items: Sequence[Item], size: int) -> None:
        self.total = len(items)
        self.last = max(1, math.ceil(self.total / size))
        self.number = min(max(1, request.args.get("page", 1, type=int)), self.last)
        self.shown = items[(self.number - 1) * size : self.number * size]

    def link(self, number: int) -> str:
        return f"?{urlencode(request.args.to_dict() | {'page': number})}"
