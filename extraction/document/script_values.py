"""Read a JavaScript array or object as data, without running it.

chompjs does this job, but needs a compiler on Intel Macs and on Python 3.15.
"""

import json
import re
from collections.abc import Iterator

_JSON = json.JSONDecoder(strict=False)
_TOKEN = re.compile(
    r"""(?P<blank>\s++|//[^\n]*+|/\*.*?(?:\*/|\Z))
      | (?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`)
      | (?P<unclosed>["'`])
      | (?P<other>[\w$.+-]++|.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "\n": ""}
_WHOLE_NUMBER = re.compile(r"-?\d{1,30}")
_OPENING, _CLOSING = frozenset("[{("), frozenset("]})")


def read_value(script: str, start: int = 0) -> tuple[object, int]:
    """Return the array or object that opens at `start`, and where it ends. Raise ValueError if it never does.

    A value that only running the script would give, and any other but a string or a whole number, may be None.

    >>> read_value("[{name: 'Ann Lee', id: 7, photo: base + '/7.jpg', /* old */ }]; show()")
    ([{'name': 'Ann Lee', 'id': 7, 'photo': None}], 62)
    """
    try:
        return _JSON.raw_decode(script, start)
    except ValueError:
        tokens = _tokens(script, start)
        return _container(next(tokens)[0], tokens)


def _tokens(script: str, start: int) -> Iterator[re.Match[str]]:
    for token in _TOKEN.finditer(script, start):
        if token.lastgroup == "unclosed":
            break
        if token.lastgroup != "blank":
            yield token
    raise ValueError("the script ends inside a value")


def _container(bracket: str, tokens: Iterator[re.Match[str]]) -> tuple[object, int]:
    entries: list[tuple[object, object]] = []
    key: object = None
    parts: list[object] = []  # of the value being read: more than one make an expression
    while True:
        token = next(tokens)
        text = token[0]
        if text == "," or text in _CLOSING:
            entries += [(key, parts[0] if len(parts) == 1 else None)] if parts else []
            key, parts = None, []
            if text != ",":
                keyed = {str(name): value for name, value in entries if name is not None}
                return keyed if bracket == "{" else [value for _, value in entries], token.end()
        elif text in _OPENING:
            parts.append(_container(text, tokens)[0])
        elif bracket == "{" and key is None:
            key = _string(text) if token.lastgroup == "string" else text
        elif text != ":" or parts:
            parts.append(_string(text) if token.lastgroup == "string" else _number(text))


def _string(quoted: str) -> str:
    text = _ESCAPE.sub(_unescaped, quoted[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins escaped surrogate pairs


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[3], escape[3])


def _number(text: str) -> int | None:
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else None
