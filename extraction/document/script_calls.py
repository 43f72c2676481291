"""Links that a script builds from an id, as in `onclick="show(17)"`."""

import re
from functools import cache

from extraction.document.elements import Element
from extraction.document.urls import link_url

_CALL = re.compile(r"(?:javascript:|return |\s){0,9}(\w{1,60})\(([^()]{1,200})\)")
_LONGEST_BODY = 600  # characters of a function that does little but open a page
_OPENS = re.compile(r"(?:\bopen\(|\blocation(?:\.href)?\s*=|\blocation\.(?:assign|replace)\()\s*")
_TERM = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|(?:encodeURI\w*\()?(\w+)\)?)\s*(\+)?""")
_ARGUMENT = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|(\d+)|[^,]*)\s*(?:,|$)""")


def resolve_calls(root: Element) -> None:
    """Give a `data-href` to each element whose click calls a function of the page that opens a URL."""
    clicked = root.xpath("//*[@onclick or starts-with(@href, 'javascript:')]")
    if not isinstance(clicked, list) or not clicked:
        return
    scripts = "\n".join(script.text or "" for script in root.iter("script"))

    @cache
    def function(name: str) -> re.Match[str] | None:
        head = rf"(?:function {name}|{name}\s*=\s*function)\s*\(([\w\s,]{{1,200}})\)\s*\{{"
        return re.search(rf"(?s){head}((?:(?!\bfunction\b).){{1,{_LONGEST_BODY}}})", scripts)

    names = set(re.findall(r"function (\w+)", scripts) + re.findall(r"\b(\w{1,60}) ?= ?function", scripts))
    for element in (each for each in clicked if isinstance(each, Element)):
        call = _CALL.match(element.get("onclick") or element.get("href", ""))
        if call and call[1] in names and not link_url(element, "http://a/") and (found := function(call[1])):
            values = ("".join(each) for each in _ARGUMENT.findall(call[2]))
            url = _opened(found[2], dict(zip(re.findall(r"\w+", found[1]), values, strict=False)))
            if url and url.isprintable():
                element.set("data-href", url)


def _opened(body: str, values: dict[str, str]) -> str | None:
    """Return the URL that the function opens, if it is made only of strings and arguments.

    >>> _opened("var url = '/t/' + id + '.htm'; window.open(url)", {"id": "17"})
    '/t/17.htm'
    >>> _opened("location.href = base + id", {"id": "17"})
    """
    if not (opens := _OPENS.search(body)):
        return None
    variable = re.match(r"(\w+)\s*(?:[,;)}]|$)", body[opens.end() :])
    assigned = variable and re.search(rf"\b{variable[1]}\s*=", body)
    position, url = (assigned or opens).end(), ""
    while term := _TERM.match(body, position):
        if term[4] and not values.get(term[4]):
            return None
        url += values[term[4]] if term[4] else term[1] or term[2] or term[3] or ""
        if not term[5]:
            url = re.sub(r"\$\{(\w+)\}", lambda found: values.get(found[1]) or found[0], url)
            return None if "${" in url else url
        position = term.end()
    return None
