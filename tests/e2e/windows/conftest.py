"""Windows Python under Wine. It is fetched once, into the user's cache folder."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from launcher.platforms import system
from tests.support.tools import missing, require_tool

ROOT = Path(__file__).parents[3]
PYTHON = "3.11"
# pip judges markers by the system that it runs on, so what only Windows needs is named here.
PACKAGES = [
    *tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"],
    *("colorama", "pytest"),
]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "launcher/windows"


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    """`python` is the command, and `env` its environment."""

    def __init__(self):
        self._packages = (
            CACHE / f"packages-{hashlib.sha256(repr(PACKAGES).encode()).hexdigest()[:8]}"
        )
        self._python, self._prefix = CACHE / f"python-{PYTHON}", CACHE / "wine"
        self.python = [require_tool("wine", "wine wine64"), str(self._python / "python.exe")]
        self.env = {
            **{name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ},
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self._prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "PYTHONPATH": f"{on_drive_z(ROOT)};{on_drive_z(self._packages)}",
            "PYTHONPYCACHEPREFIX": on_drive_z(CACHE / "bytecode"),
        }

    def prepare(self):
        if not (shutil.which("micromamba") or self._python.exists()):
            missing("micromamba", "it fetches Windows Python; see https://mamba.readthedocs.io")
        conda = ["micromamba", "create", "--yes", "--platform", "win-64", "--override-channels"]
        pip = [sys.executable, "-m", "pip", "install", "--no-compile", "--only-binary", ":all:"]
        pip += ["--platform", "win_amd64", "--python-version", PYTHON]
        CACHE.mkdir(parents=True, exist_ok=True)
        with system.lock_folder(CACHE, wait=True):
            _make(
                self._python, [*conda, "-c", "conda-forge", "-p", self._python, f"python={PYTHON}"]
            )
            _make(self._packages, [*pip, "--target", self._packages, *PACKAGES])
            _make(self._prefix, ["wine", "winecfg", "-v", "win10"], self.env)


def _make(folder, command, env=None):
    if not (folder / ".whole").exists():
        shutil.rmtree(folder, ignore_errors=True)
        done = subprocess.run(command, env=env, input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        (folder / ".whole").touch()


@pytest.fixture(scope="session")
def windows():
    windows = Windows()
    windows.prepare()
    return windows
