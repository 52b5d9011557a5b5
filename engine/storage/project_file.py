"""The container of a project: a zip of one JSON manifest, the files that the user gave, and a checksum."""

import hashlib
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

from ..errors import MAX_UNPACKED_BYTES, InputError

FORMAT, FORMAT_VERSION = "glasswood-project", 1
MANIFEST, CHECKSUM = "project.json", "sha256.txt"
MOST_MANIFEST_BYTES = 16 * 1024**2
PROJECT_ENDING = ".glasswood-project"


class DamagedProject(InputError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The project file is damaged or was altered ({fault}): save or download it again.")


class NewerProject(InputError):
    def __init__(self, sign: str) -> None:
        super().__init__(f"The project was saved by a newer Glasswood ({sign}): upgrade Glasswood.")


def write_project(file: IO[bytes], manifest: Mapping[str, Any], compress: bool = True) -> None:
    """Write `manifest`: JSON values, in which a key "content" may hold a file's bytes."""
    contents: dict[str, bytes] = {}

    def reference(content: bytes) -> dict[str, str]:
        digest = _digest(content)
        contents[digest] = content
        return {"sha256": digest}

    text = json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, **manifest}, indent=1, default=reference)
    if len(text) > MOST_MANIFEST_BYTES or len(text) + sum(map(len, contents.values())) > MAX_UNPACKED_BYTES:
        raise InputError(f"The project is too large to save: the limit is {MAX_UNPACKED_BYTES / 1024**3:g} GB.")
    members = {MANIFEST: text.encode(), CHECKSUM: _digest(text.encode()).encode()}
    members |= {f"files/{digest}": content for digest, content in contents.items()}
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o600 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, 1)


def is_project(content: bytes) -> bool:
    """Whether these bytes begin as a project file does, or are a zip with a project's manifest."""
    return content.startswith(b"PK") and any(MANIFEST.encode() in part for part in (content[:64], content[-4096:]))


def read_project(file: IO[bytes]) -> dict[str, Any]:
    """Return the manifest as it was given to `write_project`, with every size and checksum checked."""
    with _opened(file) as archive:
        contents: dict[str, bytes] = {}

        def with_content(entry: dict[str, Any]) -> dict[str, Any]:
            if not isinstance(entry.get("content"), dict):
                return entry
            digest = entry["content"]["sha256"]
            if digest not in contents:
                _require(re.fullmatch("[0-9a-f]{64}", digest), "it names a file wrongly")
                contents[digest] = _member(archive, f"files/{digest}")
                _require(_digest(contents[digest]) == digest, "a file's checksum is wrong")
            return entry | {"content": contents[digest]}

        manifest = json.loads(_manifest_text(archive), object_hook=with_content)
    return {name: value for name, value in manifest.items() if name not in ("format", "format_version")}


def peek_project(file: IO[bytes]) -> dict[str, Any]:
    """Return the manifest alone, without reading the files that it names."""
    with _opened(file) as archive:
        return dict(json.loads(_manifest_text(archive)))


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            if MANIFEST not in archive.namelist():
                raise _not_a_project()
            n_bytes = sum(member.file_size for member in archive.infolist())
            _require(n_bytes <= MAX_UNPACKED_BYTES, f"it unpacks to over {MAX_UNPACKED_BYTES / 1024**3:g} GB")
            yield archive
    except (InputError, MemoryError):
        raise
    except Exception:  # zipfile, zlib and json raise a dozen kinds between them
        file.seek(0)
        raise DamagedProject("it cannot be unpacked") if is_project(file.read(64)) else _not_a_project() from None


def _manifest_text(archive: zipfile.ZipFile) -> bytes:
    _require(archive.getinfo(MANIFEST).file_size <= MOST_MANIFEST_BYTES, "its manifest is too large")
    text = _member(archive, MANIFEST)
    manifest = json.loads(text)
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise _not_a_project()
    version = manifest.get("format_version")
    _require(type(version) is int and version >= 1, "it has no format version")
    if manifest["format_version"] > FORMAT_VERSION:
        raise NewerProject(f"its format is {version}, and this one reads up to {FORMAT_VERSION}")
    _require(_member(archive, CHECKSUM).strip() == _digest(text).encode(), "its checksum is wrong")
    return text


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    # Other methods cannot be unpacked to a bound.
    _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is not deflated")
    with archive.open(member) as packed:
        return packed.read(member.file_size)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise DamagedProject(fault)


def _not_a_project() -> InputError:
    return InputError("This is not a Glasswood project file: use one made by Save project.")
