"""The container of a project: a zip of one JSON manifest, the files that the user gave, and a checksum."""

import hashlib
import json
import re
import zipfile
from collections.abc import Mapping
from typing import IO, Any

from ..errors import MAX_UNPACKED_BYTES, InputError
from .zip_format import CHECKSUM, FIRST_NAME_BYTES, ZipFormat, unpacked_bytes

FORMAT_VERSION = 2
PROJECT_ENDING = ".glasswood-project"


class DamagedProject(InputError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The project file is damaged or was altered ({fault}): save or download it again.")


class NewerProject(InputError):
    def __init__(self, sign: str) -> None:
        super().__init__(f"The project was saved by a newer Glasswood ({sign}): upgrade Glasswood.")


PROJECT_FILE = ZipFormat(
    "glasswood-project",
    FORMAT_VERSION,
    "project.json",
    most_manifest_bytes=16 * 1024**2,
    damaged=DamagedProject,
    newer=lambda version: NewerProject(f"its format is {version}, and this one reads up to {FORMAT_VERSION}"),
    foreign="This is not a Glasswood project file: use one made by Save project.",
)


def write_project(file: IO[bytes], manifest: Mapping[str, Any], compress: bool = True) -> None:
    """Write `manifest`: JSON values, in which a key "content" may hold a file's bytes."""
    contents: dict[str, bytes] = {}

    def reference(content: bytes) -> dict[str, str]:
        digest = _digest(content)
        contents[digest] = content
        return {"sha256": digest}

    text = json.dumps(PROJECT_FILE.with_version(manifest), indent=1, default=reference)
    n_bytes = len(text) + sum(map(len, contents.values()))
    if len(text) > PROJECT_FILE.most_manifest_bytes or n_bytes > MAX_UNPACKED_BYTES:
        raise InputError(f"The project is too large to save: the limit is {MAX_UNPACKED_BYTES / 1024**3:g} GB.")
    members = {PROJECT_FILE.manifest: text.encode(), CHECKSUM: _digest(text.encode()).encode()}
    members |= {f"files/{digest}": content for digest, content in contents.items()}
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o600 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, 1)


def is_project(content: bytes) -> bool:
    """Whether these bytes begin as a project file does, or are a zip with a project's manifest."""
    ends = content[:FIRST_NAME_BYTES], content[-4096:]
    return content.startswith(b"PK") and any(PROJECT_FILE.manifest.encode() in end for end in ends)


def read_project(file: IO[bytes]) -> tuple[int, dict[str, Any]]:
    """Return the format's version and the manifest as `write_project` was given it, with every checksum checked."""
    with PROJECT_FILE.unpacking(file) as archive:
        contents: dict[str, bytes] = {}

        def with_content(entry: dict[str, Any]) -> dict[str, Any]:
            if not isinstance(entry.get("content"), dict):
                return entry
            digest = entry["content"]["sha256"]
            if digest not in contents:
                PROJECT_FILE.require(re.fullmatch("[0-9a-f]{64}", digest), "it names a file wrongly")
                contents[digest] = PROJECT_FILE.read(archive, f"files/{digest}")
                PROJECT_FILE.require(_digest(contents[digest]) == digest, "a file's checksum is wrong")
            return entry | {"content": contents[digest]}

        manifest = json.loads(_checked_manifest(archive)[0], object_hook=with_content)
    del manifest["format"]
    return manifest.pop("format_version"), manifest


def peek_project(file: IO[bytes]) -> dict[str, Any]:
    """Return the manifest alone, without reading the files that it names."""
    with PROJECT_FILE.unpacking(file) as archive:
        return _checked_manifest(archive)[1]


def _checked_manifest(archive: zipfile.ZipFile) -> tuple[bytes, dict[str, Any]]:
    too_large = f"it unpacks to over {MAX_UNPACKED_BYTES / 1024**3:g} GB"
    PROJECT_FILE.require(unpacked_bytes(archive) <= MAX_UNPACKED_BYTES, too_large)
    text, manifest = PROJECT_FILE.read_manifest(archive)
    PROJECT_FILE.check_sum(archive, _digest(text))
    return text, manifest


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
