import base64
import plistlib

import pytest

from extraction.document.outline import outline_of
from scraper.inputs.saved import saved_pages
from storage.errors import UserError

URL = "https://cs.example.edu/list?a=1&b=2"
MARK = f"<!-- saved from url=(0035){URL} -->"
ARCHIVE = f"""From: <Saved by Blink>
Snapshot-Content-Location: {URL}
Content-Type: multipart/related; type="text/html"; boundary="B"

--B
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: {URL}

<p>=E7=8E=8B=
=E8=8A=B3<iframe src=3D"cid:frame"></iframe>
--B
Content-Type: text/css

p {{}}
--B
Content-Type: text/html; charset=gbk
Content-Transfer-Encoding: base64

{base64.b64encode("<p>李明".encode("gbk")).decode()}
--B--
"""


def read(path):
    return [(page.url, *(line.text for line in outline_of(page).lines)) for page in saved_pages(path)]


@pytest.mark.parametrize(
    "note",
    [
        MARK,
        f"<!--\n Page saved with SingleFile \n url: {URL} \n-->",
        f'<link rel=canonical href="{URL}">',
        f'<meta property=og:url content="{URL}">',
    ],
)
@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_page_tells_where_it_came_from(tmp_path, note, encoding):
    (file := tmp_path / "list.html").write_bytes(f"{note}<p>王芳教授".encode(encoding))
    assert read(file) == [(URL, "王芳教授")]


@pytest.mark.parametrize(("line_end", "encoding"), [("\r\n", "utf-8"), ("\r", "utf-8-sig"), (" \n", "utf-16")])
def test_an_archive_gives_its_frames_too(tmp_path, line_end, encoding):
    (file := tmp_path / "list.mhtml").write_bytes(ARCHIVE.replace("\n", line_end).encode(encoding))
    assert read(file) == [(URL, "王芳"), (f"{URL}#saved-2", "李明")]


def test_safaris_archive(tmp_path):
    archive = {"WebMainResource": {"WebResourceURL": URL, "WebResourceData": b"<p>Ann Lee"}}
    (file := tmp_path / "list.webarchive").write_bytes(plistlib.dumps(archive, fmt=plistlib.FMT_BINARY))
    assert read(file) == [(URL, "Ann Lee")]


def test_a_folder_gives_each_page_once_with_its_own_frames_only(tmp_path):
    files = {
        "saved/1.html": f"{MARK}<p>Ann Lee<iframe src='./1_files/the%20list.html'></iframe>"
        "<iframe src=../private.html></iframe>",
        "saved/1_files/the list.html": "<p>Bo Chan<iframe src='the list.html'></iframe>",
        "saved/1_files/advert.html": "<p>Buy",
        "saved/2.HTM": f"{MARK}<p>Cy Diaz",
        "saved/2 copy.htm": f"{MARK}<p>Cy Diaz",
        "saved/._2.htm": "",
        "saved/notes.txt": "",
        "private.html": "<p>Secret",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    frame = (tmp_path / "saved/1_files/the list.html").resolve().as_uri()
    assert read(tmp_path / "saved") == [(URL, "Ann Lee"), (frame, "Bo Chan"), (f"{URL}#saved-2", "Cy Diaz")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG<a", "holds no web page"),
        (ARCHIVE[:-40].encode(), "is incomplete"),
        (b"bplist00", "is damaged"),
    ],
)
def test_a_bad_file_is_refused_by_cause(tmp_path, data, cause):
    (file := tmp_path / "list.html").write_bytes(data)
    with pytest.raises(UserError, match=cause):
        saved_pages(file)


def test_a_folder_with_no_page(tmp_path):
    with pytest.raises(UserError, match="holds no saved page"):
        saved_pages(tmp_path)
