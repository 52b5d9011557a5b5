"""The container: a zip of one JSON manifest, some `.npy` arrays and a checksum."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from io import SEEK_END, BytesIO
from typing import IO, Any

import numpy as np

from ...arrays import Array
from ...errors import MAX_UNPACKED_BYTES, InputError

FORMAT, FORMAT_VERSION = "glasswood-model", 1
MANIFEST, CHECKSUM = "model.json", "sha256.txt"
MOST_MANIFEST_BYTES = 256 * 1024**2  # parsed JSON takes many times its size
MOST_COMPRESSION = 50  # real models shrink about tenfold

# Every array has one dimension. A forest's trees follow one another.
TREE_ARRAYS = {"tree_nodes": "<u4", "tree_seed": "<i8", "tree_shuffled": "|u1"}
NODE_ARRAYS = {
    "node_children": "<u4",
    "node_column": "<i4",
    "node_threshold": "<f8",
    "node_missing_branch": "|u1",
    "node_saw_missing": "|u1",
    "node_categories": "<u4",
    "node_classes": "<u2",
    "node_rows": "<u4",
    "node_prediction": "<u2",
    "node_stop": "|u1",
}
LIST_ARRAYS = {"category_code": "<u4", "category_branch": "<u4", "mix_class": "<u2", "mix_weight": "<f8"}
MARK_ARRAYS = dict.fromkeys(["accuracy", "information", "out_of_bag_accuracy", "out_of_bag_information"], "<f8")
TYPES = TREE_ARRAYS | NODE_ARRAYS | LIST_ARRAYS | MARK_ARRAYS

Arrays = dict[str, Array]


class Damaged(InputError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The model file is damaged or was altered ({fault}): save or download it again.")


def require(holds: Any, fault: str) -> None:
    if not np.all(holds):
        raise Damaged(fault)


def write_archive(file: IO[bytes], manifest: Mapping[str, Any], arrays: Arrays) -> None:
    """The same model always gives the same bytes."""
    stamped = {"format": FORMAT, "format_version": FORMAT_VERSION, **manifest}
    text = json.dumps(stamped, ensure_ascii=False, allow_nan=False, indent=1).encode()
    if len(text) > MOST_MANIFEST_BYTES:
        raise InputError("The model's categories are too long to save: leave out identifiers and free text.")
    digest = hashlib.sha256()
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, content: bytes) -> None:
            digest.update(content)
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)

        add(MANIFEST, text)
        for name in sorted(arrays):
            content = BytesIO()
            np.lib.format.write_array(content, arrays[name].astype(TYPES[name], copy=False), version=(1, 0))
            add(f"{name}.npy", content.getvalue())
        add(CHECKSUM, digest.hexdigest().encode())


def read_archive(file: IO[bytes], may_be_large: bool) -> tuple[dict[str, Any], Arrays]:
    try:
        most_bytes = max(MAX_UNPACKED_BYTES, MOST_COMPRESSION * file.seek(0, SEEK_END) * may_be_large)
        with zipfile.ZipFile(file) as archive:
            return _unpack(archive, most_bytes)
    except (InputError, MemoryError):
        raise
    except Exception:  # zipfile, zlib, json and NumPy's header parser raise a dozen kinds between them
        file.seek(0)
        raise Damaged("it cannot be unpacked") if MANIFEST.encode() in file.read(64) else _not_a_model() from None


def _unpack(archive: zipfile.ZipFile, most_bytes: int) -> tuple[dict[str, Any], Arrays]:
    if MANIFEST not in archive.namelist():
        raise _not_a_model()
    if (n_bytes := sum(member.file_size for member in archive.infolist())) > most_bytes:
        raise InputError(
            f"Unpacked, the model would take {n_bytes / 1024**3:,.1f} GB, over the limit of "
            f"{MAX_UNPACKED_BYTES / 1024**3:g} GB: grow fewer or smaller trees."
        )
    require(archive.getinfo(MANIFEST).file_size <= MOST_MANIFEST_BYTES, "its manifest is too large")
    text = _member(archive, MANIFEST)
    manifest = json.loads(text.decode())
    _check_version(manifest)

    digest, arrays = hashlib.sha256(text), {}
    for name in sorted(TYPES):
        if f"{name}.npy" in archive.namelist():
            content = _member(archive, f"{name}.npy")
            digest.update(content)
            arrays[name] = _array(content, name)
    require(_member(archive, CHECKSUM).strip() == digest.hexdigest().encode(), "its checksum is wrong")
    return manifest, arrays


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that was declared and checked. Only these two methods can be unpacked to a bound."""
    member = archive.getinfo(name)
    require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is not deflated")
    with archive.open(member) as packed:
        return packed.read(member.file_size)


def _check_version(manifest: Any) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise _not_a_model()
    version = manifest.get("format_version")
    require(type(version) is int and version >= 1, "it has no format version")
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"The model was saved in a newer format ({version}) than this Glasswood reads ({FORMAT_VERSION}): "
            "upgrade Glasswood."
        )


def _array(content: bytes, name: str) -> Array:
    """A view of the bytes, so that a header's claim of a size never allocates anything."""
    stream = BytesIO(content)
    require(np.lib.format.read_magic(stream) == (1, 0), f"{name} is not a version 1.0 array")
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    require(dtype.str == TYPES[name], f"{name} has the wrong type")
    array = np.frombuffer(content, dtype, offset=stream.tell())
    require(array.shape == shape, f"{name} has the wrong size")
    return array


def _not_a_model() -> InputError:
    return InputError("This is not a Glasswood model file: use one saved by the dashboard, `train` or `save_model`.")
