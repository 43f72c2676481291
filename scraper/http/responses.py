"""Telling whether a response is a page, a redirect or a refusal."""

import html
import re
import time
from collections.abc import Sequence
from urllib.parse import urljoin, urlsplit

from scrapy.extensions.httpcache import rfc1123_to_epoch
from scrapy.http import Response
from w3lib.url import safe_url_string

from extraction.document.attachments import has_signature
from extraction.document.breaks import BROKE_OFF
from extraction.document.decode import decode
from extraction.gaps import GapKind
from extraction.messages import message
from extraction.records import Page
from scraper.http.failures import Failed, broke_off

LONGEST_RETRY_AFTER = 60  # seconds; a host that asks for more gets no request in that time, and its pages are gaps
KEEP_PART = {"download_fail_on_dataloss": False}  # in `Request.meta`: a page that breaks off is given with a flag
DATA_LOSS = "dataloss"  # that flag, as Scrapy names it

_KEPT_HEADERS = ("content-type", "content-language", "last-modified", "etag")
_REDIRECTS = (301, 302, 303, 307, 308)
_REFUSALS = (401, 403, 405, 406, 412, 418, 451)  # the odd ones are what firewalls answer to a plain GET
_NOT_PAGES = re.compile(r"(?i)(?:image|audio|video|font)/|application/(?:zip|x-rar|msword|vnd\.(?:ms-|openxml))")

# A stub (a challenge, a login form, a "moved" note) is small and has little text.
_STUB_BYTES = 100_000
_STUB_CHARACTERS = 400
_STUB_LINKS = 6
_LOGIN_CHARACTERS = 2000  # a university's sign-on page has its notices and help
_NOT_TEXT = re.compile(r"(?is)<(script|style)\b.*?(?:</\1>?|\Z)|<!--.*?(?:-->|\Z)")
_TAG = re.compile(r"<[^<>]*>")
_PASSWORD = re.compile(r"""(?i)<input\b[^<>]{0,300}type\s{0,3}=\s{0,3}["']?password""")
_LOGIN_URL = re.compile(r"(?i)(?:^|[./_-])(?:log[io]n|sign-?[io]n|sso|authserver|idp|oauth2?|saml2?)(?![a-z])")
_CHALLENGE = re.compile(
    r"(?i)just a moment|checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human|not a (?:ro)?bot"
    r"|access denied|request (?:was )?(?:rejected|blocked|unsuccessful)|attention required|enable (?:\w+ and )?cookies"
    r"|(?:完成|进行|通过)(?:安全|人机|滑动)验证|输入验证码|访问被拒绝|拒绝访问|禁止访问|访问过于频繁|仅(?:限|允许)校内"
)
_SETS_COOKIE = re.compile(r"document\.cookie\s{0,3}=")
_SCRIPT_FILE = re.compile(r"(?i)<script\b[^<>]{0,300}\bsrc")
_RELOADS = re.compile(r"location\.(?:reload|replace)\b|location(?:\.href)?\s{0,3}=")
_REFRESH = re.compile(r"(?i)<meta\b[^<>]{0,500}?\brefresh\b[^<>]{0,2000}>")
_REFRESH_TARGET = re.compile(r"""(?i)(\d{1,6})[\d.]{0,6}\s{0,9}[;,]\s{0,9}url\s{0,9}=[\s"']{0,9}([^"'>]{1,2000})""")
_REFRESH_HEADER = re.compile(r"""(?i)\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""")
_SCRIPT_TARGET = re.compile(
    r"""(?i)<script[^<>]{0,200}>\s{0,99}(?:(?:window|self|top|document)\.){0,2}location"""
    r"""(?:(?:\.href)?\s{0,3}=|\.replace\()\s{0,3}["']([^"']{1,2000})["'][\s);]{0,99}</script"""
)


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1")


def is_redirect(response: Response) -> bool:
    return response.status in _REDIRECTS and bool(response.headers.get("Location"))


def retry_after(response: Response) -> float:
    """Return the seconds that a failing site asks us to wait, or 0. The header may hold a date."""
    asked = header(response, "retry-after").strip()
    if not asked or response.status < 400:
        return 0
    if asked.isdecimal():
        return int(asked[:9])
    now = rfc1123_to_epoch(header(response, "date")) or time.time()  # the site's clock may be wrong
    return max((rfc1123_to_epoch(asked) or 0) - now, 0)


def forward_of(response: Response, longest_delay: int, ignored_tags: Sequence[str]) -> str | None:
    """Return the URL that a page redirects to. Only an instant `Refresh` header counts on a page with much text."""
    if response.status != 200:
        return None
    asked = _REFRESH_HEADER.match(header(response, "refresh"))
    if asked and int(asked[1]) <= longest_delay and (int(asked[1]) == 0 or _says_little(response)):
        target = safe_url_string(asked[2].strip(), "latin-1", "latin-1")  # the bytes go back as they came
    else:
        target = _target_in_page(response, longest_delay, ignored_tags)
    onward = urljoin(response.url, target)
    return None if not target or safe_url_string(onward) == response.url else onward


