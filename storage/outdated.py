"""Whether a published file still says what the database does."""

from pathlib import Path

from extraction.messages import Message, message
from storage.gate import approved_content
from storage.people import everyone, last_decision
from storage.releases import asking_in, current_release, releases_of
from storage.runs import all_runs
from storage.store import Store


def outdated_files(store: Store) -> dict[Path, Message]:
    """Return each published file that is out of date, with the reason. One that was deleted misleads nobody."""
    files = dict.fromkeys(Path(release.file) for release in releases_of(store))
    current = [release for file in files if file.exists() and (release := current_release(store, file))]
    if not (current := [release for release in current if release.number]):
        return {}
    values, reasons = approved_content(everyone(store)), {}
    for release in current:
        if names := ", ".join(sorted(asking_in(store, release).values())):
            reasons[Path(release.file)] = message("outdated.no_contact", names=names)
        elif release.values or release.restores is not None:
            reasons |= {Path(release.file): message("outdated.changed")} if release.values != values else {}
        elif max(last_decision(store), *(run.started for run in all_runs(store))) > release.time:
            # A release of the first format has no hash of its values.
            reasons[Path(release.file)] = message("outdated.older")
    return reasons
