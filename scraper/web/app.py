"""Creating the Flask app."""

import mimetypes
import secrets

from flask import Flask, render_template, request
from jinja2 import StrictUndefined
from werkzeug import Response
from werkzeug.exceptions import HTTPException, InternalServerError, NotFound, RequestEntityTooLarge

from extraction.document.urls import web_url
from extraction.records import SCHOLARLY_IDS, Field, Recruiting, Role, Supervises
from extraction.text.privacy import redact
from scraper.catalogue import LANGUAGES
from scraper.config import Config
from scraper.inputs.saved import PAGE_SUFFIXES, SUFFIXES
from scraper.output import phrases
from scraper.web import context, guards, language
from scraper.web.crawls import Crawls
from scraper.web.language import error_text, t, term
from scraper.web.quotes import highlighted
from scraper.web.redirects import back_to, here
from scraper.web.views import (
    crawling,
    mentors,
    people,
    releases,
    reviewing,
    rulings,
    run_people,
    runs,
    shortlist,
    sources,
    tracker,
)
from storage.errors import StorageError, UserError
from storage.review.reviews import undoable, version_of
from storage.roster import Roster

_LARGEST_POST = 64 * 2**20  # a page saved as one file, with its pictures
_A_YEAR = 365 * 24 * 60 * 60


def create_app(config: Config, crawls: Crawls) -> Flask:
    # Windows' registry may give them another type, and `nosniff` would then block them.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)
    app = Flask(__name__)
    app.secret_key = secrets.token_bytes()  # signs the cookie that carries a notice to the next page
    app.config.update(MAX_CONTENT_LENGTH=_LARGEST_POST, SESSION_COOKIE_NAME="faculty", SESSION_COOKIE_SAMESITE="Strict")
    app.extensions["faculty"] = context.Shared(config, crawls, Roster(config.db))
    app.before_request(guards.refuse_other_sites)
    app.after_request(guards.add_headers)
    app.teardown_request(context.close_store)
    app.register_error_handler(UserError, _user_error)
    app.register_error_handler(HTTPException, _http_error)
    app.add_url_rule("/language", "language", _switch_language, methods=["POST"])
    for view in (
        crawling,
        mentors,
        people,
        shortlist,
        tracker,
        reviewing,
        runs,
        run_people,
        rulings,
        sources,
        releases,
    ):
        app.register_blueprint(view.blueprint)
    _configure_templates(app, config)
    return app


def _configure_templates(app: Flask, config: Config) -> None:
    jinja = app.jinja_env
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.globals.update(t=t, language=language.language, held_count=_held_count, money=config.money, request=request)
    jinja.globals.update(Field=Field, Role=Role, Supervises=Supervises, Recruiting=Recruiting)
    jinja.globals.update(version_of=version_of, undoable=undoable, changed_by=phrases.changed_by, here=here)
    jinja.globals.update(
        SCHOLARLY_IDS=SCHOLARLY_IDS, tally=phrases.tally, field_name=phrases.field_name, value_words=phrases.value_words
    )
    jinja.globals.update(column_heading=phrases.heading)
    jinja.globals.update(list_suffixes=",".join(SUFFIXES), profile_suffixes=",".join(PAGE_SUFFIXES))
    jinja.filters.update(term=term, words=language.shown, highlighted=highlighted, redact=redact, when=phrases.when)
    jinja.tests.update(web_url=lambda text: bool(web_url(text)))
    jinja.filters.update(web_url=web_url, number="{:,}".format)


def _held_count() -> int:
    """Return the number of held people for the menu, or 0 if the database is broken."""
    try:
        return len(context.held())
    except StorageError:
        return 0


def _switch_language() -> Response:
    response = back_to(request.form.get("back", ""))
    if (chosen := request.form.get("language", "")) in LANGUAGES:
        response.set_cookie(language.COOKIE, chosen, max_age=_A_YEAR, httponly=True, samesite="Lax")
    return response


def _user_error(error: UserError) -> tuple[str, int]:
    return render_template("error.html", problem=error_text(error)), 503 if isinstance(error, StorageError) else 400


def _http_error(error: HTTPException) -> tuple[str, int]:
    keys = {NotFound: "error.not_found", InternalServerError: "error.ours", RequestEntityTooLarge: "error.too_large"}
    problem = t(keys.get(type(error), "error.bad_form"))
    return render_template("error.html", problem=problem), error.code or 500
