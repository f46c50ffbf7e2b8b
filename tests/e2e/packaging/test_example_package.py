"""The example package as an owner gets it: installed by pip, and played through the command."""

import json
import subprocess
import sys

from tests.support.daemon import launcher
from tests.support.packages import EXAMPLE


def answer(*words):
    done = launcher("--json", *words)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_it_is_installed_and_played_to_the_end(tmp_path, monkeypatch, make_daemon):
    assert launcher("rules", "weather").returncode == 2
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", tmp_path, EXAMPLE]
    subprocess.run(pip, check=True, timeout=600)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")

    assert answer("rules", "weather")["colors"] == ["orange", "purple", "teal"]
    assert answer("simulate", "weather", "--games", "5", "--seed", "1")["unfinished"] == 0
    assert answer("demo", "weather", "--seed", "1")["state"]["winner"]

    make_daemon()
    for lines, winner in (
        ("new weather Ana Ben --cards 1|deal|start teal sun|bask|play teal fog", "Ben"),
        (
            "new extreme Ana Ben --edition boomerang --cards 1 --target 20|start red 5"
            "|play red boomerang|score Ben boomerang 1 2",
            "Ana",
        ),
    ):
        results = [answer(*line.split()) for line in lines.split("|")]
        assert (results[-1]["state"]["winner"], results[-1]["state"]["warnings"]) == (winner, [])
    assert [game["title"] for game in answer("history")["games"]] == ["UNO Extreme", "Weather"]
    checks = answer("doctor")["checks"]
    assert [check["status"] for check in checks if check["check"] == "package"] == ["ok"] * 3
