"""Word lists, kept as data files so that a new language needs no code."""

from functools import cache
from importlib.resources import files


@cache
def words(name: str) -> tuple[str, ...]:
    """The entries of `data/NAME.txt`: one a line, without blank lines and `#` comments."""
    text = files("extraction").joinpath("data", f"{name}.txt").read_text(encoding="utf-8")
    return tuple(line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#"))
