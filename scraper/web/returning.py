"""Going back to the page that a form was on."""

from flask import redirect, request
from werkzeug import Response


def back_to(path: str) -> Response:
    """Return a redirect to a path on this site, whatever a form put into it."""
    return redirect(request.host_url + (path.lstrip("/\\") if path.isprintable() else ""), 303)
