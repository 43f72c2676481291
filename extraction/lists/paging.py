"""The further pages of a list."""

from extraction.page.outline import Outline
from extraction.page.urls import web_url


def next_pages(outline: Outline) -> tuple[str, ...]:
    links = [a.get("href", "") for a in outline.root.iter("a") if a.text in ("下页", "下一页", "Next")]
    return tuple(url for link in links if (url := web_url(link, outline.base)))
