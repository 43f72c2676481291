"""Going back to the page that a form was on."""

from flask import redirect, request
from werkzeug import Response


def back_to(path: str) -> Response:
    """Return a redirect to the path. It stays on this site, whatever the form sent."""
    return redirect(request.host_url + (path.lstrip("/\\") if path.isprintable() else ""), 303)


def here() -> str:
    """Return the path of the page that the user is on. After a refused form, that is the page that sent it."""
    if request.method == "GET":
        return request.full_path.rstrip("?")
    referrer = request.referrer or ""
    return referrer.removeprefix(request.host_url[:-1]) if referrer.startswith(request.host_url) else "/"
