"""Office files and their XML parts. Names match in any namespace, since strict files use different ones."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from extraction.document.elements import Element

ZIP = b"PK\x03\x04"
COMPOUND = b"\xd0\xcf\x11\xe0"  # Office's old container, which also wraps a new file that has a password
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


class Relation(NamedTuple):
    """`kind` is such as `styles` or `hyperlink`, and `target` is a URL or the name of another part."""

    kind: str
    target: str


def is_office_file(body: bytes) -> bool:
    return body.startswith((ZIP, COMPOUND))


def is_encrypted(body: bytes) -> bool:
    """Return whether it is an XLSX or DOCX file with a password."""
    return body.startswith(COMPOUND) and _ENCRYPTED in body


def unpacked(body: bytes) -> dict[str, bytes]:
    """Return every part of an XLSX or DOCX file, by name."""
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def is_xml(name: str) -> bool:
    """Return whether a member holds text or structure. Photos and fonts don't, and are never unpacked."""
    return name.lower().endswith((".xml", ".rels"))


def _has_part(archive: zipfile.ZipFile, name: str) -> bool:
    return is_xml(name) and name in archive.NameToInfo


def part(archive: zipfile.ZipFile, name: str) -> Element:
    """Return the part's root, or an empty element if the file has no such part."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(name) if _has_part(archive, name) else b"<none/>", parser)


def streamed(archive: zipfile.ZipFile, name: str, *tags: str) -> Iterator[Element]:
    """Yield a large part's elements with these tags. Each is emptied after use, to save memory."""
    if not _has_part(archive, name):
        raise KeyError(name)
    with archive.open(name) as file:
        for _, element in etree.iterparse(file, tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False):
            yield element
            element.clear()


def relations(archive: zipfile.ZipFile, name: str) -> dict[str, Relation]:
    """Return what a part refers to, by id."""
    folder, file = posixpath.split(name)
    found = {}
    for each in part(archive, posixpath.join(folder, "_rels", f"{file}.rels")):
        target = each.get("Target", "")
        if ":" not in target and each.get("TargetMode") != "External":
            target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        found[each.get("Id", "")] = Relation(each.get("Type", "").rpartition("/")[2], target)
    return found


def tag_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """Return the value of an attribute that has a namespace, such as `r:id`."""
    return next((str(value) for key, value in element.items() if str(key).endswith(f"}}{name}")), "")
