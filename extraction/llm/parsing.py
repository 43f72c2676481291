"""Parsing the model's answer. Text around the JSON and wrong types are tolerated, but a missing part is not."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from extraction import limits
from extraction.llm.failures import TOO_LONG, fault_of
from extraction.llm.ledger import Answer, Finish
from extraction.llm.prompt import Candidate, Reply
from extraction.messages import Message, message, verbatim
from extraction.records import Role
from extraction.text.normalising import plain

_OVERSIZE = message("answer.too_long", limit=limits.ANSWER_CHARACTERS)
_BLANK, _NO_OBJECT, _NOT_JSON = message("answer.blank"), message("answer.no_object"), message("answer.not_json")
_NOT_A_LIST, _NO_NAME = message("answer.not_a_list"), message("answer.no_name")
# What the model is told when it is asked again. These are part of the prompt, and so of a recorded answer's key.
REPAIRS = {
    _OVERSIZE: f"the answer was over {limits.ANSWER_CHARACTERS:,} characters",
    _BLANK: "the answer was blank",
    _NO_OBJECT: "the answer had no JSON object with candidates",
    _NOT_JSON: "the answer was not valid JSON",
    _NOT_A_LIST: "candidates was not a list",
    _NO_NAME: "no candidate had a name",
}

_THINKING = re.compile(r"<(/?)think(?:ing)?>")
_JSON_START = re.compile(r"""\{\s*["'}]|\[\s*\{""")
_DIGITS = re.compile(r"\d{1,9}")
_PLACEHOLDERS = frozenset({"", "null", "none", "n/a", "unknown", "...", "…"})
_DECODER = json.JSONDecoder(strict=False)  # models put raw line breaks in strings


class _Malformed(Exception):
    """Its argument is a key of `REPAIRS`."""


def reply_of(answer: Answer) -> Reply:
    try:
        return _read(answer).model_copy(update={"answer_key": answer.key})
    except _Malformed as error:
        return Reply(usable=False, answer_key=answer.key, problem=error.args[0])


def _read(answer: Answer) -> Reply:
    match answer.finish:
        case Finish.FAILED:
            return Reply(usable=False, problem=_failure(answer.content))
        case Finish.REFUSED:
            return Reply(usable=False, problem=message("answer.refused"))
        case Finish.LENGTH:
            return Reply(cut_off=True, reached=answer.content.count('"name"'), problem=message("answer.cut_off"))
        case Finish.UNREAD:
            return Reply(cut_off=True, problem=message("answer.unread"))
    if len(answer.content) > limits.ANSWER_CHARACTERS:
        raise _Malformed(_OVERSIZE)
    if not (text := _after_thinking(answer.content).strip()):
        raise _Malformed(_BLANK)
    replies = [reply for value in _json_values(text) if (reply := _shaped(value))]
    if not replies:
        raise _Malformed(_NO_OBJECT)
    return max(replies, key=lambda reply: (len(reply.candidates), reply.count))


def _failure(content: str) -> Message:
    """Return why a call failed. `content` is a failure's code, or in the first format a sentence."""
    if content == TOO_LONG:
        return _OVERSIZE
    return verbatim(content) if " " in content else message("answer.failed", code=fault_of(content))


def _after_thinking(content: str) -> str:
    """Return the text after the reasoning. The opening tag may be missing, and an unclosed block has no answer."""
    tags = list(_THINKING.finditer(content))
    if not tags:
        return content
    return content[tags[-1].end() :] if tags[-1][1] else content[: tags[0].start()]


def _json_values(text: str) -> Iterator[Any]:
    """Find the outermost JSON values in the text. Complete parts of a broken value don't count."""
    position = 0
    while start := _JSON_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            raise _Malformed(_NOT_JSON) from None
        yield value


def _shaped(value: dict[str, Any] | list[Any]) -> Reply | None:
    if isinstance(value, list):
        value = {"candidates": value}
    elif "name" in value and "candidates" not in value:
        value = value | {"candidates": [value]}
    count, listed = _count(value.get("candidate_count")), value.get("candidates")
    if listed is None:
        return None if count is None else Reply(count=count)
    if not isinstance(listed, list | dict):
        raise _Malformed(_NOT_A_LIST)
    items = listed if isinstance(listed, list) else [listed]
    candidates = tuple(candidate for item in items if (candidate := _candidate(item)))
    if items and not candidates and count != 0:
        raise _Malformed(_NO_NAME)
    return Reply(count=max(count or 0, len(candidates)), candidates=candidates)


def _count(value: object) -> int | None:
    digits = _DIGITS.search(str(value)) if isinstance(value, int | float | str) else None
    return int(digits[0]) if digits else None


def _candidate(item: object) -> Candidate | None:
    fields = item if isinstance(item, dict) else {"name": item}
    if not (name := _text(fields.get("name"))):
        return None
    return Candidate(
        name=name,
        role=_role(fields.get("role")),
        title=_text(fields.get("title")),
        heading=_text(fields.get("heading")),
        email=_text(fields.get("email")),
        research=_texts(fields.get("research")),
    )


def _role(value: object) -> Role | None:
    with suppress(ValueError):
        return Role((_text(value) or "").lower())
    return None


def _text(value: object) -> str | None:
    return next(iter(_texts(value)), None)


def _texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    # JSON can spell half a surrogate pair, which no file or database can hold.
    texts = (plain(item.encode(errors="ignore").decode()) for item in items if isinstance(item, str))
    return tuple(text for text in texts if text.lower() not in _PLACEHOLDERS)
