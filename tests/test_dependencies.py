"""pyproject.toml declares every imported library, and caps those whose internals are used."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OURS = ("launcher", "rules")
FROM_THE_SYSTEM = {"lgpio"}  # PyPI has no wheel of it for every Pi
# `make test` does not install these, so their metadata cannot say what they provide.
FROM_THE_EXTRAS = {
    "PIL": ["pillow"],
    "cryptography": ["cryptography"],
    "cv2": ["opencv-python-headless"],
    "numpy": ["numpy"],
    "paho": ["paho-mqtt"],
    "piper": ["piper-tts"],
}


def requirements(*lists):
    return {canonicalize_name(r.name): r for lines in lists for r in map(Requirement, lines)}


def imports():
    for path in (path for package in OURS for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_every_imported_library_is_declared():
    extras = PROJECT["optional-dependencies"]
    features = [extras[name] for name in ("camera", "mqtt", "voice")]
    declared = requirements(PROJECT["dependencies"], *features)
    providers = {**packages_distributions(), **FROM_THE_EXTRAS}
    modules = {name.partition(".")[0] for name in imports()}
    libraries = modules - {*OURS, *FROM_THE_SYSTEM, *sys.stdlib_module_names}

    def is_declared(module):
        return any(canonicalize_name(name) in declared for name in providers.get(module, ()))

    assert "click" in libraries
    assert [module for module in sorted(libraries) if not is_declared(module)] == []


@pytest.mark.parametrize("name", ["gpiozero", "h11", "pigpio", "uvicorn"])
def test_a_library_whose_internals_are_used_has_an_upper_bound(name):
    bounds = requirements(PROJECT["dependencies"])[name].specifier

    assert any(bound.operator == "<" for bound in bounds)
