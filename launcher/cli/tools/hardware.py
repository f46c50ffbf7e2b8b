"""`launcher doctor` and `launcher calibrate`, which check and measure the hardware."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import chain
from pathlib import Path

import click

from launcher.admin.backup.making import with_daemons_settings
from launcher.admin.calibrate import STEPS, Dialogue, OwnerQuestion, measure, steps_for
from launcher.admin.doctor import Finding, failure
from launcher.admin.doctor.computer import check_computer, check_network, check_page
from launcher.admin.doctor.extras import check_camera, check_packages, check_voice
from launcher.admin.doctor.hardware import check_inputs, check_moves
from launcher.admin.doctor.mqtt import check_mqtt
from launcher.admin.machine_tester import MachineTester
from launcher.admin.settings_file import Keys, require_writable, save_changes
from launcher.cli import render
from launcher.cli.local import LocalTarget
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.targets import open_target
from launcher.client.daemon import Daemon
from launcher.config.settings import Settings
from launcher.errors import HardwareError, LauncherError, NoDaemonError, UsageError, exit_status
from launcher.install.units import CAMERA
from launcher.limits import MAX_LINE_CHARS, MAX_SEATS
from launcher.paths import system_path
from launcher.platforms import IS_LINUX
from launcher.text import printable
from rules.wording import Message, Translator

_STATUS_COLORS = {"ok": "green", "warn": "yellow", "fail": "red", "skip": None}
_HARDWARE_CHECKS = {"pin library", "permissions", "PWM overlay", "machine"}
_RESTART_ADVICE = "restart the daemon, as with `sudo systemctl restart launcher`"


@contextmanager
def _open_tester(options: Options) -> Iterator[MachineTester]:
    """Open a tester on the running daemon, the simulator or the pins."""
    with open_target(options, may_drive_pins=True) as target:
        if not isinstance(target, LocalTarget):
            yield MachineTester(target.send, Daemon(options.home).get("/api/machine")["backend"])
            return
        tester = MachineTester(target.send, target.app.rig.description, target.app)
        # With real hardware the loop keeps running between commands, to watch the lid and to end
        # the servos' pulses.
        with nullcontext() if tester.sim else target.app.running_in_background():
            yield tester


def _settings_in_force(options: Options) -> Settings:
    """The file's settings, without the wires if the daemon was started with --no-wires."""
    settings = options.settings()
    with suppress(NoDaemonError):
        if not options.private and Daemon(options.home).state()["wiring"] == "none":
            return settings.unwired()
    return settings


def _daemon_is_stale(options: Options) -> bool:
    """Whether the settings file has changed since the running daemon read it."""
    for socket in map(Path, options.home.sockets):
        with suppress(OSError):
            return options.config_path.stat().st_mtime > socket.stat().st_mtime
    return False


@click.command(epilog=examples("doctor", "doctor --inputs", "doctor --move"))
@click.option("--inputs", is_flag=True, help="Work the lid, the sensor and each button in turn.")
@click.option("--move", is_flag=True, help="Also turn the table and throw one card.")
@pass_options
def doctor(options: Options, inputs: bool, move: bool) -> None:
    """Check the Pi and the wiring, and say how to mend what is wrong.

    Nothing moves without --move.
    """

    options.prefer_service_config()
    findings = []
    settings = _settings_in_force(options)
    for finding in chain(
        _examine_machine(options, settings, inputs, move),
        _examine_services(options, settings),
    ):
        findings.append(finding)
        if not options.json:
            _show_finding(finding)
    failed = [finding.check for finding in findings if finding.status == "fail"]
    code = HardwareError.code if _HARDWARE_CHECKS.intersection(failed) else "unwell"
    verdict = f"To mend: {', '.join(failed)}." if failed else "No check failed."
    if options.json:
        error = {"error": {"code": code, "message": verdict}} if failed else {}
        render.show_json({"ok": not failed, **error, "checks": [f.as_json() for f in findings]})
    else:
        render.show(verdict)
    click.get_current_context().exit(exit_status(code) if failed else 0)


def _examine_machine(
    options: Options, settings: Settings, inputs: bool, move: bool
) -> Iterator[Finding]:

    daemon, path = Daemon(options.home), options.config_path
    has_daemon = not options.private and daemon.is_running()
    if has_daemon and _daemon_is_stale(options):
        yield Finding(
            "settings", "warn", f"{path} is newer than what the daemon read", _RESTART_ADVICE
        )
    else:
        yield Finding("settings", "ok", str(path) if path.exists() else "the defaults")
    if not settings.has_wires:
        yield Finding("machine", "ok", "no wires, so there is no pin, part or power to check")
        return
    if daemon.get("/api/machine")["mock"] if has_daemon else options.mock_pins:
        yield Finding("board", "skip", "mock pins need no Pi, pin library, overlay or power")
    else:
        computer = list(check_computer(settings, has_daemon=has_daemon))
        yield from computer
        if not has_daemon and any(
            f.status == "fail" and f.check in _HARDWARE_CHECKS for f in computer
        ):
            yield Finding("machine", "skip", "it cannot be opened until the above is mended")
            return
    try:
        with _open_tester(options) as tester:
            if tester.fault == "disconnected":
                raise HardwareError("The hardware does not answer: check its cable and power")
            yield Finding("machine", "ok", ("a daemon on " * has_daemon) + tester.description)
            yield from check_inputs(
                tester, settings, partial(render.show, err=True) if inputs else None
            )
            if move:
                yield from check_moves(tester, settings)
    except LauncherError as error:
        yield failure("machine", error)


