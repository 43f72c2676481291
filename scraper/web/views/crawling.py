"""Starting, watching, stopping and resuming crawls."""

import asyncio
from collections.abc import Mapping, Sequence

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from extraction.discovery.schools import is_known_home
from extraction.document.urls import web_url
from extraction.records import Affiliation, Paused, filled
from extraction.text.normalising import plain
from extraction.versions import code_versions
from scraper.config import Config
from scraper.inputs.sources import GivenSource, is_name, start_url
from scraper.web import context
from scraper.web.crawls import Order, Upload, pasted_sources
from scraper.web.language import Refused, error_text, shown, t
from scraper.web.progress import progress_of
from scraper.web.providers import NONE, PROVIDERS, configured_reader, provider_at, reader_settings
from storage.errors import UserError
from storage.runs.pages import fetched_urls
from storage.runs.runs import UNFINISHED, Run, State, find_run, latest_invocation, request_stop, runs_in

blueprint = Blueprint("crawling", __name__)

_LINES_SHOWN = 5
_READER_FIELDS = ("provider", "base_url", "model", "budget")


@blueprint.get("/")
def home() -> str:
    config = context.shared().config
    return _home(_last_reader() | {"profiles": "on" if config.profiles else "", "urls": request.args.get("urls", "")})


def _home(form: Mapping[str, str], problem: str | None = None) -> str:
    return render_template("crawl.html", form=form, problem=problem, **_reader_choices(), **_progress_values())


def _progress_values() -> dict[str, object]:
    shared = context.shared()
    found = progress_of(context.store_if_any(), shared.crawls, shared.kept)
    return {"progress": found, "crawl_error": shared.crawls.error, "runs": context.runs()}


def _reader_choices() -> dict[str, object]:
    config = context.shared().config
    key_host = config.model.host if config.model and config.model.api_key.get_secret_value() else None
    return {"providers": PROVIDERS, "key_host": key_host, "budget": config.budget.tokens}


def _last_reader() -> dict[str, str]:
    return context.shared().last_reader or configured_reader(context.shared().config)


def _typed() -> dict[str, str]:
    """Return the values that the form may show again. Leave out the key, and a URL with a password."""
    return {
        name: text for name, text in request.form.items() if name != "key" and (name != "base_url" or "@" not in text)
    }


@blueprint.get("/progress")
def progress() -> str:
    return render_template("progress.html", **_progress_values())


@blueprint.post("/")
def start() -> ResponseReturnValue:
    form = request.form
    given = Affiliation(**{name: plain(form.get(name, "")) or None for name in Affiliation.model_fields})
    try:
        if not form.get("urls", "").strip():
            raise Refused("error.no_urls")
        pasted, unread = pasted_sources(form["urls"])
        sources = [GivenSource(url, filled(own, given)) for url, own in pasted]
        answer = _launch(
            Order(sources, _settings() | {"FACULTY_PROFILES": str("profiles" in form)}, saved=_uploads()[:1])
        )
        if unread:
            context.tell("crawl.unread", "warn", n=len(unread), lines=" · ".join(unread[:_LINES_SHOWN]))
        return answer
    except UserError as error:
        return _home(_typed(), error_text(error)), 400


@blueprint.post("/schools")
def schools() -> ResponseReturnValue:
    """Show the university's schools, to be ticked."""
    place, config = plain(request.form.get("place", "")), context.shared().config
    form = _last_reader() | {"profiles": "on" if config.profiles else "", "place": place}
    try:
        if not place:
            raise Refused("campus.no_name")
        found = context.shared().crawls.schools_of(place)
    except UserError as error:
        return _home(form, error_text(error)), 400
    names = list(dict.fromkeys(school["name"] for school in found["schools"]))
    return _schools(form | {"url": found["url"], "university": found["university"] or place}, names)


def _schools(form: Mapping[str, str], names: Sequence[str], problem: str | None = None) -> str:
    ticked = request.form.getlist("ticked")
    return render_template("schools.html", form=form, names=names, ticked=ticked, problem=problem, **_reader_choices())


@blueprint.post("/schools/start")
def start_schools() -> ResponseReturnValue:
    form = request.form
    url, listed = form.get("url", ""), form.getlist("listed")
    try:
        chosen = map(plain, listed if "all" in form else form.getlist("ticked"))
        if not (ticked := list(filter(is_name, chosen))):  # a name from a page must never pass for a URL
            raise Refused("campus.none_ticked")
        is_whole = len(ticked) == len(listed) and is_known_home(url)  # a refresh then adds new schools
        names = [start_url(url), *([] if is_whole else ticked)]
        return _launch(Order([], _settings() | {"FACULTY_PROFILES": str("profiles" in form)}, names=names))
    except UserError as error:
        return _schools(_typed(), listed, error_text(error)), 400


def _settings() -> dict[str, str]:
    tokens = request.form.get("budget", "").strip()
    budget = {"FACULTY_BUDGET_TOKENS": tokens} if tokens else {}
    return reader_settings(context.shared().config, request.form) | budget


