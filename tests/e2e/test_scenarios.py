"""Scripts whose comments say what must hold.

`#: odds N` and `#: set KEY VALUE` are settings. `#= field=value` and `#= refused` are of a result.
"""

import json
import re
import shlex
from functools import reduce
from pathlib import Path

import pytest

from launcher.cli.main import run

SCENARIOS = sorted(Path(__file__).with_name("scenarios").rglob("*.txt"))


def value_at(result, path):
    angles = {seat["name"]: seat["angle"] for seat in result["state"]["seats"]}
    if path in ("hits", "throws"):
        return ",".join(step["player"] for step in result["did"] if step["do"] == path[:-1])
    if path == "players":
        return ",".join(sorted(angles, key=angles.get))
    if path.startswith("angle."):
        return f"{angles[path.removeprefix('angle.')]:g}"
    fields = result["state"] | result["state"].get("sim", {})
    value = reduce(dict.__getitem__, path.split("."), fields)
    return value if isinstance(value, str) else json.dumps(value)


@pytest.mark.parametrize("script", SCENARIOS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_scenario(script, home, capsys):
    text = script.read_text(encoding="utf-8")
    odds = re.search(r"^#: odds (\d+)", text, re.MULTILINE)
    settings = [
        *re.findall(r"^#: set (\S+) (.*)", text, re.MULTILINE),
        (f"odds.{odds[1] if odds else 2}", 1),
    ]
    (home / "config.toml").write_text("".join(f"{key} = {value}\n" for key, value in settings))

    run(["--mock", "--json", "run", "--keep-going", str(script)])

    results = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    commands = {n: line for n, line in enumerate(text.splitlines(), 1) if line[:1] not in "#"}
    assert [result["line"] for result in results] == list(commands)
    for earlier, result in zip([None, *results], results, strict=False):
        line = commands[result["line"]]
        expected = shlex.split(line.partition("#=")[2])
        assert result["ok"] == ("refused" not in expected), line
        assert not result["state"].get("sim", {}).get("motor"), line
        if not result["ok"]:
            assert result["error"]["message"], line
            assert earlier is None or result["state"] == earlier["state"], line
        wanted = dict(word.split("=", 1) for word in expected if word != "refused")
        came = iter(event["type"] for event in result["events"])
        assert all(kind in came for kind in filter(None, wanted.pop("events", "").split(","))), line
        assert {path: value_at(result, path) for path in wanted} == wanted, line
