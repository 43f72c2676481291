"""Protecting the page from other sites, since it can use an API key and replace files."""

import re

from flask import Response, request
from werkzeug.exceptions import Forbidden

_OUR_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # under no-referrer, our own forms would send `Origin: null`
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def refuse_other_sites() -> Response | None:
    """Refuse a post from another site, and a request with another site's Host name that points at loopback."""
    host = request.headers.get("Host", "").lower()
    is_ours = request.method in ("GET", "HEAD") or request.headers.get("Origin") == f"http://{host}"
    if _OUR_HOST.fullmatch(host) and is_ours:
        return None
    text = (
        "Refused: open the URL that `faculty serve` printed, and use the forms there.\n"
        "已拒绝：请打开 faculty serve 显示的地址，并使用该页面上的表单。\n"
    )
    return Response(text, Forbidden.code, mimetype="text/plain")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