def _uploads() -> list[Upload]:
    return [Upload(file.filename or "", file.read()) for file in request.files.getlist("saved") if file]


def _launch(order: Order) -> ResponseReturnValue:
    if order.saved and len(order.sources) > 1:
        raise Refused("error.one_address")
    shared, store = context.shared(), context.store_if_any()
    shared.crawls.start(order, latest_invocation(store) if store else None)
    shared.last_reader.clear()
    shared.last_reader.update({name: text for name, text in _typed().items() if name in _READER_FIELDS})
    return redirect(url_for(".home"), 303)


@blueprint.post("/models")
def models() -> dict[str, object]:
    """Return the names of the models that the form's endpoint serves, as suggestions."""
    from extraction.llm.listing import served_models

    try:
        settings = reader_settings(context.shared().config, request.form.to_dict() | {"model": "any"})
        model = Config.from_values(settings).model
        names = asyncio.run(served_models(model)) if model else []
    except UserError as error:
        return {"models": [], "said": error_text(error)}
    except Paused as paused:
        return {"models": [], "said": shown(paused.pause.reason)}
    return {"models": names, "said": t("reader.models_found", n=len(names))}


@blueprint.post("/stop")
def stop() -> ResponseReturnValue:
    request_stop(context.store())
    return redirect(url_for(".home"), 303)


@blueprint.route("/refresh", methods=["GET", "POST"])
def refresh() -> ResponseReturnValue:
    """Crawl every source again, or the one that is named. The form is only needed to ask for a model's key."""
    source = request.args.get("source")
    if not (runs := [run for run in context.runs() if web_url(run.source) and source in (None, run.source)]):
        raise Refused("refresh.no_source")
    form = next((_reader_of(run) for run in reversed(runs) if run.settings.get("FACULTY_MODEL")), {"provider": NONE})
    try:
        if request.method == "POST":
            named = [GivenSource(source, Affiliation())] if source else []
            return _launch(Order(named, _settings(), is_refresh=True))
    except UserError as error:
        return render_template(
            "refresh.html", form=_typed(), runs=runs, problem=error_text(error), **_reader_choices()
        ), 400
    return render_template("refresh.html", form=form, runs=runs, **_reader_choices())


@blueprint.route("/runs/<run_id>/again", methods=["GET", "POST"])
def again(run_id: str) -> ResponseReturnValue:
    """Resume a run, retry its gaps, or fill a gap with a saved page. Ask for the key again, since we keep none."""
    run = find_run(context.store(), run_id)
    if not web_url(run.source):
        raise Refused("error.from_files")
    if request.method != "POST":
        return _again(run, _reader_of(run))
    try:
        return _launch(_order_for(run))
    except UserError as error:
        return _again(run, _typed(), error_text(error)), 400


def _again(run: Run, form: Mapping[str, str], problem: str | None = None) -> str:
    return render_template(
        "again.html",
        form=form,
        problem=problem,
        run=run,
        resuming=run.state in UNFINISHED,
        gap_url=request.args.get("gap"),
        profiles="profiles" in request.args,
        outdated=not code_versions().items() <= run.versions.items(),
        **_reader_choices(),
    )


def _reader_of(run: Run) -> dict[str, str]:
    """Return the form's values for the run's model. No base URL is guessed, since the key would go there."""
    if not (model := run.settings.get("FACULTY_MODEL")):
        return {"provider": NONE}
    configured = configured_reader(context.shared().config)
    url = run.base_url or (configured["base_url"] if configured.get("model") == model else "")
    cap = "" if run.token_cap is None else str(run.token_cap)
    return {"provider": provider_at(url), "base_url": url, "model": model, "budget": cap}


def _order_for(run: Run) -> Order:
    """Return what to crawl. If the model is the same, the run's settings win, since only the same job resumes it."""
    chosen = _settings()
    same_model = chosen["FACULTY_MODEL"] == run.settings.get("FACULTY_MODEL")
    settings = chosen | run.settings if same_model else run.settings | chosen
    if "gap" in request.args or "profiles" in request.args:
        if not (saved := _uploads()):
            raise Refused("error.no_file")
        if gap_url := request.args.get("gap"):
            return Order([GivenSource(start_url(gap_url), Affiliation())], settings, saved=saved[:1])
        return Order([], settings, saved=saved, wanted=fetched_urls(context.store(), run.id))
    if run.state not in UNFINISHED:
        return Order([GivenSource(run.source, run.given)], settings, retry_gaps=True)
    return Order([GivenSource(each.source, each.given) for each in _begun_with(run)], settings)


def _begun_with(run: Run) -> list[Run]:
    """Return the runs to resume with this one. All runs of the latest crawl resume together."""
    store = context.store()
    latest = runs_in(store, latest_invocation(store))
    together = latest if any(each.id == run.id for each in latest) else [run]
    return [each for each in together if web_url(each.source) and each.state is not State.REJECTED]
