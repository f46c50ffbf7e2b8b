"""Every problem that the check-up can show on the page has words in the catalogues."""

import ast
from pathlib import Path

from launcher.admin import doctor
from rules.wording import Translator

# The page's check-up moves nothing and asks for no press, and power has messages of its own.
NEVER_A_PROBLEM_ON_THE_PAGE = {"turntable", "finger", "board", "buttons", "power"}


def names_of_checks():
    """Each string that the checks use as a finding's name, directly or through `check`."""
    files = [*Path(doctor.__file__).parent.glob("*.py")]
    files.append(Path(doctor.__file__).parents[2] / "cli/tools/hardware.py")
    for node in (node for path in files for node in ast.walk(ast.parse(path.read_text("utf-8")))):
        match node:
            case ast.Call(
                ast.Name("Finding" | "failure" | "_FaultInput"), [ast.Constant(name), *_]
            ):
                yield name
            case ast.Assign([ast.Name("check")], ast.Constant(name)):
                yield name
            case ast.Assign(
                [ast.Tuple([ast.Name("check"), *_])], ast.Tuple([ast.Constant(name), *_])
            ):
                yield name


def test_each_check_has_a_title_and_a_sentence_for_its_problems():
    names = {*names_of_checks(), "doctor"} - NEVER_A_PROBLEM_ON_THE_PAGE
    assert {"lid", "MQTT", "hotspot", "analogue audio"} <= names
    ids = [f"check.{name.lower().replace(' ', '-')}" for name in names]
    wanted = [*ids, *(f"{each}.problem" for each in ids)]
    assert [each for each in wanted if not Translator().knows(each)] == []
