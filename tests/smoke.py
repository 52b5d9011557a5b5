"""Try an installed Glasswood as a user would: from another folder, with no `dot` and nothing else on the PATH.

python -m tests.smoke VENV/bin
"""

import re
import subprocess
import sys
import tempfile
from io import StringIO
from pathlib import Path

import pandas as pd

from dashboard.navigation import PAGES
from tests.browser.driver import CHECKOUT, Visitor, chromium

LIBRARY = """
import engine
import glasswood
from engine.reading import SAMPLES
assert "site-packages" in engine.__file__, engine.__file__
assert all(getattr(glasswood, name) is getattr(engine, name) for name in engine.__all__)
for name in SAMPLES:
    glasswood.load_sample(name).frame.to_csv(f"{name}.csv", index=False)
"""
WITHOUT_ONNX = """
import glasswood
try:
    glasswood.load_model("mass.model").to_onnx()
except glasswood.InputError as error:
    print(error)
"""


def compiled(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.nbc")}


def check_command_line(run):
    run("python", "-P", "-c", LIBRARY)
    run(
        "glasswood",
        "train",
        "penguins.csv",
        "--target",
        "species",
        "--out",
        "penguins.model",
        "--report",
        "report.html",
    )
    assert "Adelie" in run("glasswood", "predict", "penguins.model", "penguins.csv")
    assert "trained on" in run("glasswood", "evaluate", "penguins.model", "penguins.csv")
    run("glasswood", "train", "penguins.csv", "--target", "body_mass_g", "--out", "mass.model", "--report", "mass.html")
    estimates = pd.read_csv(StringIO(run("glasswood", "predict", "mass.model", "penguins.csv")))
    assert estimates["prediction"].between(estimates["low"], estimates["high"]).all()
    assert estimates["prediction"].corr(estimates["body_mass_g"]) > 0.9
    assert "needs the onnx package" in run("python", "-P", "-c", WITHOUT_ONNX)


def check_dashboard(command, options, browser):
    with subprocess.Popen([command, "serve", "--no-browser"], stdout=subprocess.PIPE, **options) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline()).group()
            with Visitor(browser, url) as visitor:
                visitor.open().page.locator(".picture g.node").first.wait_for()
                assert "0.2467" in visitor.text
                assert visitor.page.get_by_text("Deploy").count() == 0, "the configuration was not read"
                for page in PAGES:
                    assert not visitor.go_to(page).errors, page
        finally:
            server.kill()


def main(programs):
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        assert not Path(folder).is_relative_to(CHECKOUT)
        Path(folder, "engine.py").write_text("raise SystemExit('shadowed by a file of the user')")
        environment = {"PATH": str(programs), "HOME": folder, "GLASSWOOD_KEEP": str(Path(folder, "kept"))}
        options = {"cwd": folder, "env": environment, "text": True}

        def run(program, *arguments):
            return subprocess.check_output([programs / program, *arguments], **options)

        check_dashboard(programs / "glasswood", options, browser)
        check_command_line(run)
        kernels = compiled(Path(folder))
        check_dashboard(programs / "glasswood", options, browser)
        assert kernels, "the kernels were not kept"
        assert kernels.items() <= compiled(Path(folder)).items(), "a later start compiled again"
    print("The installed package works.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
