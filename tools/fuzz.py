"""Coverage-guided fuzzing of everything that reads a stranger's bytes.

    pip install atheris
    python -m tools.fuzz decoding -max_total_time=600      # or: outline, emails, answers, xlsx, docx, pdf

Keep an input that it finds in `FOUND`, which tests/test_fuzz.py runs with the same checks.
"""

import asyncio
import io
import re
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from tools import attached_files as files

FIXTURES = Path(__file__).parent.parent / "fixtures"
FOUND: dict[str, list[bytes]] = {
    "decoding": [b"\n\x00\xbdd><meta", b"\n<meta charset=hex>\xe9", b"text/html; charset=idna\n\xe9"],
}
ROWS = [("姓名", "职称", "邮箱"), ("林知远", "教授", "lin@example.edu"), ("沈若溪", "讲师", "shen@example.edu")]
NEXT_MEMBER = b"\x1c"


def decoding(data: bytes) -> None:
    from extraction.document.decode import decode

    content_type, _, body = data.partition(b"\n")
    decode(body, content_type.decode("latin-1")).encode()
    clean = b"<p>" + data.decode(errors="ignore").encode() + b"</p>"
    assert decode(clean, "text/html; charset=utf-8") == clean.decode("utf-8-sig")


def outline(data: bytes) -> None:
    """And all that is read from it, as a list and as a profile."""
    from extraction.discovery.affiliation import affiliation_of
    from extraction.discovery.leads import Arrival
    from extraction.discovery.lists import find_lists
    from extraction.document.outline import outline_of
    from extraction.records import Page
    from extraction.saved_page import extract

    page = Page(url="https://cs.example.edu/people/", body=data)
    read = outline_of(page)
    assert all(line.text and "\x1b" not in line.text for line in read.lines)
    affiliation_of(read)
    assert all(link.url.lower().startswith("http") for link in find_lists(read, Arrival(page.url), ()).links)
    for name in (None, "Ann Lee"):
        found = asyncio.run(extract(page, None, name))
        assert found.people or found.gaps
        assert all(person.name and person.model_dump_json() for person in found.people)


def emails(data: bytes) -> None:
    from extraction.document.outline import outline_of
    from extraction.fields.emails import emails_in, own_emails
    from extraction.records import Page

    lines = outline_of(Page(url="https://cs.example.edu/", body=b"<p>" + data)).lines
    found = {address.email for address in emails_in(lines)}
    assert all(re.fullmatch(r"[^@\s<>]+@[^@\s<>]+\.[^@\s<>.]+", email) for email in found), found
    assert set(own_emails("Ann Lee", lines).emails) <= found


def answers(data: bytes) -> None:
    from extraction.llm.ledger import Answer, Finish
    from extraction.llm.parsing import reply_of

    for finish in (Finish.STOP, Finish.LENGTH):
        reply = reply_of(Answer(key="key", content=data.decode(errors="replace"), finish=finish))
        assert reply.count >= 0 and (reply.usable or not reply.candidates)
        assert all(candidate.name.encode() for candidate in reply.candidates)


def xlsx(data: bytes) -> None:
    _attachment(_zipped_as("xlsx", data))


def docx(data: bytes) -> None:
    _attachment(_zipped_as("docx", data))


def pdf(data: bytes) -> None:
    _attachment(data)


def _attachment(body: bytes) -> None:
    from extraction.records import Page
    from extraction.saved_page import extract

    found = asyncio.run(extract(Page(url="https://cs.example.edu/list.pdf", body=body), None))
    assert found.people or found.gaps
    assert all(person.name and person.model_dump_json() for person in found.people)


def _zipped_as(kind: str, data: bytes) -> bytes:
    """The input is the members' XML, since a changed byte of a zip file only breaks its checksum."""
    return files.zipped(_members(kind) | dict(zip(_members(kind), data.split(NEXT_MEMBER), strict=False)))


@cache
def _members(kind: str) -> dict[str, bytes]:
    if kind == "xlsx":
        body = files.xlsx(("师资名单",), *ROWS, merged=["A1:C1"])
    else:
        link = '<w:hyperlink r:id="a"><w:r><w:t>顾明川</w:t></w:r></w:hyperlink>'
        table = files.word_table(*ROWS, ("唐雨桐", None, ""))
        body = files.docx(files.paragraph("教授"), files.paragraph(link), table, links={"a": "https://example.edu/a"})
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not re.search("theme|styles|docProps", name)}


TARGETS = {target.__name__: target for target in (decoding, outline, emails, answers, xlsx, docx, pdf)}


def seeds(target: str) -> list[bytes]:
    if target == "answers":
        answer = (
            b'{"candidate_count": "1", "candidates": [{"name": "Ann\\u0020Lee", "role": "faculty", "research": ["x"]}]}'
        )
        return [answer, b"<think>{}</think>\n```json\n" + answer + b"\n```"]
    if target in ("xlsx", "docx"):
        return [NEXT_MEMBER.join(_members(target).values())]
    if target == "pdf":
        return [files.pdf(["师资名单", *ROWS], ruled=ruled) for ruled in (True, False)]
    header = b"text/html; charset=gbk\n" if target == "decoding" else b""
    return [header + page.read_bytes()[:6000] for page in sorted(FIXTURES.glob("*/page.html"))]


def main() -> None:
    import atheris

    target = sys.argv.pop(1)
    with atheris.instrument_imports(include=["extraction"]):
        for seed in seeds(target)[:2]:  # imports what the target needs
            TARGETS[target](seed)

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds(target)):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, corpus], TARGETS[target])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
