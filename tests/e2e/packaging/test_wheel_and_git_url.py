"""The product as a user gets it: installed somewhere else, and run from somewhere else."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.tools import require_tool

CHECKOUT = Path(__file__).parents[3]
PHOTOGRAPH = """
import sys, cv2
from launcher.camera.simulated.pile import photograph
from rules import Card
cv2.imwrite(sys.argv[1], photograph(Card("red", "5")))
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def built_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT, cwd=folder)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as contents:
        names = {Path(name).name for name in contents.namelist()}
    assert {"index.html", "launcher.service"} <= names
    return wheel.as_uri()


def git_url(folder):
    require_tool("git", "git")
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+file://localhost{CHECKOUT}"  # some versions of pip want a host after `name @`


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_it_installs_and_runs_without_the_extras_and_then_with_them(tmp_path, source):
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    python, launcher = tmp_path / "env/bin/python", tmp_path / "env/bin/launcher"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile"]
    url = source(tmp_path)
    (tmp_path / "cards").mkdir()
    run(sys.executable, "-c", PHOTOGRAPH, tmp_path / "cards/red-5.jpg", cwd=CHECKOUT)
    teach = [launcher, "camera", "teach", "extreme", "cards"]

    run(*install, url, cwd=tmp_path)
    assert run(launcher, "--mock", "fire", "--times", "2", cwd=tmp_path).count("throws") == 2
    assert run(launcher, "demo", cwd=tmp_path).endswith("wins!\n")
    refused = subprocess.run(teach, cwd=tmp_path, capture_output=True, text=True)
    assert refused.returncode and "[camera]" in refused.stderr and "Traceback" not in refused.stderr

    run(*install, f"launcher[camera,mqtt,voice] @ {url}", cwd=tmp_path)
    run(*teach, cwd=tmp_path)
    assert "red 5" in run(launcher, "camera", "read", "extreme", "cards/red-5.jpg", cwd=tmp_path)
    run(python, "-c", "import launcher.mqtt.bridge, piper", cwd=tmp_path)
