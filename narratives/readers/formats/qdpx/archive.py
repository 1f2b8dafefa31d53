"""The zip archive of a REFI-QDA project: its XML, and the plain copies of its sources."""

import zipfile
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from narratives.errors import InputError

MAX_BYTES = 200_000_000  # of XML and text together. Recordings and pictures are never unpacked.


class Archive:
    """Reads members in memory, and nothing outside the archive."""

    def __init__(self, path: Path, opened: zipfile.ZipFile) -> None:
        self._path, self._opened, self._left = path, opened, MAX_BYTES
        # Programs write "sources/" or "Sources/", with either slash, and GUIDs in either case.
        self._members = {
            _base(member.filename): member
            for member in opened.infolist()
            if not member.filename.startswith("__MACOSX")
        }

    def project(self) -> Element:
        """The project's XML, with no namespace in its tags."""
        found = [member for name, member in self._members.items() if name.endswith(".qde")]
        if len(found) != 1:
            raise ValueError("not one project")
        parser = ElementTree.XMLParser(target=_Builder(self._path))
        root = ElementTree.fromstring(self._read(found[0]), parser)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        if root.tag != "Project":
            raise ValueError(root.tag)
        return root

    def text(self, element: Element) -> str | None:
        """A source's text exactly as stored, since codings count its characters; None if absent."""
        if content := element.findtext("PlainTextContent"):
            return content
        place = element.get("plainTextPath", "")
        if not place.startswith("internal:") or _base(place) not in self._members:
            return None
        return self._read(self._members[_base(place)]).decode("utf-8")

    def _read(self, member: zipfile.ZipInfo) -> bytes:
        self._left -= member.file_size
        if self._left < 0:
            raise InputError(
                f"{self._path} holds more than {MAX_BYTES // 10**6} MB of text, the limit for one "
                "project. Export fewer sources."
            )
        with self._opened.open(member) as stream:
            return stream.read(member.file_size)


class _Builder(ElementTree.TreeBuilder):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def doctype(self, *_: object) -> None:
        raise InputError(
            f"{self._path} declares a document type or entities, which REFI-QDA does not use, so "
            "it was not read. Export the project again."
        )


def _base(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name.casefold()
