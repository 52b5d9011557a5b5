"""The `glasswood` command: its options and its help.

Each command imports its work only when it runs, so that `--help` does not wait for pandas, numba or Streamlit.
"""

import errno
import io
import os
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any, NoReturn

import click

from engine.criteria import CATEGORICAL_SPLITS, CRITERIA, NUMBER_CRITERIA
from engine.dialects import DIALECT_NAMES
from engine.errors import MAX_SEED, MAX_TREES, OUT_OF_MEMORY, InputError
from engine.voting import AVERAGING_RULES, VOTING_RULES
from engine.wording import printable

FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
SHARE = click.FloatRange(0, 1, max_open=True)
CRITERION_NAMES = [name for each in (CRITERIA | NUMBER_CRITERIA).values() for name in (each.name, *each.aliases)]
DATE_ORDERS = ("auto", "day_first", "month_first")
MOST_REASONS = 100
INTERRUPTED = 130  # the exit status after Ctrl+C
# On Windows a pipe whose reader has gone gives EINVAL.
OUTPUT_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EIO, errno.EAGAIN, errno.EINVAL)


class OneLineErrors(click.Group):
    """A group whose every failure is one line on standard error."""

    def invoke(self, context: click.Context) -> None:
        super().invoke(context)
        if sys.stdout:
            sys.stdout.flush()  # here a failure can still be reported; at exit it cannot

    def main(self, *args: Any, **extra: Any) -> NoReturn:
        # On Windows click would take a column named * or a marker such as ? for a pattern of file names.
        extra |= {"standalone_mode": False, "windows_expand_args": False}
        if sys.stdout and isinstance(raw := getattr(sys.stdout, "buffer", None), io.RawIOBase):
            # Under PYTHONUNBUFFERED a write may take only some of its bytes. A buffer writes the rest, or raises.
            sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), sys.stdout.encoding, sys.stdout.errors)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows would write a file or a pipe in its old code page
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        try:
            sys.exit(super().main(*args, **extra))
        except click.ClickException as error:
            _fail(error.format_message(), error.exit_code)
        except InputError as error:
            _fail(str(error), 1)
        except MemoryError:
            _fail(OUT_OF_MEMORY, 1)
        except click.Abort:
            _fail("Interrupted.", INTERRUPTED)
        except OSError as error:
            if error.errno not in OUTPUT_ERRORS or error.filename:
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again at exit
            _fail(f"Cannot write to standard output: {os.strerror(error.errno).lower()}.", 1)


def _fail(sentence: str, status: int) -> NoReturn:
    click.echo(f"Error: {printable(' '.join(sentence.split()))}", err=True)
    sys.exit(status)


def together(*decorators: Callable) -> Callable:
    """Return one decorator that adds all of these options, in this order."""
    return lambda command: reduce(lambda decorated, add: add(decorated), reversed(decorators), command)


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  glasswood {line}".rstrip() for line in lines)


