"""A run's flags after decisions about single people."""

from tests.extraction.roles.test_doubts import PROFESSORS, TEN
from tests.extraction.roles.test_lists import cards


def test_the_flag_about_roles_is_counted_again(faculty):
    page = cards([*PROFESSORS, *["Zvejniekmeistars"] * 7], TEN, ["people"] * 10)
    (faculty.folder / "list.html").write_text(f"<title>Faculty and Staff</title>{page}", encoding="utf-8")
    faculty.crawl("list.html", "--url", "https://cs.example.edu/people", "-s", "FACULTY_PROFILES=0")

    def flags():
        return [flag["reason"] for flag in faculty.report()["runs"][0]["flags"]]

    assert flags() == [f"7 roles are in doubt, for example {TEN[3]}"]
    faculty("review", "edit", TEN[3], "role=staff")
    faculty("review", "reject", TEN[4])
    assert flags() == [f"5 roles are in doubt, for example {TEN[5]}"]
    for name in TEN[5:]:
        faculty("review", "edit", name, "role=staff")
    assert flags() == []
    faculty("review", "undo", TEN[8])
    assert flags() == [f"1 role is in doubt: {TEN[8]}"]
