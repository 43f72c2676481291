"""What changes the version of the rules, and so begins a new run where one would have been resumed."""

import shutil
from pathlib import Path

import pytest

from extraction import versions
from extraction.versions import file_versions

PACKAGE = Path(versions.__file__).parent


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__")))


@pytest.mark.parametrize("edited", ["data/*.txt", "lists/*.py"])
def test_an_edit_of_a_word_list_or_of_code_counts(copy, edited):
    with next(copy.glob(edited)).open("a") as file:
        file.write("new\n")
    assert file_versions(copy)["rules"] != file_versions(PACKAGE)["rules"]


def test_the_folder_and_the_line_ends_do_not_count(copy):
    for file in [*copy.rglob("*.py"), *copy.glob("data/*.txt")]:
        file.write_bytes(b"\r\n".join(file.read_bytes().replace(b"\r\n", b"\n").split(b"\n")))
    assert file_versions(copy) == file_versions(PACKAGE)


def test_every_file_that_a_version_names_exists():
    assert [name for names in versions._FILES.values() for name in names if not any(PACKAGE.glob(name))] == []
