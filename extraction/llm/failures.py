"""What a failed call means, and what to tell the user."""

import json
import re
import time
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto

from extraction.llm.dialects import quota_is_a_rate
from extraction.llm.redaction import without_traces
from extraction.llm.settings import ModelSettings
from extraction.messages import Message, message
from extraction.records import Pause, PauseKind

TOO_LONG = "too_long"  # the code of an OVERSIZE failure


class Cause(Enum):
    PASSING = auto()  # worth a retry
    RATE = auto()  # worth a retry, with fewer calls
    FORM = auto()  # the request has a field that this provider doesn't take
    FILTERED = auto()
    OVERFLOW = auto()  # more text than the model can read
    OVERSIZE = auto()  # more answer than we will read
    KEY = auto()
    CREDIT = auto()
    FREE_QUOTA = auto()  # it is used up, and the account may use nothing else
    NO_QUOTA = auto()  # the account's plan gives this model none
    KEY_LIMIT = auto()  # the key has spent what it may
    LOCKED = auto()
    PLAN_EXPIRED = auto()
    DATA_POLICY = auto()  # the account's privacy settings rule the model out
    REGION = auto()
    MODEL = auto()
    PROXY = auto()  # the environment names a proxy or certificates that the client can't use


@dataclass(frozen=True)
class Failure:
    """`free` is true where the provider surely charged nothing.

    `complaint` is its whole reply in lower case, which may hold the key. `said` is the part that may be shown.
    """

    cause: Cause
    code: str
    free: bool = False
    retry_after: float = 0
    request_id: str | None = None
    complaint: str = field(default="", repr=False)
    said: str = ""


_NO_CREDIT = re.compile(
    r"arrearage|exceeded_current_quota|insufficient.(?:\w+.)?(?:balance|credit)|credit.balance|spend_limit"
    r"""|billing_hard_limit|credits are depleted|余额不足|欠费|code["': ]+1113\b"""
)
_NO_QUOTA = re.compile(r"\blimit: 0(?![.,]?\d)")
_LOCKED = re.compile(r"""code["': ]+1112\b""")
_PLAN_EXPIRED = re.compile(r"""code["': ]+1309\b""")
_STATUS_IN_BODY = re.compile(r'"code": ?"?([45]\d\d)\b')
_FILTERED = re.compile(
    r"""content.?filter|content exists risk|data.?inspection.?failed|content.policy|code["': ]+1301\b"""
    r"|(?:input|prompt|content).{0,20}flagged|flagged.input|requires moderation"
)
_REGION = re.compile(
    r"unsupported.country|(?:location|region|territory).(?:is.)?not.supported|not available in your (?:country|region)"
)
_BAD_KEY = re.compile(r"api.?key.(?:not.valid|invalid|expired)|(?:invalid|incorrect|valid).api.?key")
_NO_MODEL = re.compile(
    r"model\b[^.]{0,20}\S{0,80} (?:does not exist|not found)|model.not.(?:found|exist)"
    r"|(?:unknown|invalid).model|not a valid model|supported (?:api )?model names|模型不存在"
)
_OVERFLOW = re.compile(
    r"context.(?:length|size|window)|(?:prompt|input).{0,20}too long|input length|model token limit|prompt.{0,9}超长"
)
_PASSING_STATUSES = (200, 408, 409, 425)  # 200: some gateways put an upstream error in the body
_MAY_HAVE_RUN = (200, 408, 502, 504, 524)  # a gateway gave up, but the model behind it may have gone on
_LONGEST_COMPLAINT = 2_000
_LONGEST_QUOTE = 400
_CALL_FAULTS = {
    "timeout": message("call.timeout"),
    "unreachable": message("call.unreachable"),
    "proxy_unreachable": message("call.proxy_unreachable"),
    "dropped": message("call.dropped"),
    "not_an_answer": message("call.not_an_answer"),
    "broken_off": message("call.broken_off"),
    "not_sent": message("call.not_sent"),
}


def failure_of(
    settings: ModelSettings, status: int, body: str, retry_after: str = "", request_id: str | None = None
) -> Failure:
    complaint = body[:_LONGEST_COMPLAINT].lower()
    return Failure(
        _cause(settings, status, complaint),
        f"http_{status}",
        free=status not in _MAY_HAVE_RUN,
        retry_after=_seconds(retry_after),
        request_id=request_id,
        complaint=complaint,
        said=without_traces(settings, _sentence(body)[:_LONGEST_COMPLAINT])[:_LONGEST_QUOTE],
    )