def _examine_services(options: Options, settings: Settings) -> Iterator[Finding]:
    """Check the voice, the camera, the network, MQTT and the packages of games."""
    if options.private:  # A private simulator has only the packages.
        yield from check_packages(None)
        return
    daemon, sound = Daemon(options.home), None
    if IS_LINUX:
        # A daemon that does not answer has been reported already.
        with suppress(LauncherError):
            sound = daemon.state()["sound"]
        yield from check_voice(options.home, settings.voice, options.config_path.parent, sound)
        with suppress(LauncherError):
            yield from check_camera(options.home, is_installed=system_path(CAMERA.path).exists())
    yield from check_page(daemon)
    yield from check_network(settings.page.listen)
    yield from check_mqtt(settings.mqtt, options.config_path.parent)
    yield from check_packages(daemon)


def _show_finding(finding: Finding) -> None:
    status = click.style(f"{finding.status:<4}", fg=_STATUS_COLORS[finding.status])
    render.show(f"{status}  {finding.check:<14} {printable(finding.detail)}")
    if finding.fix:
        render.show(f"{'':<20} Fix: {printable(finding.fix)}")


@click.command(epilog=examples("calibrate", "calibrate --seats 6", "calibrate --only feed"))
@click.option("--seats", metavar="N", type=click.IntRange(2, MAX_SEATS), help="How many to find.")
@click.option(
    "--only",
    type=click.Choice(STEPS, case_sensitive=False),
    help="Do just this step.",
)
@click.option("--yes", is_flag=True, help="Ask nothing: move, throw and save, as Enter would.")
@pass_options
def calibrate(options: Options, seats: int | None, only: str | None, yes: bool) -> None:
    """Find the seats, the feed's time or the finger's travel, and save them as settings.

    With --mock it saves only to a file named with --config.
    """

    say = partial(render.show_text, err=options.json)
    has_daemon = not options.private and Daemon(options.home).is_running()
    if has_daemon:
        _use_daemons_settings(options)
    else:
        options.prefer_service_config()
    settings, path = _settings_in_force(options), options.config_path
    translator = options.translator()
    answer = (lambda question: "") if yes else partial(_read_answer, translator)
    owner = Dialogue(lambda message: say(translator.say(message)), answer)
    if has_daemon and settings.has_wires and _daemon_is_stale(options):
        raise LauncherError(
            f"{path} is newer than what the daemon read: {_RESTART_ADVICE}", "stale"
        )
    is_simulated = options.home.is_simulated or (options.mock_pins and not has_daemon)
    saves = not is_simulated or options.config is not None
    if saves and settings.has_wires:
        require_writable(path)
    changes: Keys = {}
    if not settings.has_wires or not (only or steps_for(settings)):
        say("This build has nothing to calibrate.")
    else:
        if settings.has_finger and only in (None, "finger"):
            _require_finger_can_be_calibrated(options, yes=yes, has_daemon=has_daemon)
        with _open_tester(options) as tester:
            say(f"Using {tester.description}.")
            changes = measure(tester, owner, settings, only=only, seats=seats)
    for section, keys in changes.items():
        for key, value in keys.items():
            say(f"{section}.{key} = {json.dumps(value)}")
    saved = (
        bool(changes) and saves and owner.agrees(Message("shell.calibrate.save", path=str(path)))
    )
    if saved:
        save_changes(path, changes)
        say(f"Saved in {path}." + (f" To use them, {_RESTART_ADVICE}." if has_daemon else ""))
    elif changes:
        say("Nothing was saved." + ("" if saves else " On mock pins, name a file with --config."))
    else:
        say("Nothing needs to change.")
    if options.json:
        render.show_json({"ok": True, "changes": changes, "saved": str(path) if saved else None})


def _use_daemons_settings(options: Options) -> None:
    """Use the running daemon's settings file, because the measurements depend on its settings."""

    in_use = with_daemons_settings(options.home).config
    if options.config is not None and Path(options.config).resolve() != Path(in_use).resolve():
        raise UsageError(f"The daemon was started with {in_use}: stop it, or leave out --config")
    options.home.config = in_use


def _require_finger_can_be_calibrated(options: Options, *, yes: bool, has_daemon: bool) -> None:
    if has_daemon:
        raise LauncherError(
            "The daemon has the finger: calibrate it under Menu > Set up on the page, or run "
            "`sudo systemctl stop launcher` first",
            "running",
        )
    if yes and not options.mock_pins:
        raise UsageError("Only you can see when the finger presses: leave out --yes")


def _read_answer(translator: Translator, question: OwnerQuestion) -> str | None:
    prompt = translator.say(question.message)
    if question.kind in ("agree", "observe"):
        prompt += {"y": " [Y/n]", "n": " [y/N]", "": " [y/n]"}[question.suggested]
    elif question.suggested:
        prompt += f" [{question.suggested}]"
    click.echo(f"{printable(prompt)} ", nl=False, err=True)
    line = sys.stdin.buffer.readline(MAX_LINE_CHARS)
    if not (line and sys.stdin.isatty()):  # No newline was echoed.
        click.echo(err=True)
    return line.decode("utf-8-sig", errors="replace") if line else None