def _says_little(response: Response) -> bool:
    return not _is_full_page(response) and len(_text(_source(response))) <= _STUB_CHARACTERS


def _target_in_page(response: Response, longest_delay: int, ignored_tags: Sequence[str]) -> str:
    """Return the target of a refresh tag, or of a script that only redirects."""
    if _is_full_page(response):
        return ""
    source = _without(ignored_tags, _source(response))
    refreshes = (_REFRESH_TARGET.search(tag) for tag in _REFRESH.findall(_NOT_TEXT.sub("", source)))
    targets = [html.unescape(found[2]) for found in refreshes if found and int(found[1]) <= longest_delay]
    targets += _SCRIPT_TARGET.findall(source)
    return targets[0].strip() if targets and len(_text(source)) <= _STUB_CHARACTERS else ""


def is_server_fault(response: Response) -> bool:
    return response.status >= 500 or response.status in (408, 429)


def is_passing_fault(response: Response) -> bool:
    return is_server_fault(response) and not is_challenge(response)


def has_lost_data(response: Response) -> bool:
    """Return whether the body is incomplete. A page that ends in `</html>` only had a wrong length."""
    return DATA_LOSS in response.flags and response.body.rstrip()[-7:].lower() != b"</html>"


def page_of(response: Response, asked: str, picture: bool = False) -> Page:
    """Return the response as a page. Raise `Failed` if it is neither a page nor the `picture` that was asked for."""
    status = response.status
    if status not in (404, 410) and is_challenge(response):
        raise Failed(GapKind.BLOCKED, message("fetch.challenge", status=status))
    if status in _REFUSALS:
        raise Failed(GapKind.BLOCKED, message("fetch.refused", status=status))
    if status == 407:
        raise Failed(GapKind.UNREACHABLE, message("fetch.proxy_fault", status=status))
    if is_passing_fault(response):
        raise Failed(GapKind.UNREACHABLE, message("fetch.site_fault", status=status))
    if is_redirect(response):
        raise Failed(GapKind.DEAD_LINK, message("fetch.redirects_off", status=status))
    if status >= 300:
        raise Failed(GapKind.DEAD_LINK, message("fetch.no_such_page", status=status))
    if _is_login_wall(response, asked):
        raise Failed(GapKind.BLOCKED, message("fetch.login"))
    headers = {name: value for name in _KEPT_HEADERS if (value := header(response, name))}
    if _NOT_PAGES.match(kind := headers.get("content-type", "")) and not (picture or has_signature(response.body)):
        raise Failed(GapKind.UNREADABLE, message("fetch.not_a_page", kind=kind.partition(";")[0][:80]))
    if has_lost_data(response):
        is_file = has_signature(response.body) or (kind and "html" not in kind.lower())
        if is_file or not response.body.strip():  # half a file is of no use
            raise broke_off()
        headers[BROKE_OFF] = "1"
    return Page(url=response.url, body=response.body, headers=headers)


def is_challenge(response: Response) -> bool:
    if header(response, "cf-mitigated") or header(response, "x-amzn-waf-action"):
        return True
    if response.status == 200 and _is_full_page(response):
        return False
    source = _source(response)
    text = _text(_without(["noscript"], source))
    if len(text) > _STUB_CHARACTERS:
        return False
    if response.status in (202, 412):
        return True
    return bool(_CHALLENGE.search(text)) or (len(text) < _STUB_CHARACTERS / 10 and _tests_for_scripts(source))


def _tests_for_scripts(source: str) -> bool:
    """Return whether the page sets a cookie and reloads. An app may do both too, but it loads script files."""
    return bool(_SETS_COOKIE.search(source) and _RELOADS.search(source)) and not _SCRIPT_FILE.search(source)


def _is_full_page(response: Response) -> bool:
    """Return whether the page is large or has many links. This saves decoding most pages."""
    return len(response.body) > _STUB_BYTES or response.body.lower().count(b"<a ") > _STUB_LINKS


def _is_login_wall(response: Response, asked: str) -> bool:
    """Return whether the page is little more than a login form. Many lists have a login box in a corner."""
    if response.url != asked and _names_login(response.url):
        return len(_text(_source(response))) < _LOGIN_CHARACTERS
    source = "" if _is_full_page(response) else _source(response)
    return bool(_PASSWORD.search(source)) and len(_text(source)) < _STUB_CHARACTERS / 2


def _names_login(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_LOGIN_URL.search(f"{(parts.hostname or '').partition('.')[0]}{parts.path}"))


def _source(response: Response) -> str:
    return decode(response.body, header(response, "content-type"))


def _without(tags: Sequence[str], source: str) -> str:
    for tag in map(re.escape, tags):
        source = re.sub(rf"(?is)<{tag}\b.*?(?:</{tag}>?|\Z)", "", source)
    return source


def _text(source: str) -> str:
    return " ".join(_TAG.sub(" ", _NOT_TEXT.sub(" ", source)).split())
