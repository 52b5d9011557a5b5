"""What a visitor can choose on each page. An enum's values are those that links hold, and for a tab also its label."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Literal

from msgspec import Meta

from engine.dialects import DIALECTS, STANDARD
from engine.explaining import Bound, Direction, Lever
from engine.metrics import Capacity, ConfusionMatrix, Cost, Costs, RowCount
from engine.practice import LAST_EXERCISE, MOST_VARIANTS, TOPICS
from engine.scoring import RankBy

from .data import Data, Upload
from .fields import Choices, Field, Scope
from .model_choices import TypedCells
from .settings import Share, one_of

# The scene that was last shown, and the conditions that lead to its current node.
NodePath = tuple[str, tuple]


class DataChoices(Choices):
    waiting_changes: Field[tuple[Callable[[Data], Data], ...]] = Field((), Scope.NONE)
    # The last file that could not be used. Other reading options may yet open it.
    refused_upload: Field[Upload | None] = Field(None, Scope.DATA)
    # A test file whose columns are yet to be matched, and the sentence that says which.
    unmatched_test_file: Field[tuple[Upload, str] | None] = Field(None, Scope.DATA)
    asked_split: Field[Any] = Field(None, Scope.DATA)  # a kind of split whose column is yet to be chosen
    measure_every_gain: Field[bool] = Field(False, Scope.TABLE)
    # The column table's figures, with what they were measured on. Unlike a cache, it outlasts a tick in Use.
    overview: Field[tuple[Any, Any]] = Field((None, None), Scope.TARGET)


class GrowTab(StrEnum):
    COUNTS = "Counts by branch"
    ROWS = "Rows at this node"
    COMPARISON = "Your tree against ID3's"
    PRACTICE = "Practice"
    WORKSHEET = "Worksheet"


class GrowChoices(Choices):
    tab: Field[GrowTab] = Field(GrowTab.COUNTS, Scope.NONE, "grow.tab", link="below")
    step: Field[int] = Field(1, Scope.SHOWN_TREE, "grow.step", link="step")
    node_path: Field[NodePath | None] = Field(None, Scope.DATA)
    is_guessing: Field[bool] = Field(False, Scope.NONE, "grow.is_guessing", link="guess")
    guesses: Field[dict[int, str | None]] = Field({}, Scope.SHOWN_TREE, "grow.guesses", is_work=True)
    worked: Field[dict[int, str]] = Field({}, Scope.SHOWN_TREE)
    shows_map: Field[bool] = Field(None, Scope.TABLE, "grow.shows_map", link="map")
    map_across: Field[str] = Field("", Scope.TABLE, "grow.map_across", link="across")
    map_up: Field[str] = Field("", Scope.TABLE, "grow.map_up", link="up")


Topic = Annotated[str, one_of(TOPICS)]
ExerciseNumber = Annotated[int, Meta(ge=0, le=LAST_EXERCISE)]
VariantCount = Annotated[int, Meta(ge=1, le=MOST_VARIANTS)]


class PracticeChoices(Choices):
    topic: Field[Topic | None] = Field(None, Scope.NONE, "practice.topic", link="practice")
    exercise: Field[ExerciseNumber] = Field(0, Scope.NONE, "practice.exercise", link="exercise")
    parts: Field[dict[int, int]] = Field({}, Scope.NONE)  # the part on show, by exercise
    # By part, and then by question: the answers that have been checked, and those typed since.
    answers: Field[dict[str, dict[str, str]]] = Field({}, Scope.NONE, "practice.answers", is_work=True)
    drafts: Field[dict[str, dict[str, str]]] = Field({}, Scope.NONE, "practice.drafts", is_work=True)
    n_variants: Field[VariantCount] = Field(10, Scope.NONE, "practice.n_variants")


class ExploreTab(StrEnum):
    SEGMENTS = "Segments"
    ROWS = "Rows at this node"
    OVERFITTING = "Overfitting and pruning"


class ExploreChoices(Choices):
    tab: Field[ExploreTab] = Field(None, Scope.NONE, "explore.tab", link="about")
    shaded: Field[bool] = Field(None, Scope.TABLE, "explore.shaded", link="shaded")
    node: Field[int] = Field(0, Scope.SHOWN_TREE, "explore.node", link="node")
    node_path: Field[NodePath | None] = Field(None, Scope.DATA)
    root: Field[int] = Field(0, Scope.SHOWN_TREE, "explore.root", link="root")
    levels: Field[int] = Field(0, Scope.SHOWN_TREE, "explore.levels", link="levels")
    row: Field[int | None] = Field(None, Scope.DATA, "explore.row", link="row")
    cut: Field[int] = Field(-1, Scope.SHOWN_TREE)


class ForestPanel(StrEnum):
    BALLOTS = "Ballots"
    RULES = "Scores"
    FIRST_TREES = "First trees"
    BOOTSTRAP = "Bootstrap"
    MAP = "Decision map"
    WEIGHTS = "Weights"
    SMOOTHING = "Smoothing"
    SIZE = "Number of trees"
    SHUFFLING = "Shuffled labels"
    CROSS_VALIDATION = "Cross-validation"
    SANDBOX = "Sandbox"


Repeats = Literal[1, 3, 5, 10]  # of cross-validation
ImaginedTrees = tuple[tuple[float, str], ...]  # each one's accuracy, in per cent, and its vote
# From Baines, Chung and Raval, "Random Forest Classification Algorithm", University of Leicester, 2020.
TEN_TREES = tuple(zip((75.0, 85.0, 46.0, 39.0, 90.0, 28.0, 65.0, 60.0, 18.0, 87.0), "ABABABBBBA", strict=True))


class ForestChoices(Choices):
    tab: Field[ForestPanel] = Field(None, Scope.NONE, "forest.tab", link="panel")
    voted_row: Field[int] = Field(-1, Scope.FOREST, "forest.voted_row", link="voted_row")
    voted_tree: Field[int | None] = Field(None, Scope.FOREST)
    opened_tree: Field[int | None] = Field(None, Scope.FOREST)  # the one whose weight is being looked into
    is_teaching: Field[bool] = Field(False, Scope.DATA, "forest.is_teaching", link="teaching")
    tried_smoothing: Field[float | None] = Field(None, Scope.FOREST)
    map_across: Field[str] = Field("", Scope.TABLE, "forest.map_across", link="forest_across")
    map_up: Field[str] = Field("", Scope.TABLE, "forest.map_up", link="forest_up")
    repeats: Field[Repeats] = Field(3, Scope.NONE, "forest.repeats")
    cross_validated: Field[int] = Field(0, Scope.WEIGHTS)
    sandbox: Field[ImaginedTrees] = Field(TEN_TREES, Scope.NONE, "forest.sandbox", is_work=True)


class MatrixOf(StrEnum):
    MODEL = "model"
    COUNTS = "counts"
    LABELS = "labels"


class MatrixTab(StrEnum):
    COUNTS = "Counts"
    METRICS = "Metrics"
    ONE_CLASS = "One class"
    CONFUSIONS = "Worst confusions"
    CUTOFF = "Cut-off"
    CURVES = "Curves"
    GROUPS = "By group"
    WEAK_SPOTS = "Weak spots"
    MISSES = "Worst misses"
    RANGES = "Ranges"


class CutoffMethod(StrEnum):
    SLIDER = "slider"
    CAPACITY = "capacity"
    COSTS = "costs"


@dataclass(frozen=True)
class TypedCounts:
    """A confusion matrix that was typed in, with a row of counts for each actual class."""

    classes: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]

    def __post_init__(self) -> None:
        ConfusionMatrix.from_counts(self.counts, self.classes)  # so that a project file cannot hold other counts


class PartKind(StrEnum):
    GROUP = "group"
    SPOT = "spot"


PartOf = tuple[PartKind, int]  # a group by its index, or a weak spot by its leaf


@dataclass(frozen=True)
class Trail:
    """How far the visitor has gone from a matrix towards the cause of an answer.

    `side` is 1 for the second model of a comparison, `row` a position among the rows, and `ballot` a tree of a forest.
    A `part` narrows the rows, and comes before the cell.
    """

    side: int = 0
    cell: tuple[int, int] | None = None
    row: int | None = None
    ballot: int | None = None
    node: int | None = None
    part: PartOf | None = None

    @property
    def is_open(self) -> bool:
        return bool(self.part or self.cell or self.row is not None)

    def at(self, cell: tuple[int, int] | None) -> "Trail":
        """The trail as far as another cell of the same rows."""
        return Trail(self.side, cell, part=self.part)


# From Banso D. Wisdom, "Understanding the Confusion Matrix (II)", 2019.
DOG_BREEDS = TypedCounts(("Greyhound", "Mastiff", "Samoyed"), ((250, 25, 18), (21, 320, 24), (22, 12, 180)))


class MatrixChoices(Choices):
    source: Field[MatrixOf] = Field(MatrixOf.MODEL, Scope.TABLE, "matrix.source", link="matrix")
    cells: Field[str] = Field("counts", Scope.NONE, "matrix.cells", link="cells")
    versus: Field[str] = Field("nothing", Scope.NONE, "matrix.versus", link="versus")
    rows: Field[str] = Field("", Scope.DATA, "matrix.rows", link="rows")
    tab: Field[MatrixTab] = Field(None, Scope.NONE, "matrix.tab", link="tab")
    # The class that One class and Curves show.
    class_index: Field[int] = Field(-1, Scope.DATA, "matrix.class_index", link="shown_class")
    by: Field[str] = Field("", Scope.NONE, "matrix.by", link="by")  # the column that groups the rows
    # The view in which the trail was opened, and the trail.
    trail: Field[tuple[Hashable, Trail]] = Field((None, Trail()), Scope.MODEL)

    cutoff_method: Field[CutoffMethod] = Field(None, Scope.NONE, "matrix.cutoff_method", link="set_by")
    capacity: Field[RowCount] = Field(None, Scope.TABLE, "matrix.capacity", link="act_on")
    capacity_out_of: Field[RowCount | None] = Field(None, Scope.TABLE, "matrix.capacity_out_of", link="out_of")
    miss_cost: Field[Cost] = Field(5.0, Scope.TARGET, "matrix.miss_cost", link="miss")
    alarm_cost: Field[Cost] = Field(1.0, Scope.TARGET, "matrix.alarm_cost", link="false_alarm")

    typed_counts: Field[TypedCounts] = Field(DOG_BREEDS, Scope.NONE, "matrix.typed_counts", is_work=True)
    typed_entries: Field[list[list[str]] | None] = Field(None, Scope.NONE)  # as they stand, typos and all
    replaced_counts: Field[TypedCounts | None] = Field(None, Scope.NONE)
    typed_resets: Field[int] = Field(0, Scope.NONE)
    labels_file: Field[Upload | None] = Field(None, Scope.NONE, "matrix.labels_file", is_work=True)
    label_columns: Field[dict[str, str]] = Field({}, Scope.NONE, "matrix.label_columns", is_work=True)
    labels_cutoff: Field[Share | Capacity | Costs | None] = Field(None, Scope.NONE, "matrix.labels_cutoff")


class ExplainTab(StrEnum):
    OVERALL = "Overall"
    ONE_ROW = "One row"
    WHAT_IF = "What would change it"
    GROUP = "For a whole group"


class Measure(StrEnum):
    CONTRIBUTIONS = "Contributions"
    IMPORTANCE = "Importance"


class RowOrigin(StrEnum):
    """A table that the selected row can come from. Each numbers its rows from 1."""

    OWN = "own"  # the one that the model is measured on
    TRAINING_FILE = "training file"  # where that is a separate test file
    TO_SCORE = "to score"


Amount = Annotated[float, Meta(ge=-1e300, le=1e300)]


class ExplainChoices(Choices):
    tab: Field[ExplainTab] = Field(ExplainTab.OVERALL, Scope.NONE, "explain.tab", link="explain")
    measure: Field[Measure] = Field(Measure.CONTRIBUTIONS, Scope.NONE, "explain.measure", link="measure")
    effect_column: Field[str] = Field("", Scope.TABLE, "explain.effect_column", link="effect")
    sought: Field[str] = Field("", Scope.NONE)  # an identifier that was typed and is not yet looked up
    sought_origin: Field[RowOrigin | None] = Field(None, Scope.NONE)  # likewise, a file whose first row is wanted
    asks_why_not: Field[bool] = Field(False, Scope.TARGET, "explain.asks_why_not", link="why_not")
    split_column: Field[str] = Field("", Scope.TABLE, "explain.split_column", link="splits_on")
    opened_split: Field[tuple[int, int] | None] = Field(None, Scope.MODEL)  # a tree and a node
    wanted_class: Field[str] = Field("", Scope.TARGET, "explain.wanted_class", link="become")  # empty for any other
    wanted_bound: Field[Bound] = Field(None, Scope.TARGET, "explain.wanted_bound", link="bound")
    wanted_amount: Field[Amount] = Field(None, Scope.TARGET, "explain.wanted_amount", link="amount")
    levers: Field[dict[str, Direction]] = Field(None, Scope.TABLE, "explain.levers", is_work=True)
    locked: Field[tuple[str, ...]] = Field((), Scope.TABLE, "explain.locked", link="locked")  # never suggested
    # The typed cells before a what-if was tried, and with it.
    tried: Field[tuple[TypedCells, TypedCells] | None] = Field(None, Scope.TABLE, "explain.tried")
    lever_column: Field[str] = Field("", Scope.TABLE, "explain.lever_column", link="lever")
    tried_lever: Field[Lever | None] = Field(None, Scope.TABLE, "explain.tried_lever")
    lever: Field[Lever | None] = Field(None, Scope.TABLE, "explain.lever", is_work=True)  # the one for the report
    pulls_scored_rows: Field[bool] = Field(False, Scope.NONE, "explain.pulls_scored_rows")


class PredictTask(StrEnum):
    RANKED = "file"
    ONE_ROW = "row"
    EXPORT = "export"


class RankedRows(StrEnum):
    FILE = "file"
    SCORED = "scored"
    UNLABELLED = "unlabelled"
    OTHERS = "others"  # the labelled rows that are not of the class of interest


class ReasonsFor(StrEnum):
    LEADING = "leading"  # the flagged rows, and the top of the list
    ALL = "all"
    NONE = "none"


DialectName = Annotated[str, one_of(DIALECTS)]


LONGEST_TITLE, LONGEST_NOTE, MOST_LISTED = 120, 1_000, 100
ReportTitle = Annotated[str, Meta(max_length=LONGEST_TITLE)]
ReportNote = Annotated[str, Meta(max_length=LONGEST_NOTE)]
ListLength = Annotated[int, Meta(ge=0, le=MOST_LISTED)]


class PredictChoices(Choices):
    report_title: Field[ReportTitle] = Field("", Scope.TABLE, "predict.report_title", is_work=True)
    report_note: Field[ReportNote] = Field("", Scope.TABLE, "predict.report_note", is_work=True)
    report_top: Field[ListLength] = Field(0, Scope.TABLE, "predict.report_top")

    dialect: Field[DialectName] = Field(STANDARD.name, Scope.NONE)
    task: Field[PredictTask] = Field(None, Scope.NONE, "predict.task", link="task")
    learns_all_rows: Field[bool] = Field(None, Scope.TABLE, "predict.learns_all_rows")
    added_fields: Field[tuple[str, ...]] = Field((), Scope.TABLE, "predict.added_fields", is_work=True)
    ballot: Field[int | None] = Field(None, Scope.MODEL)

    file_to_score: Field[Upload | None] = Field(None, Scope.NONE, "predict.file_to_score", is_work=True)
    refused_file: Field[Upload | None] = Field(None, Scope.NONE)
    source: Field[RankedRows] = Field(RankedRows.SCORED, Scope.TABLE, "predict.source")
    # The selected row, while `shared.row_number` is None.
    row_in_file: Field[int | None] = Field(None, Scope.TABLE, "predict.row_in_file")
    order: Field[RankBy] = Field(RankBy.HIGHEST, Scope.TARGET, "predict.order")  # of a number's list
    drift_column: Field[str] = Field(None, Scope.TABLE)
    search: Field[str] = Field("", Scope.NONE)
    page: Field[tuple[Hashable, int]] = Field((None, 1), Scope.MODEL)  # a list, and its page on show
    with_rank: Field[bool] = Field(False, Scope.NONE, "predict.with_rank")
    in_file_order: Field[bool] = Field(False, Scope.NONE, "predict.in_file_order")
    reasons_for: Field[ReasonsFor] = Field(ReasonsFor.LEADING, Scope.MODEL)  # it lapses, since it starts long work