# The options that are keywords of `read_table`, under the same names.
reading_options = together(
    click.option("--separator", metavar="CHAR", help="What parts FILE's cells; \\t for a tab."),
    click.option("--encoding", metavar="NAME", help="FILE's encoding, such as cp1252."),
    click.option("--decimal", metavar="MARK", help="The decimal mark: . or ,"),
    click.option("--header-row", type=click.IntRange(0), metavar="N", help="The header's line; 0 for none."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--dates", type=click.Choice(DATE_ORDERS), help="How to read a date such as 01/02/2024."),
    click.option("--missing", metavar="TEXT", multiple=True, help="Read this text as missing, in place of '?'."),
)


# What `train` and `check` share: the file, and what is to be learned from it.
table_options = together(
    click.argument("file", type=FILE),
    click.option("--target", metavar="COLUMN", required=True, help="The column to predict."),
    click.option("--leave-out", metavar="COLUMN", multiple=True, help="Do not learn from this column."),
    click.option("--keep", metavar="COLUMN", multiple=True, help="Learn from it as it is, whatever it looks like."),
    click.option("--categorical", metavar="COLUMN", multiple=True, help="Read its numbers as categories."),
    click.option("--regression", is_flag=True, help="Predict a number, even if it has only a few values."),
    click.option("--bands", type=int, metavar="N", help="Cut a numeric target into N classes."),
    click.option("--group", metavar="COLUMN", help="Keep rows together that share a value of this column."),
    click.option("--time", metavar="COLUMN", help="Test on the latest rows, by this date or number."),
    click.option("--split", type=click.Choice(["random"]), help="Split at random, whatever the checks find."),
)


report_options = together(
    click.option("--report", type=FILE, metavar="HTML", help="Also write a report that opens offline."),
    click.option("--title", metavar="TEXT", help="Report: its title."),
    click.option("--note", metavar="TEXT", help="Report: a note under the title."),
    click.option("--lever", metavar="COLUMN=VALUE", help="Report: what the model expects of this change."),
    click.option("--top", type=click.IntRange(1), metavar="N", help="Report: name the first N rows, with reasons."),
    click.option("--new", type=EXISTING_FILE, metavar="FILE", help="Report: score these rows, and say what changed."),
    click.option("--rows-are", metavar="WORD", help="What to call the rows, such as employees."),
    click.option("--outcome", metavar="WORD", help="What to call the outcome, such as left or price."),
)


cutoff_options = together(
    click.option("--positive", metavar="CLASS", help="The class of interest."),
    click.option(
        "--cutoff",
        type=click.FloatRange(0, 1),
        metavar="SHARE",
        help="Answer that class whenever its share is at least this.",
    ),
)


def leaf_limit(text: str) -> int | str:
    if text not in ("auto", "all") and not (text.isdecimal() and int(text)):
        raise click.BadParameter(f"{text!r} is neither a number of leaves nor 'auto' or 'all'.")
    return int(text) if text.isdecimal() else text


voting_option = click.option("--voting", type=click.Choice(VOTING_RULES), help="Overrule a forest's voting rule.")
match_option = click.option(
    "--match", metavar="COLUMN=NAME", multiple=True, help="FILE calls this column of the model by another name."
)


@click.group(
    "glasswood",
    cls=OneLineErrors,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=examples(
        "",
        "train churn.csv --target Churn --out churn.glasswood",
        "predict churn.glasswood new.xlsx --out scored.csv",
    ),
)
@click.version_option(package_name="glasswood", message="%(package)s %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """A see-through random forest. With no command, it opens the dashboard."""
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command(epilog=examples("serve", "serve churn.csv --port 8600 --no-browser", "serve --no-keep"))
@click.argument("file", type=FILE, required=False)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="[default: the first free one from 8501]")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@click.option("--keep", type=click.Path(path_type=Path), metavar="FOLDER", help="Keep work in this folder.")
@click.option("--no-keep", is_flag=True, help="Write no work to disk.")
@click.option("--allow-host", metavar="NAME", multiple=True, help="Answer to this name too, behind a proxy.")
def serve(
    file: Path | None, port: int | None, no_browser: bool, keep: Path | None, no_keep: bool, allow_host: tuple[str]
) -> None:
    """Open the dashboard, on a table or a project if FILE is given.

    Work is kept in your user data folder, and comes back on the next start.
    """
    if keep and no_keep:
        raise click.UsageError("Give --keep or --no-keep, not both.")
    from .. import launch

    try:
        launch.serve(file, port, open_browser=not no_browser, keep=keep or not no_keep, hosts=allow_host)
    except KeyboardInterrupt:  # the usual way to stop it, and no error
        sys.exit(INTERRUPTED)


@main.command(
    epilog=examples(
        "train churn.csv --target Churn --out churn.glasswood",
        "train houses.csv --target price --out houses.glasswood",
        "train churn.csv --target Churn --out tree.glasswood --model tree --group CustomerID",
    )
)
@table_options
@click.option("--out", type=FILE, metavar="MODEL", required=True, help="Where to save the model.")
@click.option("--model", "kind", type=click.Choice(["forest", "tree"]), default="forest", help="[default: forest]")
@click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    metavar="N",
    default=0,
    help="For the split and the forest.  [default: 0]",
)
@click.option("--validation-share", type=SHARE, metavar="SHARE", help="Rows to weigh trees on.  [default: 0]")
@click.option("--test-share", type=SHARE, metavar="SHARE", help="Rows to score the model on.  [default: 0]")
@click.option("--all-rows/--no-all-rows", default=None, help="Then learn from all rows.  [default: with --time]")
@click.option("--scores", type=FILE, metavar="FILE", help="Forest only: write FILE's rows, scored out of bag.")
@click.option(
    "--costs",
    type=(float, float),
    metavar="MISS ALARM",
    help="Save the cut-off that is cheapest if a miss and a false alarm cost so much.",
)
@click.option("--criterion", type=click.Choice(CRITERION_NAMES), help="What a split is chosen by.")
@click.option("--categorical-split", type=click.Choice(CATEGORICAL_SPLITS), help="A branch a category, or two.")
@click.option("--max-depth", type=click.IntRange(0), metavar="N", help="The most splits from the root to a leaf.")
@click.option("--min-samples-leaf", type=click.IntRange(1), metavar="N", help="The fewest rows in a branch.")
@click.option("--class-weight", type=click.Choice(["balanced"]), help="Give rare classes as much weight as others.")
@click.option("--max-leaves", type=leaf_limit, metavar="N|auto|all", help="Tree only.  [default: auto]")
@click.option("--prune-confidence", type=float, metavar="C", help="Tree only: prune as C4.5 does; 0.25 is usual.")
@click.option("--trees", type=click.IntRange(1, MAX_TREES), metavar="N", help="Forest only.  [default: 100]")
@click.option("--voting", type=click.Choice(VOTING_RULES | AVERAGING_RULES), help="Forest only.  [default: smoothed]")
@click.option("--category-penalty", type=click.FloatRange(0), metavar="N", help="Forest only.  [default: 1]")
@click.option("--tune", flag_value=True, default=None, help="Forest only: tune the columns drawn.")
@click.option("--scheduler", metavar="ADDRESS", help="Forest only: grow the trees on this Dask cluster.")
@cutoff_options
@report_options
@click.option("--by", metavar="COLUMN", help="Report: break the errors down by this column.")
@reading_options
def train(**options: Any) -> None:
    """Grow a forest or a tree on FILE, and save it.

    It starts as an upload to the dashboard does: the table is checked, and the score is of rows not learned from.
    """
    from .train import train

    train(**options)


@main.command(epilog=examples("check churn.csv --target Churn", "check visits.csv --target status --group id --json"))
@table_options
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@reading_options
def check(**options: Any) -> None:
    """Find what would make a score on FILE mislead, and say what train would do about it."""
    from .training_file import check

    check(**options)


@main.command(
    epilog=examples(
        "predict churn.glasswood new.xlsx --out scored.csv", "predict churn.glasswood new.csv --rank --reasons 3"
    )
)
@click.argument("model", type=FILE)
@click.argument("file", type=FILE)
@click.option("--out", type=FILE, metavar="FILE", help="Write CSV, or an .xlsx workbook, here.")
@click.option("--excel", is_flag=True, help="Write CSV that Excel opens: with FILE's separator and decimal mark.")
@click.option(
    "--rank", is_flag=True, help="Add each row's rank, by its share of the class of interest or its estimate."
)
@click.option(
    "--rank-by",
    type=click.Choice(["highest", "lowest", "above", "below"]),
    help="For a number: the estimate, or how far the actual value is above or below it.  [default: highest]",
)
@click.option("--coverage", type=float, metavar="SHARE", help="For a number: how often a range holds.  [default: 0.9]")
@click.option("--target", metavar="COLUMN", help="FILE's column of actual values.  [default: as in training]")
@click.option("--sort", is_flag=True, help="Write the rows in order of rank, with the answers first.")
@click.option("--reasons", type=click.IntRange(1, MOST_REASONS), metavar="N", help="Add each row's top N reasons.")
@click.option("--reasons-top", type=click.IntRange(1), metavar="N", help="Give reasons only for the first N by rank.")
@click.option("--capacity", type=click.IntRange(1), metavar="N", help="Set the cut-off that flags at most N rows.")
@voting_option
@cutoff_options
@match_option
@reading_options
def predict(**options: Any) -> None:
    """Add predictions, with class shares or ranges, to FILE's rows."""
    from .predict import predict

    predict(**options)


@main.command(
    epilog=examples(
        "evaluate churn.glasswood test.csv --by region",
        "evaluate churn.glasswood june.csv --versus last-year.glasswood",
        "evaluate churn.glasswood test.csv --json --report report.html",
    )
)
@click.argument("model", type=FILE)
@click.argument("file", type=FILE)
@click.option("--target", metavar="COLUMN", help="FILE's column of actual values.  [default: as in training]")
@click.option("--by", metavar="COLUMN", help="Break the errors down by this column, in use or not.")
@click.option("--weak-spots", "with_weak_spots", is_flag=True, help="Look for rules for where it is most wrong.")
@click.option("--versus", type=FILE, metavar="MODEL", help="Compare with a second model on the same rows.")
@click.option("--coverage", type=float, metavar="SHARE", help="For a number: how often a range holds.  [default: 0.9]")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@voting_option
@cutoff_options
@match_option
@report_options
@reading_options
def evaluate(**options: Any) -> None:
    """Score a model on rows whose classes or values are known."""
    from .evaluate import evaluate

    evaluate(**options)


@main.command(
    epilog=examples(
        "show tree.glasswood",
        "show tree.glasswood --as sql --dialect postgresql",
        "show churn.glasswood --tree 7 --as rules",
        "show churn.glasswood --as onnx --out churn.onnx",
    )
)
@click.argument("model", type=FILE)
@click.option(
    "--as", "form", type=click.Choice(["text", "rules", "dot", "sql", "onnx"]), default="text", help="[default: text]"
)
@click.option("--tree", "number", type=click.IntRange(1), metavar="N", help="One of a forest's trees, from 1.")
@click.option(
    "--dialect",
    type=click.Choice(list(DIALECT_NAMES), case_sensitive=False),
    help="The database that the SQL is for.  [default: standard]",
)
@click.option("--out", type=FILE, help="The file to write, which ONNX needs.  [default: standard output]")
def show(**options: Any) -> None:
    """Describe a model or write it as ONNX, or write a tree as rules, DOT or SQL."""
    from .show import show

    show(**options)
