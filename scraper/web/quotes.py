"""Marking a value in the quote that shows it."""

import re

from markupsafe import Markup

_PARTS = re.compile(r"[；\n@]")  # a disguised email still shows its two halves
_LONGEST_PART = 200


def highlighted(quote: str, value: str) -> Markup:
    """Return the quote as escaped HTML, with the value marked. Spaces and case are ignored."""
    parts = {"".join(part.split())[:_LONGEST_PART] for part in (value, *_PARTS.split(value))} - {""}
    patterns = (r"\s{0,3}".join(map(re.escape, part)) for part in sorted(parts, key=len, reverse=True))
    pieces = re.split(f"({'|'.join(patterns)})", quote, flags=re.IGNORECASE) if parts else [quote]
    return Markup().join(Markup("<mark>{}</mark>").format(piece) if n % 2 else piece for n, piece in enumerate(pieces))
