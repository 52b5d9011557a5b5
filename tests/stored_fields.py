"""Which fields a stored format declares, and which of them some files really use."""

import dataclasses
import json
import zipfile

import msgspec
from msgspec import inspect


def manifest_in(file, member):
    with zipfile.ZipFile(file) as archive:
        return json.loads(archive.read(member))


def declared(*schemas):
    """Map each field of these types, and of those inside them, to its default. A field is its class and its key."""
    fields, waiting = {}, [inspect.type_info(each) for each in schemas]
    while waiting:
        kind = waiting.pop()
        for field in getattr(kind, "fields", ()):
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            fields[kind.cls, field.encode_name] = default
            waiting.append(field.type)
        waiting += [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
        waiting += [getattr(kind, name) for name in ("item_type", "value_type") if hasattr(kind, name)]
    return fields


def unused(schemas, manifests):
    """Return the fields that are null, empty, false or at their default in all of these parsed manifests."""
    defaults, waiting = declared(*schemas), list(manifests)
    left = set(defaults)
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list | tuple):
            waiting += value.values() if isinstance(value, dict) else value
        for key, member in _members(value).items():
            default = defaults.get(field := (type(value), key), msgspec.NODEFAULT)
            if bool(member) if default is msgspec.NODEFAULT else member != default:
                left.discard(field)
            waiting.append(member)
    return sorted(f"{cls.__name__}.{key}" for cls, key in left)


def _members(value):
    if isinstance(value, msgspec.Struct):
        return {each.encode_name: getattr(value, each.name) for each in msgspec.structs.fields(value)}
    return vars(value) if dataclasses.is_dataclass(value) else {}


def lost(then, now, path=""):
    """Return the paths at which a manifest that was saved again has lost or changed something. It may gain keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [each for key in then for each in lost(then[key], now.get(key, ...), f"{path}/{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [each for pair in zip(then, now, strict=True) for each in lost(*pair, f"{path}[]")]
    return [] if then == now else [path]
