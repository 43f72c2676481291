"""What an invocation is asked to crawl."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from extraction.discovery.schools import is_known_home, may_be_university
from extraction.document.outline import outline_of
from extraction.document.url_keys import url_key
from extraction.document.urls import without_fragment
from extraction.messages import message
from extraction.pipeline import describe, find_entries
from extraction.records import Affiliation, Page, filled
from scraper.fetching.page_notes import with_typed_url
from scraper.inputs.saved import SUFFIXES, is_workbook_of_people, saved_pages
from scraper.inputs.sources import GivenSource, listed_sources, start_url, typed_sources
from scraper.transport.ips import is_plainly_private
from storage.db.store import Store, now
from storage.errors import UserError, WrongUsage
from storage.runs.pages import Fetch, fetched_urls
from storage.runs.runs import Listing, all_sources, newest_runs

_URL_LISTS = (".txt", ".csv", ".tsv", ".xlsx", ".xls")


@dataclass(frozen=True)
class Start:
    """One source. `fetches` are used in place of the network, and `lists` are more pages to start from."""

    url: str
    given: Affiliation = field(default_factory=Affiliation)
    fetches: Sequence[Fetch] = ()
    lists: Sequence[str] = ()
    from_last_run: bool = False  # keep the pages that the last run got, and fetch only the rest
    listing: Listing | None = None


@dataclass(frozen=True)
class Wanted:
    """One school of a university, or all of them. `place` is the university's name or URL."""

    place: str
    school: str | None = None
    given: Affiliation = field(default_factory=Affiliation)
    retry_gaps: bool = False
    otherwise: Start | None = None  # what to crawl if the URL turns out to be no university's
    earlier: Listing | None = None  # in a refresh, which looks only for schools that are new or have moved


@dataclass(frozen=True)
class Plan:
    """If a run of the same job ended after `asked`, another process did this work, so it isn't done again."""

    starts: Sequence[Start] = ()
    saved: Sequence[Page] = ()
    given: Affiliation = field(default_factory=Affiliation)
    recorded_answers: bool = False  # a replay: no call is made
    asked: str = field(default_factory=now)
    universities: Sequence[Wanted] = ()


def sources_from(places: Sequence[str], url_list: Path | None = None) -> list[GivenSource]:
    return [*typed_sources(places), *(listed_sources(url_list) if url_list else ())]


def plan_for(sources: Sequence[GivenSource], given: Affiliation, retry_gaps: bool, saved: Sequence[Page] = ()) -> Plan:
    if not sources and not saved and given.university:
        sources, given = typed_sources([given.university]), given.model_copy(update={"university": None})
    if not sources and not saved:
        raise WrongUsage(message("crawl.no_start_url"))
    starts, universities = {}, []
    for url, own in sources:
        if not url:
            universities.append(_by_name(own, given, retry_gaps))
            continue
        start = Start(url, given.model_copy(update=filled(own).model_dump(exclude_none=True)), from_last_run=retry_gaps)
        if may_be_university(url):
            universities.append(Wanted(url, start.given.school, start.given, retry_gaps, otherwise=start))
        else:
            starts[url_key(url)] = start
    return Plan(list(starts.values()), saved, given, universities=universities)


def _by_name(names: Affiliation, given: Affiliation, retry_gaps: bool) -> Wanted:
    school = names.school or names.department or given.school
    department = names.department if names.school else None
    return Wanted(str(names.university), school, filled(Affiliation(department=department), given), retry_gaps)


def without_known_schools(plan: Plan, store: Store) -> Plan:
    """Return the plan with a plain start for each URL that is a source already, unless it is a university's home."""
    known = set(map(url_key, all_sources(store))) if plan.universities else set()
    starts, universities = {url_key(start.url): start for start in plan.starts}, []
    for wanted in plan.universities:
        if wanted.otherwise and url_key(wanted.place) in known and not is_known_home(wanted.place):
            starts[url_key(wanted.place)] = wanted.otherwise
        else:
            universities.append(wanted)
    return replace(plan, starts=list(starts.values()), universities=universities)


