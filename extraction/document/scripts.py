"""Pages that show nothing until their scripts have run."""

import re

from extraction.document.layout import linked_share
from extraction.document.outline import Outline

_PLACEHOLDER = re.compile(r"(?:\{\{|\$\{|<%=)[^{}]{0,60}?(?i:name|title|xm|姓名|标题)")
_ANY_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,80}\}\}")
_FETCHES = re.compile(
    r"\.ajax\(|\$\.(?:get|post|getJSON)\(|\bfetch\(|axios|XMLHttpRequest"
    r"|new Vue|createApp|document\.write\(.{0,40}<(?:a|li|td)\b"
)
_THIN = 200  # characters of a page's own text, outside its menus and links
_BARE = 5  # lines in all
_SENTENCE = 20  # characters; a shorter line is a label
_HEADLINE = 14  # characters; a shorter link is a menu's


def has_placeholders(outline: Outline) -> bool:
    """Return whether the page shows a template, such as `{{name}}`, that is not filled in."""
    texts = (line.text for line in outline.lines if line.number not in outline.menus)
    return any(_PLACEHOLDER.search(text) or _ANY_PLACEHOLDER.fullmatch(text) for text in texts)


def is_shell(outline: Outline, expects_people: bool) -> bool:
    """Return whether the page has next to no text of its own, and a script that may bring some."""
    scripts = list(outline.root.iter("script"))
    if len(outline.lines) <= _BARE:
        return bool(scripts)
    own = [(len(line.text), linked_share(line)) for line in outline.lines if line.number not in outline.menus]
    prose = sum(length for length, linked in own if linked < 0.5 and length > _SENTENCE)
    headlines = sum(length > _HEADLINE and linked > 0.5 for length, linked in own)
    fetches = any(_FETCHES.search(script.text or "") or (expects_people and script.get("src")) for script in scripts)
    return prose < _THIN and headlines < _BARE and fetches
