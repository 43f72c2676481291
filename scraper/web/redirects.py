"""Going back to the page that a form was on."""

from flask import redirect, request
from werkzeug import Response


def back_to(path: str) -> Response:
    """Return a redirect to a path on this site, whatever a form put into it."""
    return redirect(request.host_url + (path.lstrip("/\\") if path.isprintable() else ""), 303)


def here() -> str:
    """Return the path of the page that the reader is on, which after a refused form is the one that sent it."""
    if request.method == "GET":
        return request.full_path.rstrip("?")
    referrer = request.referrer or ""
    return referrer.removeprefix(request.host_url[:-1]) if referrer.startswith(request.host_url) else "/"