def fault_of(code: str) -> Message:
    """Return the words for a failure's code."""
    if code.startswith("http_"):
        return message("call.status", status=code.removeprefix("http_"))
    return _CALL_FAULTS.get(code) or message("call.other", code=code or "?")


def pause_for(settings: ModelSettings, failure: Failure) -> Pause:
    """Return the pause for a failure that every further call would meet too."""
    where, why = settings.shown, fault_of(failure.code)
    has_key = settings.api_key.get_secret_value()
    no_key = message("provider.no_key", where=where)
    kind, reason = {
        Cause.KEY: (PauseKind.KEY, message("provider.key_refused", where=where) if has_key else no_key),
        Cause.CREDIT: (PauseKind.CREDIT, message("provider.no_credit", where=where)),
        Cause.FREE_QUOTA: (PauseKind.CREDIT, message("provider.no_free_quota", where=where)),
        Cause.NO_QUOTA: (PauseKind.CREDIT, message("provider.no_quota", where=where)),
        Cause.KEY_LIMIT: (PauseKind.CREDIT, message("provider.key_limit", where=where)),
        Cause.LOCKED: (PauseKind.KEY, message("provider.locked", where=where)),
        Cause.PLAN_EXPIRED: (PauseKind.CREDIT, message("provider.plan_expired", where=where)),
        Cause.DATA_POLICY: (PauseKind.MODEL, message("provider.data_policy", where=where)),
        Cause.REGION: (PauseKind.MODEL, message("provider.not_here", where=where)),
        Cause.MODEL: (PauseKind.MODEL, message("provider.no_model", where=where)),
        Cause.PROXY: (PauseKind.MODEL, message("provider.no_connection", where=where)),
        Cause.FORM: (PauseKind.MODEL, message("provider.no_form", where=where)),
        Cause.RATE: (PauseKind.FAILURES, message("provider.too_many", where=where)),
    }.get(failure.cause, (PauseKind.FAILURES, message("provider.no_answer", endpoint=where, why=why)))
    return Pause(kind=kind, reason=reason, said=failure.said)


def _cause(settings: ModelSettings, status: int, complaint: str) -> Cause:
    if status == 200 and (stated := _STATUS_IN_BODY.search(complaint)):  # a gateway passes on the model's error
        status = int(stated[1])
    no_quota = "insufficient_quota" in complaint and not quota_is_a_rate(settings)
    signs = (
        (Cause.RATE, "in_flight_budget" in complaint),
        (Cause.FREE_QUOTA, "freetieronly" in complaint),
        (Cause.CREDIT, status == 402 or no_quota or _NO_CREDIT.search(complaint)),
        (Cause.NO_QUOTA, status == 429 and _NO_QUOTA.search(complaint)),
        (Cause.KEY_LIMIT, "key limit exceeded" in complaint),
        (Cause.LOCKED, _LOCKED.search(complaint)),
        (Cause.PLAN_EXPIRED, _PLAN_EXPIRED.search(complaint)),
        (Cause.DATA_POLICY, status == 404 and "data policy" in complaint),
        (Cause.FILTERED, _FILTERED.search(complaint)),
        (Cause.REGION, _REGION.search(complaint)),
        (Cause.PROXY, status == 407),
        (Cause.KEY, status in (401, 403) or _BAD_KEY.search(complaint)),
        (Cause.MODEL, status in (404, 405) or _NO_MODEL.search(complaint)),
        (Cause.RATE, status == 429),
        (Cause.OVERFLOW, status == 413 or _OVERFLOW.search(complaint)),
        (Cause.PASSING, status in _PASSING_STATUSES or status >= 500),
    )
    return next((cause for cause, sign in signs if sign), Cause.FORM)


def _sentence(body: str) -> str:
    """Return the message that an error's body holds, however it is wrapped. A page of HTML has none."""
    try:
        said = json.loads(body)
    except (ValueError, RecursionError):
        said = body
    while said and isinstance(said, dict | list):
        said = said[0] if isinstance(said, list) else said.get("message") or said.get("error") or said.get("detail")
    return " ".join(said.split()) if isinstance(said, str) and not said.lstrip().startswith("<") else ""


def _seconds(retry_after: str) -> float:
    """Return the header's wait in seconds. It is a number of seconds, or a date."""
    if re.fullmatch(r"\d{1,9}(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        date = parsedate_tz(retry_after)
        return max(0, mktime_tz(date) - time.time()) if date else 0
    except (ValueError, OverflowError):
        return 0
