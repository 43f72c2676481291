"""The checks of a sheet, which a crawl and a saved page share."""

from extraction.audit.sheet import no_mentors_gap, twice_flags
from extraction.people.person import Person
from extraction.records import Role

URL = "https://example.edu/people"


def rows(*emails):
    return [Person(id=str(n), name="Ann Lee", emails=(email,) if email else ()) for n, email in enumerate(emails)]


def test_a_name_twice_is_flagged_unless_the_page_tells_the_two_apart():
    [flag] = twice_flags(URL, rows("a@example.edu", None))
    assert flag.reason.params == {"n": 1, "names": "Ann Lee"}
    assert list(twice_flags(URL, rows("a@example.edu", "b@example.edu"))) == []


def test_a_sheet_with_only_other_roles_has_a_gap():
    staff = Person(id="s", name="Bo Chen", role=Role.STAFF)
    assert no_mentors_gap(URL, [staff]).reason.code == "source.no_mentors"
    assert no_mentors_gap(URL, [staff, *rows(None)]) is None
