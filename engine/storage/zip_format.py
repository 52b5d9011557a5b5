"""What the model file and the project file share: a zip with a versioned JSON manifest and a checksum."""

import json
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from ..errors import InputError

CHECKSUM = "sha256.txt"
MOST_CHECKSUM_BYTES = 1024**2
FIRST_NAME_BYTES = 64  # a zip's first member is named within these


@dataclass(frozen=True)
class ZipFormat:
    """One kind of file, and the errors that refuse one.

    damaged: takes the fault that was found.
    newer: takes the file's format version.
    foreign: the sentence for a file of some other kind.
    """

    name: str
    version: int
    manifest: str
    most_manifest_bytes: int
    damaged: Callable[[str], InputError]
    newer: Callable[[int], InputError]
    foreign: str

    def with_version(self, manifest: Mapping[str, Any]) -> dict[str, Any]:
        return {"format": self.name, "format_version": self.version, **manifest}

    def require(self, holds: object, fault: str) -> None:
        if not holds:
            raise self.damaged(fault)

    @contextmanager
    def unpacking(self, file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
        """The file as a zip. Any failure to read it within the block becomes an `InputError`."""
        try:
            archive = zipfile.ZipFile(file)
            if self.manifest not in archive.namelist():
                raise InputError(self.foreign)
            yield archive
        except (InputError, MemoryError):
            raise
        except Exception:  # zipfile, zlib, json and NumPy's header parser raise a dozen kinds between them
            file.seek(0)
            is_ours = self.manifest.encode() in file.read(FIRST_NAME_BYTES)
            raise self.damaged("it cannot be unpacked") if is_ours else InputError(self.foreign) from None

    def open(self, archive: zipfile.ZipFile, name: str) -> IO[bytes]:
        """A member, which gives no more than its declared size. Only these two methods can be unpacked to a bound."""
        method = archive.getinfo(name).compress_type
        self.require(method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is not deflated")
        return archive.open(name)

    def read(self, archive: zipfile.ZipFile, name: str) -> bytes:
        return self.open(archive, name).read(archive.getinfo(name).file_size)

    def read_manifest(self, archive: zipfile.ZipFile) -> tuple[bytes, dict[str, Any]]:
        """The manifest as text and parsed, if it is of this format and no later version."""
        self.require(archive.getinfo(self.manifest).file_size <= self.most_manifest_bytes, "its manifest is too large")
        text = self.read(archive, self.manifest)
        manifest = json.loads(text.decode())
        if not isinstance(manifest, dict) or manifest.get("format") != self.name:
            raise InputError(self.foreign)
        version = manifest.get("format_version")
        self.require(type(version) is int and version >= 1, "it has no format version")
        if manifest["format_version"] > self.version:
            raise self.newer(manifest["format_version"])
        return text, manifest

    def check_sum(self, archive: zipfile.ZipFile, digest: str) -> None:
        stored = self.open(archive, CHECKSUM).read(MOST_CHECKSUM_BYTES)
        self.require(stored.strip() == digest.encode(), "its checksum is wrong")


def unpacked_bytes(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())
