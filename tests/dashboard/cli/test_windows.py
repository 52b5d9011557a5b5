"""What Windows does differently, played here on any system."""

import builtins
import errno
import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from dashboard.cli import main
from dashboard.cli.terminal import progress_line, shell_word, warn
from engine import InputError
from engine.storage import check_writable, replacing

CHECKOUT = Path(__file__).parents[3]
# No input exists, so a command that began its work would fail for that.
WRITERS = [
    "train absent.csv --target y --out held/out.csv",
    "train absent.csv --target y --out m --scores held/out.csv",
    "train absent.csv --target y --out m --report held/out.csv",
    "predict absent absent.csv --out held/out.csv",
    "evaluate absent absent.csv --report held/out.csv",
    "show absent --out held/out.csv",
]
IS_OPEN = "it is open in another program, such as Excel. Close it, or choose another name."


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("held").mkdir()
    Path("held/out.csv").write_text("old")
    return Path("held/out.csv")


def refusal(line):
    outcome = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert outcome.exit_code == 1
    return outcome.stderr


def hold_open(monkeypatch):
    def rename(source, destination, usual=os.rename):
        if Path(source).name == "out.csv":
            error = PermissionError(13, "The process cannot access the file")
            error.winerror = 32
            raise error
        usual(source, destination)

    monkeypatch.setattr(os, "rename", rename)


@pytest.mark.parametrize("line", WRITERS)
def test_an_output_that_excel_holds_is_refused_before_the_work(line, old, monkeypatch):
    hold_open(monkeypatch)
    assert refusal(line) == f"Error: Cannot write “{old}”: {IS_OPEN}\n"


def test_one_that_is_opened_during_the_work_stays_whole(old, monkeypatch):
    with pytest.raises(InputError, match=IS_OPEN), replacing(old) as file:
        file.write(b"new")
        hold_open(monkeypatch)
    assert [each.read_text("utf-8") for each in old.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("line", [*WRITERS, "serve --no-browser --port 0 --keep held"])
def test_a_folder_that_takes_no_file_is_tried_once(line, old, monkeypatch):
    """Windows says that such a folder can be written, and `tempfile` then tries one name after another."""
    tried = []

    def refusing(opener):
        def refuse(path, *args, **options):
            if not isinstance(path, int) and Path(path).parent.name == "held" and "server" not in Path(path).name:
                tried.append(path)
                raise PermissionError(13, "Permission denied") if len(tried) < 3 else AssertionError("it tries again")
            return opener(path, *args, **options)

        return refuse

    for module in (builtins, io, os):
        monkeypatch.setattr(module, "open", refusing(module.open))
    monkeypatch.setattr("tempfile._os", type("Windows", (), vars(os) | {"name": "nt"}))
    monkeypatch.setattr("dashboard.launch.start_threads", lambda: None)
    assert refusal(line).endswith(": permission denied.\n") and len(tried) == 1


def test_too_long_a_name_is_refused_before_the_work(old):
    assert "Cannot write" in refusal(f"train absent.csv --target y --out {'m' * 300}")


def test_windows_is_asked_for_a_new_name_before_the_work_and_no_file_is_left(old, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid name")

    monkeypatch.setattr(sys, "platform", "win32")
    check_writable(old.with_name("new.csv"))
    monkeypatch.setattr(os, "rename", refuse)
    with pytest.raises(InputError, match="invalid name"):
        check_writable(old.with_name("at 12:30.csv"))
    assert list(old.parent.iterdir()) == [old]


QUOTED_FOR_WINDOWS = {
    "Größe=size": "Größe=size",
    "a b=c": '"a b=c"',
    "it's<3&x": '"it\'s<3&x"',
    "Price ($)": '"Price ($)"',
    '12" & up': '"12"" & up"',
    "a\\b\\": '"a\\b\\\\"',
    'a\\"b': '"a\\\\""b"',
    "": '""',
}


@pytest.mark.parametrize(("text", "for_windows"), QUOTED_FOR_WINDOWS.items())
def test_a_suggested_argument_is_quoted_for_the_shell(text, for_windows, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert shlex.split(shell_word(text)) == [text]
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_word(text) == for_windows


def test_this_system_s_shell_hands_each_one_back(tmp_path):
    texts = [*QUOTED_FOR_WINDOWS, "$HOME `x`", "50% off"]
    line = " ".join(map(shell_word, [sys.executable, "-c", "import sys; print(ascii(sys.argv[1:]))", *texts]))
    assert subprocess.check_output(line, shell=True, text=True, cwd=tmp_path).strip() == ascii(texts)


def test_no_command_in_the_docs_needs_single_quotes():
    single_quoted = re.compile(r"(?:--[a-z-]+|pip install|glasswood [a-z]+) '.*|`'[^`]*[<>=][^`]*'`")
    for page in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]:
        assert not single_quoted.findall(page.read_text("utf-8")), page.name


def test_notes_and_errors_are_utf_8_in_a_file_whatever_the_code_page(capsys, monkeypatch):
    redirected = io.TextIOWrapper(io.BytesIO(), "cp437", "backslashreplace")
    monkeypatch.setattr(sys, "stderr", redirected)
    with pytest.raises(SystemExit):
        main(["show", "m", "--out", "−R²/out"])
    assert "no folder “−R²”" in redirected.buffer.getvalue().decode()


def test_a_windows_console_gets_no_escape_codes(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress_line("Growing") as progress:
        progress(1, 2)
    warn(["Odd."])
    printed, line = capsys.readouterr().err, ""
    for part in printed.split("\r"):
        line = part + line[len(part) :]
    assert "Growing: 1 of 2" in printed and line.split() == ["Warning:", "Odd."]


def test_a_pipe_whose_reader_has_gone_is_one_line(monkeypatch, capfd):
    def gone(**_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(main.commands["show"], "callback", gone)
    with monkeypatch.context() as patched, pytest.raises(SystemExit, match="1"):
        patched.setattr(os, "dup2", lambda null, _: os.close(null))
        main(["show", "m"])
    assert capfd.readouterr().err == "Error: Cannot write to standard output: invalid argument.\n"
