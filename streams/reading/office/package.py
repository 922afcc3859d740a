"""An office file, which is a zip archive of XML parts. Its size is checked before anything is unpacked."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Element

from streams.errors import BadInput
from streams.reading.kinds import COMPOUND_FILE
from streams.reading.options import check_markup, elements_in
from streams.settings import Limits

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
DC = "{http://purl.org/dc/elements/1.1/}"

_FOLDERS = {".docx": "word/", ".pptx": "ppt/", ".xlsx": "xl/", ".odt": "content.xml"}
_PARSING = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}


class Relation(NamedTuple):
    type: str
    """The last word of its address, such as "styles"."""
    part: str


class Package:
    def __init__(self, file: BinaryIO, archive: zipfile.ZipFile, limits: Limits) -> None:
        self.file = file
        self._archive = archive
        self._limits = limits
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self._relations: dict[str, dict[str, Relation]] = {}
        self._elements = 0

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._names

    def parts(self) -> list[str]:
        return [*self._names]

    def open(self, part: str) -> IO[bytes]:
        return self._archive.open(self._names[part.lower()])

    def read(self, part: str) -> bytes:
        with self.open(part) as file:
            return file.read()

    def count(self, part: str) -> None:
        """Raises BadInput once the parts that are to become trees hold too many elements."""
        with self.open(part) as file:
            while block := file.read(2**20):
                self._elements += elements_in(block)
                check_markup(self._elements, self._limits)

    def tree(self, part: str) -> Element:
        self.count(part)
        with self.open(part) as file:
            return etree.parse(file, etree.XMLParser(**_PARSING)).getroot()

    def stream(self, part: str, *tags: str) -> Iterator[Element]:
        """The elements with these tags, which must not nest. Each is dropped when the next is asked for."""
        with self.open(part) as file:
            for _, element in etree.iterparse(file, tag=tags, **_PARSING):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def relations(self, part: str = "") -> dict[str, Relation]:
        """What a part names inside the archive, by id. A link to another file leads nowhere."""
        if part not in self._relations:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            self._relations[part] = {
                each.get("Id"): Relation(each.get("Type", "").rpartition("/")[2], target)
                for each in (self.tree(listing) if listing in self else ())
                if each.get("TargetMode") != "External"
                and (target := posixpath.normpath(posixpath.join("/", folder, unquote(each.get("Target", ""))))[1:])
                and target in self
            }
        return self._relations[part]

    def related(self, part: str, kind: str) -> list[str]:
        return [each.part for each in self.relations(part).values() if each.type == kind]

    def related_tree(self, part: str, kind: str) -> Element | None:
        return next(map(self.tree, self.related(part, kind)), None)

    def main_part(self) -> str:
        return {each.type: each.part for each in self.relations().values()}["officeDocument"]

    def title(self) -> str | None:
        properties = self.related_tree("", "core-properties")
        return None if properties is None else properties.findtext(f"{DC}title")


@contextmanager
def opened(content: bytes | Path, ending: str, limits: Limits) -> Iterator[Package]:
    """Raises BadInput for a file that is locked, truncated, mislabelled, damaged or too large when unpacked."""
    with (
        io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file,
        _archive(file, ending) as archive,
    ):
        members = archive.infolist()
        if (size := sum(member.file_size for member in members)) > limits.unpacked_bytes:
            # zipfile never unpacks more than a member declares, so a false size gains nothing.
            raise BadInput(
                f"The file unpacks to {size:,} bytes, over the limit of {limits.unpacked_bytes:,} "
                "(limits.unpacked_bytes)."
            )
        found = [each for each, folder in _FOLDERS.items() if any(m.filename.startswith(folder) for m in members)]
        if ending not in found:
            actual = f"a {found[0]} file. Rename it" if found else "some other zip archive"
            raise BadInput(f"The file is named {ending} but is {actual}.")
        package = Package(file, archive, limits)
        if ending == ".odt" and (listing := "META-INF/manifest.xml") in package:
            _check_unlocked(b"encryption-data" in package.read(listing), ending)
        try:
            yield package
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError) as error:
            raise BadInput(f"The {ending} file is damaged. Download or save it again.") from error


def _check_unlocked(is_locked: bool, ending: str) -> None:
    if is_locked:
        raise BadInput(f"The {ending} file is locked with a password. Save a copy without one.")


def _archive(file: BinaryIO, ending: str) -> zipfile.ZipFile:
    head = file.read(len(COMPOUND_FILE))
    if head == COMPOUND_FILE:
        _check_unlocked("EncryptedPackage".encode("utf-16-le") in file.read(), ending)
        older = ".doc" if ending == ".odt" else ending[:-1]
        raise BadInput(f"The file is named {ending} but is in the older {older} format. Save it as {ending}.")
    if not head.startswith(b"PK"):
        raise BadInput(f"The file is named {ending} but is not an office file: it is no zip archive.")
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile as error:
        raise BadInput(f"The {ending} file is truncated or damaged. Download or save it again.") from error
    _check_unlocked("encrypted-package" in archive.namelist(), ending)
    return archive


def check_dialect(root: Element, namespace: str) -> None:
    if not root.tag.startswith(namespace):
        raise BadInput("The file is saved as Strict Open XML, which is not supported. Save it in the usual way.")
