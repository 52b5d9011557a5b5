"""From the stops of a model's trees to its answers, as a `Predictor` and its target give them."""

import json

import numpy as np

from ...arrays import TIE, Array
from ...models import Predictor
from ...targets import Classes
from ...trees import MEANS, NodeValues
from .graph import Graph, Value
from .inputs import feature_matrix
from .trees import find_stops, stop_nodes


def model_bytes(predictor: Predictor) -> bytes:
    schema, target, trees = predictor.schema, predictor.target, predictor.model.trees
    graph = Graph(schema.names)
    stops = find_stops(feature_matrix(graph, schema), trees)
    outputs = _values_at(stops, predictor, predictor.values, predictor.factors).sum()
    if isinstance(target, Classes):
        labels = target.labels if target.labels.dtype.kind in "biuf" else np.array(target.names, dtype=object)
        graph.output("prediction", graph.apply("Gather", labels, _answers(outputs, target)), labels.dtype)
        graph.output("shares", outputs, float, len(target))
        return graph.serialized({"classes": json.dumps(labels.tolist())})
    estimates = outputs.apply("Squeeze", [1]).apply("Max", target.low).apply("Min", target.high)
    graph.output("prediction", estimates, float)
    if not predictor.has_ranges:
        return graph.serialized({})
    spreads, (below, above) = _spreads(stops, predictor), predictor.range_steps
    low = estimates + spreads * below
    graph.output("low", low.apply("Max", 0.0) if target.low >= 0 else low, float)
    graph.output("high", estimates + spreads * above, float)
    return graph.serialized({"coverage": str(target.coverage)})


def _values_at(stops: Value, predictor: Predictor, table: NodeValues, factors: Array) -> Value:
    """Return rows by trees by outputs: the values at each stop, times the tree's factor."""
    pairs = zip(predictor.model.trees, factors, strict=True)
    values = np.vstack([factor * tree.values(table, stop_nodes(tree)) for tree, factor in pairs])
    return stops.graph.apply("Gather", values, stops)


def _answers(shares: Value, target: Classes) -> Value:
    """Return the index of each row's class, as `Classes.answer` does."""

    def greatest(claims: Value) -> Value:
        is_leader = claims >= claims.apply("ReduceMax", [1]) * (1 - TIE)
        return is_leader.cast(float).apply("ArgMax", axis=1, keepdims=0)

    if target.cutoff is None:
        return greatest(shares)
    others = shares.graph.apply("Where", np.arange(len(target)) == target.positive, -1.0, shares)
    is_reached = shares.apply("Gather", target.positive, axis=1) >= target.cutoff - TIE
    return is_reached.where(target.positive, greatest(others))


def _spreads(stops: Value, predictor: Predictor) -> Value:
    """Return each row's spread, as `Ranges` defines it."""
    model = predictor.model
    counts = (~model.ensemble.corrects).astype(float)
    means = _values_at(stops, predictor, MEANS, counts).apply("Squeeze", [2])
    deviations = (means - means.sum(keepdims=True) / counts.sum()).apply("Mul", counts)
    variances = (deviations * deviations).sum() / max(counts.sum() - 1, 1)
    ranges = model.forest.ranges
    return variances.apply("Sqrt") + (ranges.added_spread if ranges else 0.0)
