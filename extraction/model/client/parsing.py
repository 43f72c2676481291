"""The structure layer: from the model's own words to a reply. It forgives wrapping and types, never a missing part."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from extraction import limits
from extraction.fields.text import plain
from extraction.model.client.ledger import Answer, Finish
from extraction.model.question import Candidate, Reply
from extraction.records import Role

TOO_LONG = f"the answer was over {limits.ANSWER_CHARACTERS:,} characters"

_THINKING = re.compile(r"<(/?)think(?:ing)?>")
_JSON_START = re.compile(r"""\{\s*["'}]|\[\s*\{""")
_DIGITS = re.compile(r"\d{1,9}")
_PLACEHOLDERS = frozenset({"", "null", "none", "n/a", "unknown", "...", "…"})
_DECODER = json.JSONDecoder(strict=False)  # models put raw line breaks in strings


class _Malformed(Exception):
    """Its message goes into the repair's system message, so it never quotes the answer."""


def reply_of(answer: Answer) -> Reply:
    try:
        return _read(answer).model_copy(update={"answer_key": answer.key})
    except _Malformed as error:
        return Reply(usable=False, answer_key=answer.key, problem=str(error))


def _read(answer: Answer) -> Reply:
    match answer.finish:
        case Finish.FAILED:
            return Reply(usable=False, problem=answer.content or "the call failed")
        case Finish.REFUSED:
            return Reply(usable=False, problem="the provider refused this text")
        case Finish.LENGTH:
            return Reply(cut_off=True, reached=answer.content.count('"name"'), problem="the answer was cut off")
        case Finish.UNREAD:
            return Reply(cut_off=True, problem="the text was more than the model can read")
    if len(answer.content) > limits.ANSWER_CHARACTERS:
        raise _Malformed(TOO_LONG)
    if not (text := _after_thinking(answer.content).strip()):
        raise _Malformed("the answer was blank")
    replies = [reply for value in _json_values(text) if (reply := _shaped(value))]
    if not replies:
        raise _Malformed("the answer had no JSON object with candidates")
    return max(replies, key=lambda reply: (len(reply.candidates), reply.count))


def _after_thinking(content: str) -> str:
    """Some servers leave out the opening tag, and a block that never closes holds no answer."""
    tags = list(_THINKING.finditer(content))
    if not tags:
        return content
    return content[tags[-1].end() :] if tags[-1][1] else content[: tags[0].start()]


def _json_values(text: str) -> Iterator[Any]:
    """The outermost values amid fences and chatter. The whole parts of a broken one must not pass for an answer."""
    position = 0
    while start := _JSON_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            raise _Malformed("the answer was not valid JSON") from None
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
        raise _Malformed("candidates was not a list")
    items = listed if isinstance(listed, list) else [listed]
    candidates = tuple(candidate for item in items if (candidate := _candidate(item)))
    if items and not candidates and count != 0:
        raise _Malformed("no candidate had a name")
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
