"""The service layer: what a failed call means. A provider's words may echo the key, so they are never shown."""

import re
import time
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto

from extraction.messages import message
from extraction.model.client.dialects import quota_is_a_rate
from extraction.model.client.settings import ModelSettings
from extraction.records import Pause, PauseKind


class Cause(Enum):
    PASSING = auto()  # worth a retry
    FORM = auto()  # the request has a field that this provider doesn't take
    FILTERED = auto()
    OVERFLOW = auto()  # more text than the model can read
    OVERSIZE = auto()  # more answer than we will read
    KEY = auto()
    CREDIT = auto()
    MODEL = auto()
    PROXY = auto()  # the environment names a proxy or certificates that the client can't use


@dataclass(frozen=True)
class Failure:
    """`free` is true where the provider surely charged nothing. `complaint` is its own text, in lower case."""

    cause: Cause
    code: str
    free: bool = False
    retry_after: float = 0
    request_id: str | None = None
    complaint: str = field(default="", repr=False)


_NO_CREDIT = re.compile(
    r"arrearage|exceeded_current_quota|insufficient.(?:\w+.)?(?:balance|credit)|credit.balance|spend_limit"
    r"""|billing_hard_limit|余额不足|欠费|code["': ]+1113\b"""
)
_FILTERED = re.compile(
    r"""content.?filter|content exists risk|data.?inspection.?failed|content.policy|code["': ]+1301\b"""
)
_BAD_KEY = re.compile(r"api.?key.(?:not.valid|invalid|expired)|(?:invalid|incorrect|valid).api.?key")
_NO_MODEL = re.compile(
    r"model\b[^.]{0,20}\S{0,80} (?:does not exist|not found)|model.not.(?:found|exist)"
    r"|(?:unknown|invalid).model|模型不存在"
)
_OVERFLOW = re.compile(
    r"context.(?:length|size|window)|(?:prompt|input).{0,20}too long|input length|model token limit|prompt.{0,9}超长"
)
_PASSING_STATUSES = (200, 408, 409, 425, 429)  # 200: some gateways put an upstream error in the body
_MAY_HAVE_RUN = (200, 408, 502, 504, 524)  # a gateway gave up, but the model behind it may have gone on
_LONGEST_COMPLAINT = 2_000


def failure_of(
    settings: ModelSettings, status: int, body: str, retry_after: str = "", request_id: str | None = None
) -> Failure:
    complaint = body[:_LONGEST_COMPLAINT].lower()
    cause = _cause(settings, status, complaint)
    return Failure(cause, f"http_{status}", status not in _MAY_HAVE_RUN, _seconds(retry_after), request_id, complaint)


def pause_for(settings: ModelSettings, failure: Failure) -> Pause | None:
    """The pause for a failure that every further call would meet too."""
    where = f"{settings.endpoint} ({failure.code})"
    match failure.cause:
        case Cause.KEY if not settings.api_key.get_secret_value():
            return Pause(kind=PauseKind.KEY, reason=message("provider.no_key", where=where))
        case Cause.KEY:
            return Pause(kind=PauseKind.KEY, reason=message("provider.key_refused", where=where))
        case Cause.CREDIT:
            return Pause(kind=PauseKind.CREDIT, reason=message("provider.no_credit", where=where))
        case Cause.MODEL:
            return Pause(kind=PauseKind.MODEL, reason=message("provider.no_model", where=where))
        case Cause.PROXY:
            return Pause(kind=PauseKind.MODEL, reason=message("provider.no_connection", where=where))
        case Cause.FORM:
            return Pause(kind=PauseKind.MODEL, reason=message("provider.no_form", where=where))
    return None


def _cause(settings: ModelSettings, status: int, complaint: str) -> Cause:
    no_quota = "insufficient_quota" in complaint and not quota_is_a_rate(settings)
    signs = (
        (Cause.CREDIT, status == 402 or no_quota or _NO_CREDIT.search(complaint)),
        (Cause.FILTERED, _FILTERED.search(complaint)),
        (Cause.KEY, status in (401, 403) or _BAD_KEY.search(complaint)),
        (Cause.MODEL, status in (404, 405) or _NO_MODEL.search(complaint)),
        (Cause.OVERFLOW, status == 413 or (status != 429 and _OVERFLOW.search(complaint))),
        (Cause.PASSING, status in _PASSING_STATUSES or status >= 500),
    )
    return next((cause for cause, sign in signs if sign), Cause.FORM)


def _seconds(retry_after: str) -> float:
    """The header is a number of seconds, or a date."""
    if re.fullmatch(r"\d{1,9}(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        date = parsedate_tz(retry_after)
        return max(0, mktime_tz(date) - time.time()) if date else 0
    except (ValueError, OverflowError):
        return 0
