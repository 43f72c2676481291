"""The demo's database guards its files as any other does."""

from pathlib import Path

from tests.visitor import JIANG, crawled


def test_an_export_does_not_replace_a_file_that_the_demo_published(faculty):
    faculty("approve", crawled(JIANG))
    faculty("publish", "out.csv")
    Path("faculty.db").rename("faculty-demo.db")
    assert "is published" in faculty("export", "out.csv", "--db", "faculty-demo.db", status=1)
