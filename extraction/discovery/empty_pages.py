"""Why a page that should list people shows nobody."""

import re

from extraction.discovery.leads import Emptiness
from extraction.discovery.page_kinds import is_home
from extraction.document.elements import Element, and_ancestors, class_and_id
from extraction.document.layout import linked_share
from extraction.document.outline import Outline
from extraction.text.wordlists import pattern

_NOTICE = 300  # characters of a page's own text; with more, it is an article
_SENTENCE = 12  # characters; a shorter line is a label
_HEADLINES = 4  # long links that make a page a column of articles
_WIDE = 400  # pixels; a list in a picture is no narrower
_UPLOADED = re.compile(r"(?i)upload(?!/(?:tpl|site)/)|__local|/files?/|attach|/media/")
_DECORATION = re.compile(r"(?i)logo|banner|icon|qr|ewm|weixin|wechat|head|foot|/tpl/|template|theme|\bbg\b")
_NO_RESULTS = re.compile(
    r"(?i)\bno (?:\w+ )?(?:results?|records?|entries|people|items)\b|暂无|没有(?:更多|相关|记录|数据)"
)


def emptiness(outline: Outline) -> Emptiness:
    """Return what the page shows in place of people."""
    if is_home(outline):
        return Emptiness.HOME
    long = [line for line in outline.content if len(line.text) > _SENTENCE]
    headlines = sum(linked_share(line) > 0.5 for line in long)
    prose = sum(len(line.text) for line in long if linked_share(line) <= 0.5)
    if prose > _NOTICE or headlines >= _HEADLINES:
        return Emptiness.TEXT
    said = " ".join([outline.title, *(line.text for line in outline.content if linked_share(line) <= 0.5)])
    if any(field.get("type", "").lower() == "password" for field in outline.root.iter("input")):
        return Emptiness.LOGIN
    if _NO_RESULTS.search(said):
        return Emptiness.NO_RESULTS
    if pattern("page", "missing").search(said) or pattern("list-links", "closed").search(said):
        return Emptiness.NOTICE
    return Emptiness.PICTURE if any(map(_is_content, outline.root.iter("img"))) else Emptiness.BLANK


def _is_content(picture: Element) -> bool:
    source, width = picture.get("src", ""), picture.get("width", "")
    around = and_ancestors(picture, 3)
    is_link_or_border = any(element.tag in ("a", "header", "footer") for element in around)
    if is_link_or_border or _DECORATION.search(f"{source} {class_and_id(*around)}"):
        return False
    return int(width[:9]) >= _WIDE if width.isdecimal() else bool(_UPLOADED.search(source) or picture.get("alt"))
