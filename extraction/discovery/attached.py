"""The attached files that may hold a list."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

from extraction.discovery.leads import LeftLink, ListLink, Promise
from extraction.discovery.link_kinds import PEOPLE_KINDS, LinkKind, link_kind, says, says_only
from extraction.discovery.links import Link, Links
from extraction.discovery.scope import same_site
from extraction.document.outline import Outline
from extraction.document.urls import web_url
from extraction.messages import Message, message
from extraction.text.wordlists import folded

_MOST_UNLABELLED = 3  # a page with more is one of downloads
_ENDING = rf"\.(?:{'|'.join(folded('url-words', 'attachment'))})"
_IN_URL = re.compile(rf"(?i){_ENDING}(?:$|[&#?])")
_IN_LABEL = re.compile(rf"(?i){_ENDING}\b")
_AROUND_NAME = re.compile(
    rf"(?i)^附件\s?\d*\s?[:：.、]?|{_ENDING}\b.*|[(（\[][^()（）]*(?:pdf|xls|doc|[km]b)\w*[)）\]]"
)
_IN_SCRIPT = re.compile(r"""["']([^"'\s]{1,500}\.pdf)["']""")


def is_file(link: Link) -> bool:
    """Return whether its URL or its text names a file. Many sites send theirs through a script."""
    return bool(_IN_URL.search(link.url) or _IN_LABEL.search(link.text))


def attached_lists(
    outline: Outline, links: Links, stands_for_list: bool, has_people: bool
) -> Iterator[ListLink | LeftLink]:
    """Return a verdict on each file. A page that `stands_for_list` is called a list of people, or is reached as one."""
    files = [link for link in links.all if is_file(link) and same_site(link.url, outline.url)]
    unlabelled = [link for link in files if not links.is_in_border(link) and _is_unlabelled(link)]
    for link in files:
        name = _name(link)
        if _names_list(name, stands_for_list):
            yield ListLink(url=link.url, label=name, promise=Promise.LIST)
        elif not stands_for_list or links.has_people(links.menu_of[link].container):
            continue
        elif link not in unlabelled:
            yield LeftLink(url=link.url, label=link.text, reason=_objection(name))
        elif has_people or len(unlabelled) > _MOST_UNLABELLED:
            is_likely = len(unlabelled) <= _MOST_UNLABELLED or not has_people
            yield LeftLink(url=link.url, label=link.text, reason=message("left.unnamed_file"), may_list=is_likely)
        else:
            yield ListLink(url=link.url, promise=Promise.LIST)
    if stands_for_list and not has_people:
        yield from (ListLink(url=url, promise=Promise.LIST) for url in dict.fromkeys(_shown_files(outline)))


def _name(link: Link) -> str:
    """The file's name in the link's text, or else in its URL."""
    name = _AROUND_NAME.sub("", link.text).strip()
    in_url = _AROUND_NAME.sub("", unquote(urlsplit(link.url).path.rpartition("/")[2]))
    url_tells = _names_list(in_url, True) or says(in_url, "other")
    return in_url if says_only(name, "attached") and url_tells else name


def _names_list(name: str, stands_for_list: bool) -> bool:
    """Return whether a file's name says that it lists mentors.

    Away from the faculty's pages, only the plainest name counts: 2019年导师名单 in the news is an old list.
    """
    if not stands_for_list:
        return link_kind(name) is LinkKind.LIST
    is_list = says(name, "roster") and not says(name, "others") and link_kind(name) is not LinkKind.OTHER_MATTER
    return link_kind(name) in PEOPLE_KINDS or (is_list and (says(name, "people") or says(name, "section")))


def _is_unlabelled(link: Link) -> bool:
    name = _name(link)
    is_code = name.isascii() and " " not in name and any(map(str.isdigit, name))
    return is_code or says_only(name, "attached") or link_kind(name) is LinkKind.UNIT


def _objection(name: str) -> Message:
    return message("left.others") if says(name, "others") else message("left.other_matter")


def _shown_files(outline: Outline) -> Iterator[str]:
    """The PDF files that the page shows in a viewer."""
    for element in outline.root.iter("iframe", "embed", "object", "div", "script"):
        values = _IN_SCRIPT.findall(element.text or "") if element.tag == "script" else map(str, element.values())
        for url in filter(None, (web_url(value, outline.base) for value in values if ".pdf" in value.lower())):
            viewed = dict(parse_qsl(urlsplit(url).query)).get("file", "")
            shown = web_url(viewed, url) if viewed and "viewer" in url.lower() else url
            if shown and same_site(shown, outline.url):
                yield shown
