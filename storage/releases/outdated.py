"""Whether a published file still says what the database does."""

from pathlib import Path

from extraction.messages import Message, message
from storage.db.store import Store
from storage.people.people import everyone, last_decision
from storage.releases.releases import Release, asking_in, current_release, releases_of
from storage.review.approval import approved_content
from storage.runs.runs import all_runs


def outdated_files(store: Store) -> dict[Path, Message]:
    """Return each published file that still exists and is out of date, with the reason."""
    files = dict.fromkeys(Path(release.file) for release in releases_of(store))
    current = [release for file in files if file.exists() and (release := current_release(store, file))]
    if not (current := [release for release in current if release.number]):  # number 0 is the user's own file
        return {}
    values = approved_content(everyone(store))
    return {Path(release.file): reason for release in current if (reason := _why_outdated(store, release, values))}


def _why_outdated(store: Store, release: Release, values: str) -> Message | None:
    if names := ", ".join(sorted(asking_in(store, release).values())):
        return message("outdated.no_contact", names=names)
    if release.values or release.restores is not None:
        return message("outdated.changed") if release.values != values else None
    # A release of the first format has no hash of its values.
    last_change = max(last_decision(store), *(run.started for run in all_runs(store)))
    return message("outdated.older") if last_change > release.time else None
