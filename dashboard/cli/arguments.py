"""From what was typed to what it names: a model, a class, columns, reading options and a file to write."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.evaluation import saved_cutoff, saved_policy
from engine.models import Predictor
from engine.reading import present_columns
from engine.rendering import cutoff_text
from engine.storage import check_writable, read_model
from engine.targets import Target
from engine.wording import named, require_name

# By the kind of target: what a message calls it, and the options that are for the other kind.
OTHER_KINDS_OPTIONS = {
    "classes": ("classes", ("coverage", "rank_by")),
    "number": ("a number", ("positive", "cutoff", "capacity")),
}


def check_kind(target: Target, **options: Any) -> None:
    """Refuse an option that was given, if it is for the other kind of target."""
    predicted, refused = OTHER_KINDS_OPTIONS[target.kind]
    for name in refused:
        if options.get(name) is not None:
            raise InputError(f"--{name.replace('_', '-')} is not for a model that predicts {predicted}.")


def reading_keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    """The reading options that were given, as `read_table` takes them."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    return given | {"separator": "\t"} if given.get("separator") == r"\t" else given


def open_model(
    path: Path,
    voting: str | None = None,
    positive: str | None = None,
    cutoff: float | None = None,
    coverage: float | None = None,
) -> Predictor:
    """A saved model, under whichever of its rule, class of interest, cut-off and coverage the options overrule."""
    model = read_model(path)
    if voting is not None and not model.is_forest:
        raise InputError("--voting is for forests, and this model is a single tree.")
    saved = model.target
    check_kind(saved, positive=positive, cutoff=cutoff, coverage=coverage)
    if coverage is not None:
        model = model.with_target(model.quantity.with_coverage(coverage))
    if positive is not None or cutoff is not None:
        is_saved = positive is None and saved.positive is not None
        index = saved.positive if is_saved else class_index(model.classes.names, positive)
        if cutoff is None and saved.cutoff is not None and index != saved.positive:
            raise InputError(f"The model answers {cutoff_text(saved)}, so another --positive needs a --cutoff.")
        model = model.with_target(model.classes.with_interest(index, saved.cutoff if cutoff is None else cutoff))
    predictor = Predictor.of(model if cutoff is None else model.with_provenance(policy=None), voting)
    policy = saved_policy(predictor.model)
    return predictor.with_cutoff(saved_cutoff(predictor, policy)) if policy else predictor


def class_index(names: list[str], typed: str | None) -> int:
    """The class that --positive names, in any case if that leaves no doubt."""
    if typed is None:
        raise InputError(f"--cutoff needs --positive, the class that it is for: choose from {named(names)}.")
    alike = [name for name in names if name.casefold() == typed.strip().casefold()]
    typed = alike[0] if len(alike) == 1 else typed
    require_name(typed, names, "class")
    return names.index(typed)


def check_destination(out: Path | None, *inputs: Path) -> None:
    """Refuse, before any work is done, an output that cannot be written or that is one of the inputs."""
    if out is None:
        return
    check_writable(out)
    if out.is_file() and any(each.exists() and out.samefile(each) for each in inputs):
        raise InputError(f"Writing “{out}” would replace a file that this command reads: choose another name.")


def column_names(names: list[str], typed: Iterable[str]) -> list[str]:
    """The columns that these names mean, whatever their case or padding. A mistyped one gets a suggestion."""
    found = []
    for name in typed:
        column = present_columns([name], names).get(name, name)
        require_name(column, names)
        found.append(column)
    return found
