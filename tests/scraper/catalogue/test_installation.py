import json
import sys
from importlib.metadata import Distribution

import pytest

from extraction.gaps import Gap, GapKind
from extraction.messages import message
from scraper.catalogue import words
from scraper.catalogue.installation import install_command

METADATA = """Name: faculty-scraper
Requires-Dist: scrapy>=2
Requires-Dist: driver==1.0; extra == 'browser'
Requires-Dist: reader>=2; extra == 'ocr'
"""
RECEIPT = '[tool]\nrequirements = [{ name = "faculty-scraper", extras = ["ocr"] }]'
FROM_GIT = json.dumps({"url": "https://git.example.edu/scraper", "vcs_info": {"vcs": "git"}})


@pytest.mark.skipif(sys.platform == "win32", reason="the quoting is a POSIX shell's")
@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({}, "/env/python -m pip install driver==1.0"),
        ({"env/info/INSTALLER": "uv\n"}, "uv pip install --python /env/python driver==1.0"),
        ({"env/pipx_metadata.json": "{}", "env/info/INSTALLER": "uv"}, "pipx inject env driver==1.0"),
        ({"env/installed": "", "Makefile": ""}, "make -C FOLDER browser"),
        ({"env/uv-receipt.toml": ""}, "uv tool install --force 'faculty-scraper[browser]'"),
        (
            {"env/uv-receipt.toml": RECEIPT, "env/info/direct_url.json": FROM_GIT},
            "uv tool install --force 'faculty-scraper[browser,ocr] @ git+https://git.example.edu/scraper'",
        ),
    ],
)
def test_the_command_fits_the_installation(tmp_path, monkeypatch, files, command):
    monkeypatch.setattr(sys, "executable", "/env/python")
    (tmp_path / "env/info").mkdir(parents=True)
    for name, text in (files | {"env/info/METADATA": METADATA}).items():
        (tmp_path / name).write_text(text)
    found = install_command("browser", tmp_path / "env", Distribution.at(tmp_path / "env/info"))
    assert found == command.replace("FOLDER", str(tmp_path))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_remedy_gives_it(language):
    remedy = Gap(kind=GapKind.NEEDS_BROWSER, url="https://cs.example.edu/", reason=message("browser.no_extra")).remedy
    assert install_command("browser") in words(remedy, language)
