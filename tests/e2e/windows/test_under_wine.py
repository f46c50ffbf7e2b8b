"""The tests that hold on any system, run by Windows Python; and a person at a Windows console."""

import os
import re
import select
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PATIENCE_S = 120


@pytest.mark.parametrize(
    "tests",
    [
        "tests/platforms/test_any_laptop.py",
        "tests/client/test_connect.py",
        "tests/install/card/test_preparing.py",
    ],
)
def test_on_windows(windows, tests):
    done = subprocess.run(
        [*windows.python, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests],
        cwd=ROOT,
        env=windows.env,
        input=b"",
        capture_output=True,
        timeout=5 * PATIENCE_S,
    )
    said = (done.stdout + done.stderr).decode("cp1252", "replace")
    assert done.returncode == 0, said
    assert "skipped" not in said


@pytest.fixture
def console(windows, home):
    """Runs `launcher` in a console, and gives a function that types and then waits for words."""
    (home / "config.toml").write_text('page.listen = "127.0.0.1:0"\nodds = {2 = 1}')

    @contextmanager
    def start(*arguments):
        import termios

        def type_and_expect(keys, words):
            os.write(keyboard, keys.encode())
            shown, deadline_s = b"", time.monotonic() + PATIENCE_S
            # The console draws a space as a move of the cursor.
            while words.replace(" ", "").encode() not in re.sub(rb"\x1b\[[\d;?]*\w|\s", b"", shown):
                assert time.monotonic() < deadline_s and b"Traceback" not in shown, shown
                if select.select([keyboard], [], [], 0.1)[0]:
                    shown += os.read(keyboard, 1 << 16)

        keyboard, screen = os.openpty()
        termios.tcsetwinsize(screen, (50, 120))
        with subprocess.Popen(
            ["setsid", "--ctty", *windows.python, "-m", "launcher", *arguments],
            env={**windows.env, "LAUNCHER_HOME": f"Z:{home}"},
            **dict.fromkeys(("stdin", "stdout", "stderr"), screen),
        ) as process:
            try:
                yield type_and_expect
                assert process.wait(PATIENCE_S) == 0
            finally:
                process.kill()
                os.close(keyboard)
                os.close(screen)

    return start


def test_a_person_plays_at_the_console(console):
    with console("console", "--mock-daemon") as person:
        person("", "launcher>")
        person("new casual Zoë Ben\r", "points")
        person("hit Ben\r", "Hit on Ben")
        person("quit\r", "")


def test_ctrl_c_ends_a_daemon_in_good_order(console, home):
    with console("daemon", "--mock") as person:
        person("", "The table is at")
        person("\x03", "")
    assert not (home / "journal.sqlite-wal").exists()
