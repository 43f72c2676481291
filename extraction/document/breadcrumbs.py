"""The trail from a site's home page to this one."""

import re

from extraction.document.elements import class_and_id, text_of
from extraction.document.layout import Layout
from extraction.document.lines import Line

_LONGEST_TRAIL = 200  # characters
_MOST_STEPS = 8
_STEP_TEXTS = 8  # text nodes read of one step
_SIGN = re.compile(r"[>＞»›→]+| / |(?<![\x00-\x7f]) ?[-—/]+ ?(?![\x00-\x7f])")
_HERE = re.compile(r"(?i)^\W*(?:\w{0,6}位置|you are here)\s*[:：]?")
_HOME = re.compile(r"(?i)\W*(?:\w{0,2}首 ?[页頁]|home\b|ホーム|startseite|accueil|in[ií]cio)")
_MARKED = re.compile(r"(?i)bread.?crumb")


def breadcrumbs(layout: Layout) -> list[str]:
    """Return the steps of the trail, outermost first.

    It is a line such as `首页 > 师资队伍 > 教授`, whose arrows may be pictures, or a list that is marked as one.
    """
    if steps := next(filter(None, map(_steps, layout.lines)), None):
        return steps
    for element in layout.root.iter("nav", "ol", "ul", "div"):
        if _MARKED.search(f"{class_and_id(element)} {element.get('aria-label', '')}"):
            steps = [text for item in element.iter("li") if (text := text_of(item, _STEP_TEXTS).strip(" >»›/"))]
            if 0 < len(steps) <= _MOST_STEPS:
                return steps
    return []


def last_crumb(line: Line) -> str | None:
    """Return the last step, if the line is a trail."""
    return next(reversed(_steps(line)), None)


def _steps(line: Line) -> list[str]:
    here = _HERE.match(line.text)
    if len(line.text) > _LONGEST_TRAIL or not (here or (_HOME.match(line.text) and _SIGN.search(line.text))):
        return []
    texts = _SIGN.split(line.text) if _SIGN.search(line.text) else [piece.text for piece in line.pieces]
    steps = [step for text in texts if (step := _HERE.sub("", text).strip())]
    return steps if 1 < len(steps) <= _MOST_STEPS else []