def plan_for_places(
    places: Sequence[str], url_list: Path | None, saved_from: str | None, given: Affiliation, retry_gaps: bool
) -> Plan:
    """Return the plan for any mix of names, URLs, saved pages and folders of them."""
    files = [place for place in places if _is_file(place)]
    urls = [place for place in places if place not in files]
    return plan_for(sources_from(urls, url_list), given, retry_gaps, _saved(files, saved_from))


def plan_for_public_places(
    places: Sequence[str], url_list: Path | None, given: Affiliation, retry_gaps: bool, allow_private: bool
) -> Plan:
    """Return the plan for names and URLs that may not be the user's own. None of them is taken for a file.

    A plainly private URL is refused now, so that it doesn't become a source. The guard stops the others.
    """
    sources = sources_from(places, url_list)
    for url, _ in () if allow_private else sources:
        if url and is_plainly_private(urlsplit(url).hostname or ""):
            raise UserError(message("mcp.private", url=url))
    return plan_for(sources, given, retry_gaps)


def _is_file(place: str) -> bool:
    if "://" in place:
        return False
    path = Path(place)
    if path.suffix.lower() in _URL_LISTS and path.exists() and not is_workbook_of_people(path):
        raise WrongUsage(message("crawl.is_url_list", file=place))
    # `cs.example.edu/people.htm` is a URL without its scheme; `people.htm` and `saved/people.htm` are files.
    in_no_host = len(path.parts) == 1 or "." not in path.parts[0].strip(".")
    return path.exists() or (path.suffix.lower() in SUFFIXES and in_no_host)


def _saved(files: list[str], url: str | None) -> list[Page]:
    pages = [page for file in files for page in saved_pages(Path(file))]
    if not url:
        return pages
    if len(files) != 1 or Path(files[0]).is_dir():
        raise WrongUsage(message("crawl.url_without_file"))
    return [with_typed_url(pages[0], start_url(url)), *pages[1:]]


def starts_of(plan: Plan, store: Store) -> list[Start]:
    """Return the plan's starts, with its saved pages.

    A saved page goes to every source whose last run asked for it. The other lists become new sources, one for each
    site.
    """
    starts = {start.url: start for start in plan.starts}
    if not plan.saved:
        return list(starts.values())
    saved = {url_key(page.url): page for page in plan.saved}
    fetches = [Fetch(page.url, False, page) for page in plan.saved]
    listing = _people_on_lists(plan.saved)
    unclaimed = list(listing)
    for run in newest_runs(store):
        if wanted := {url_key(url): url for url in fetched_urls(store, run.id) if url_key(url) in saved}:
            claimed = [url for url in unclaimed if url_key(without_fragment(url)) in wanted]
            fills = [Fetch(url, False, saved[key]) for key, url in wanted.items()]
            more = [url for url in claimed if url_key(url) not in wanted]  # pages that were saved under one URL
            starts[run.source] = Start(run.source, plan.given, fetches + fills, more, True)
            unclaimed = [url for url in unclaimed if url not in claimed]
    sites = _by_site(unclaimed)
    # A site with no people is probably a frame, such as a map. Keep it only if nothing else was given.
    peopled = [site for site in sites if any(map(listing.get, site))] or (sites if not starts else [])
    return list((starts | {first: Start(first, plan.given, fetches, more) for first, *more in peopled}).values())


def _people_on_lists(saved: Sequence[Page]) -> dict[str, int]:
    """Return the number of people on each saved page. Skip the pages that another page links to as profiles."""
    people, profiles = {}, set()
    for page in saved:
        ruled = find_entries(outline_of(page))
        people[page.url] = len(ruled.entries)
        links = (describe(ruled, entry).profile_url for entry in ruled.entries)
        profiles |= {url_key(link) for link in links if link} - {url_key(page.url)}
    return {url: count for url, count in people.items() if url_key(url) not in profiles} or people


def _by_site(urls: Sequence[str]) -> list[list[str]]:
    sites: dict[str, list[str]] = defaultdict(list)
    for url in sorted(urls, key=lambda url: (len(url), url)):
        sites[urlsplit(url).netloc or url.rpartition("/")[0]].append(url)
    return list(sites.values())
