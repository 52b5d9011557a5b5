"""The container: a zip of one JSON manifest, some `.npy` arrays and a checksum."""

import hashlib
import json
import sys
import zipfile
from collections.abc import Iterable, Mapping
from io import SEEK_END, BytesIO
from typing import IO, Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...errors import MAX_UNPACKED_BYTES, InputError
from ..zip_format import CHECKSUM, ZipFormat, unpacked_bytes

FORMAT_VERSION = 3
MOST_COMPRESSION = 50  # real models shrink about tenfold
CHUNK_BYTES = 1024**2
ZIP64_FROM_LENGTH = 2**27  # well short of the 2 GB at which a member needs it, at eight bytes an entry

# Every array has one dimension. A forest's trees follow one another.
TREE_ARRAYS = {"tree_nodes": "<u4", "tree_seed": "<i8", "tree_shuffled": "|u1"}
NODE_ARRAYS = {
    "node_children": "<u4",
    "node_column": "<i4",
    "node_threshold": "<f8",
    "node_missing_branch": "|u1",
    "node_saw_missing": "|u1",
    "node_categories": "<u4",
    "node_rows": "<u4",
    "node_stop": "|u1",
}
LIST_ARRAYS = {"category_code": "<u4", "category_branch": "<u4"}
# What the nodes hold of the target, by its kind.
STATS_ARRAYS = {
    "classes": {"node_classes": "<u2", "node_prediction": "<u2", "mix_class": "<u2", "mix_weight": "<f8"},
    "number": dict.fromkeys(["node_weight", "node_mean", "node_variance"], "<f8"),
}
# What is measured of a forest's trees, on the rows that weigh them and out of bag.
HIGHEST_SCORES = {"accuracy": 1.0, "information": 1.0, "error": sys.float_info.max}
RANGE_ARRAYS = dict.fromkeys(["range_plain", "range_smoothed"], "<f8")
PROFILE_ARRAYS = {
    "column_values": "<u4",
    "column_missing": "<f8",
    "value_number": "<f8",
    "value_rank": "<f8",
    "column_decimals": "|i1",
}
TALLY_ARRAYS = {"training_rows": "<i8", "value_at_most": "<f8", "category_rows": "<u4", "column_singles": "<u4"}
TYPES = (
    TREE_ARRAYS
    | NODE_ARRAYS
    | LIST_ARRAYS
    | RANGE_ARRAYS
    | PROFILE_ARRAYS
    | TALLY_ARRAYS
    | STATS_ARRAYS["classes"]
    | STATS_ARRAYS["number"]
)
TYPES |= {prefix + name: "<f8" for name in HIGHEST_SCORES for prefix in ("", "out_of_bag_")}


class Damaged(InputError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The model file is damaged or was altered ({fault}): save or download it again.")


MODEL_FILE = ZipFormat(
    "glasswood-model",
    FORMAT_VERSION,
    "model.json",
    most_manifest_bytes=256 * 1024**2,  # parsed JSON takes many times its size
    damaged=Damaged,
    newer=lambda version: InputError(
        f"The model was saved in a newer format ({version}) than this Glasswood reads ({FORMAT_VERSION}): "
        "upgrade Glasswood."
    ),
    foreign="This is not a Glasswood model file: use one saved by the dashboard, `train` or `save_model`.",
)


def require(holds: Any, fault: str) -> None:
    """Refuse the file unless a condition holds, or all of an array of them."""
    MODEL_FILE.require(np.all(holds), fault)


class Pieces(NamedTuple):
    """An array to write: its length, and its parts in order."""

    length: int
    parts: Iterable[Array]

    @classmethod
    def of(cls, whole: Any) -> "Pieces":
        return cls(len(whole), [np.asarray(whole)])


def write_archive(file: IO[bytes], manifest: Mapping[str, Any], arrays: Mapping[str, Pieces]) -> None:
    """Write the zip. The same model always gives the same bytes."""
    text = json.dumps(MODEL_FILE.with_version(manifest), ensure_ascii=False, allow_nan=False, indent=1).encode()
    if len(text) > MODEL_FILE.most_manifest_bytes:
        raise InputError("The model's categories are too long to save: leave out identifiers and free text.")
    digest = hashlib.sha256()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, chunks: Iterable[bytes], is_large: bool = False) -> None:
            with archive.open(name, "w", force_zip64=is_large) as member:
                for chunk in chunks:
                    digest.update(chunk)
                    member.write(chunk)

        add(MODEL_FILE.manifest, [text])
        for name, pieces in sorted(arrays.items()):
            add(f"{name}.npy", _npy_chunks(pieces, TYPES[name]), is_large=pieces.length > ZIP64_FROM_LENGTH)
        add(CHECKSUM, [digest.hexdigest().encode()])


def _npy_chunks(pieces: Pieces, dtype: str) -> Iterable[bytes]:
    header = BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": dtype, "fortran_order": False, "shape": (pieces.length,)})
    yield header.getvalue()
    yield from (part.astype(dtype, copy=False).tobytes() for part in pieces.parts)


class ArrayReader:
    """One array of an archive, read a stretch at a time. A header's claim of a size never allocates anything."""

    def __init__(self, stream: IO[bytes], name: str, n_bytes: int) -> None:
        self._stream, self._name = stream, name
        require(np.lib.format.read_magic(stream) == (1, 0), f"{name} is not a version 1.0 array")
        shape, _, self._dtype = np.lib.format.read_array_header_1_0(stream)
        require(self._dtype.str == TYPES[name], f"{name} has the wrong type")
        self.n_left, rest = divmod(n_bytes - stream.tell(), self._dtype.itemsize)
        require(shape == (self.n_left,) and not rest, f"{name} has the wrong size")

    def take(self, length: int) -> Array:
        require(length <= self.n_left, f"{self._name} has the wrong length")
        self.n_left -= length
        return np.frombuffer(self._stream.read(length * self._dtype.itemsize), self._dtype, length)


class Archive:
    """An open model file whose sizes, version and checksum have been checked. Its arrays are read on request."""

    def __init__(self, file: IO[bytes], may_be_large: bool) -> None:
        most_bytes = MAX_UNPACKED_BYTES
        if may_be_large:
            most_bytes = max(most_bytes, MOST_COMPRESSION * file.seek(0, SEEK_END))
        with MODEL_FILE.unpacking(file) as self._zip:
            if (n_bytes := unpacked_bytes(self._zip)) > most_bytes:
                raise InputError(
                    f"Unpacked, the model would take {n_bytes / 1024**3:,.1f} GB, over the limit of "
                    f"{MAX_UNPACKED_BYTES / 1024**3:g} GB: grow fewer or smaller trees."
                )
            self.names = sorted(name for name in TYPES if f"{name}.npy" in self._zip.namelist())
            text, self.manifest = MODEL_FILE.read_manifest(self._zip)
            digest = hashlib.sha256(text)
            for name in self.names:
                self.reader(name)  # checks its header
                member = MODEL_FILE.open(self._zip, f"{name}.npy")
                while chunk := member.read(CHUNK_BYTES):
                    digest.update(chunk)
            MODEL_FILE.check_sum(self._zip, digest.hexdigest())

    def reader(self, name: str) -> ArrayReader:
        member = f"{name}.npy"
        return ArrayReader(MODEL_FILE.open(self._zip, member), name, self._zip.getinfo(member).file_size)

    def whole(self, name: str) -> Array:
        reader = self.reader(name)
        return reader.take(reader.n_left)
