"""Bring an older manifest up to the present format, a version at a time. A model keeps the answers that it gave."""

from typing import Any

Json = dict[str, Any]


def migrated(manifest: Json) -> Json:
    for migrate in (_from_format_1, _from_format_2)[manifest["format_version"] - 1 :]:
        manifest = migrate(manifest)
    return manifest


def _from_format_1(old: Json) -> Json:
    # It learned a cell shown as 45% as 0.45, and -999.0 as a number even where -999 meant missing.
    reading = {"missing": old["task"]["missing"], "formatted": False, "missing_by_value": False}
    task = old["task"] | {"reading": reading, "marks_missing": False, "positive": None}
    return old | {"task": task, "growth": old["growth"] | {"max_leaves": None}, "smoothing": None}


def _from_format_2(old: Json) -> Json:
    task, options = old["task"], dict(old["options"])
    target = old["classes"] | {"kind": "classes", "name": task["target"], "cuts": task["cuts"]}
    target |= {"positive": task["positive"], "cutoff": None}
    for label, share in options.pop("cutoff", None) or ():
        target |= {"positive": target["values"].index(label), "cutoff": share}
    columns = [
        {"kind": "number", "name": column["name"]} if column["categories"] is None else column | {"kind": "category"}
        for column in old["columns"]
    ]
    forest = None
    if old["kind"] != "tree":
        options["category_penalty"] = 0.0
        forest = {"weighed_on": old["weighed_on"], "smoothing": old["smoothing"]}
        forest |= {"out_of_bag_score": old["out_of_bag"]["score"], "rows_left_out": old["out_of_bag"]["rows_left_out"]}
    reading = {"reading": task["reading"] | {"whole_per_cents": True}, "marks_missing": task["marks_missing"]}
    split = {"kind": "random", "column": None, "learned_all_rows": False}
    fitting = {"growth": old["growth"] | {"category_penalty": 0.0}, "split": split, "provenance": {}}
    return old | reading | fitting | {"options": options, "target": target, "columns": columns, "forest": forest}
