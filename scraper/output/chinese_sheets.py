"""The styles of sheets: English or Chinese headings and values."""

from collections.abc import Sequence
from functools import cache, partial

from extraction.messages import term
from extraction.records import Recruiting, Role, Supervises
from extraction.text.normalising import squeeze
from scraper.catalogue import entries, words
from storage.sheets.formats import Style


@cache
def _headings() -> dict[str, str]:
    return {code.removeprefix("heading."): texts[1] for code, texts in entries().items() if code.startswith("heading.")}


@cache
def style_for(is_chinese: bool, language: str = "en") -> Style:
    """Return the style with Chinese or English headings, for a user who reads `language`."""
    if not is_chinese:
        return Style(words, doubt_words=partial(words, language=language))
    chinese = partial(words, language="zh")
    kinds = {"role": Role, "supervises": Supervises, "recruiting": Recruiting}
    values = {column: {each.value: chinese(term(each)) for each in kind} for column, kind in kinds.items()}
    return Style(chinese, _headings(), values | {"gone": {"yes": "是"}, "on_leave": {"yes": "是"}})


def chinese_headings() -> list[str]:
    return list(_headings().values())


def style_of(header: Sequence[str]) -> Style:
    """Return the style that a sheet was written in. In an English sheet, a Chinese heading is the user's own."""
    keys = set(map(squeeze, header))
    return style_for("id" not in keys and _headings()["id"] in keys)
