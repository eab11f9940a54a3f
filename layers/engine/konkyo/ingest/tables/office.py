"""The zip archive that an Excel, Word or PowerPoint file is."""

import io
import posixpath
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from konkyo.base.errors import BadInput
from konkyo.ingest.tables.limits import MAX_UNPACKED_BYTES, over

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_WORD = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
WHITE, BLACK = "FFFFFF", "000000"
ON = ("1", "true", "on")
_OLE = b"\xd0\xcf\x11\xe0"


class Package:
    def __init__(self, name: str, data: bytes) -> None:
        if data.startswith(_OLE):
            raise BadInput(
                f"{name}: the file is locked with a password, or is in the format of Office 2003. "
                "Save a copy without a password, as .xlsx, .docx or .pptx."
            )
        self.archive = ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in self.archive.infolist()) > MAX_UNPACKED_BYTES:
            raise over(name, f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB")
        self._names = set(self.archive.namelist())
        self.main = self.parts("", "officeDocument")[0]

    def xml(self, part: str) -> Element:
        return fromstring(self.archive.read(part).replace(_STRICT_WORD, WORD.encode()))

    def related(self, source: str, kind: str) -> list[Element]:
        return [self.xml(part) for part in self.parts(source, kind)]

    def parts(self, source: str, kind: str) -> list[str]:
        """The parts of one kind, such as "styles", that a part refers to."""
        return list(self.parts_by_id(source, kind).values())

    def parts_by_id(self, source: str, kind: str) -> dict[str, str]:
        folder, file = posixpath.split(source)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            for link in (self.xml(listing) if listing in self._names else ())
            if link.get("Type", "").endswith(f"/{kind}")
        }


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def link_of(element: Element, name: str = "id") -> str:
    """The id by which an element refers to another part."""
    return next((value for key, value in element.attrib.items() if key.endswith(f"relationships}}{name}")), "")


def chosen(alternatives: Element) -> Element:
    """Of the same content for newer and for older programs, the first that has text."""
    return next((each for each in alternatives if "".join(each.itertext()).strip()), alternatives[0])
