"""The product as a user gets it: installed somewhere else, and run from somewhere else."""

import email
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.imager import write_card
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


def contents_of(wheel):
    with zipfile.ZipFile(wheel) as archive:
        fields = email.message_from_bytes(
            archive.read(next(name for name in archive.namelist() if name.endswith("/METADATA")))
        )
        files = {name: archive.read(name) for name in archive.namelist() if "dist-info" not in name}
    return files, {Requirement(each) for each in fields.get_all("Requires-Dist") if _runs(each)}


def _runs(requirement):
    """Whether it is for running Launcher. The tests' own extras are spelled out differently."""
    return not re.search(r"extra == .(?!camera|mqtt|voice)", requirement)


def test_a_checkout_and_an_installed_copy_put_the_same_as_the_built_wheel_on_a_card(tmp_path):
    built_wheel(tmp_path)
    (built,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    python = tmp_path / "env/bin/python"
    prepare = ("-m", "launcher", "prepare-card", "--yes", write_card(tmp_path / "bootfs"))

    run(sys.executable, *prepare, cwd=CHECKOUT)
    (on_card,) = tmp_path.glob("bootfs/*/*.whl")
    assert contents_of(on_card) == contents_of(built)

    run(sys.executable, "-m", "pip", "--python", python, "install", "-q", on_card, cwd=tmp_path)
    on_card.unlink()
    run(python, "-I", *prepare, cwd=tmp_path)
    assert contents_of(on_card) == contents_of(built)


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
    card = write_card(tmp_path / "bootfs")
    assert "launcher.local" in run(launcher, "prepare-card", card, "--yes", cwd=tmp_path)
    refused = subprocess.run(teach, cwd=tmp_path, capture_output=True, text=True)
    assert refused.returncode and "[camera]" in refused.stderr and "Traceback" not in refused.stderr

    run(*install, f"launcher[camera,mqtt,voice] @ {url}", cwd=tmp_path)
    run(*teach, cwd=tmp_path)
    assert "red 5" in run(launcher, "camera", "read", "extreme", "cards/red-5.jpg", cwd=tmp_path)
    run(python, "-c", "import launcher.mqtt.bridge, piper", cwd=tmp_path)
