"""`launcher doctor`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

import click

from launcher.admin.doctor import Finding, failure
from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.service_config import prefer_service_config, service_file
from launcher.client.daemon import Daemon
from launcher.errors import HardwareError, LauncherError, exit_status
from launcher.platforms import IS_LINUX
from launcher.text import printable

if TYPE_CHECKING:
    from launcher.config.settings import Settings

_INKS = {"ok": "green", "warn": "yellow", "fail": "red", "skip": None}
_NO_HARDWARE = {"pin library", "permissions", "PWM overlay", "machine"}


@click.command(epilog=examples("doctor", "doctor --inputs", "doctor --move"))
@click.option("--inputs", is_flag=True, help="Work the lid, the sensor and each button in turn.")
@click.option("--move", is_flag=True, help="Also turn the table and throw one card.")
@pass_options
def doctor(options: Options, inputs: bool, move: bool) -> None:
    """Check the Pi and the wiring, and say how to mend what is wrong.

    Nothing moves without --move.
    """
    from launcher.cli.workbench import settings_in_force

    prefer_service_config(options)
    findings = []
    settings = settings_in_force(options)
    for finding in chain(
        _examine(options, settings, inputs, move),
        _examine_voice(options, settings),
        _examine_camera(options),
        _examine_network(options, settings),
        _examine_packages(options),
    ):
        findings.append(finding)
        if not options.json:
            _show(finding)
    failed = [finding.check for finding in findings if finding.status == "fail"]
    code = HardwareError.code if _NO_HARDWARE.intersection(failed) else "unwell"
    verdict = f"To mend: {', '.join(failed)}." if failed else "No check failed."
    if options.json:
        error = {"error": {"code": code, "message": verdict}} if failed else {}
        render.show_json({"ok": not failed, **error, "checks": [f._asdict() for f in findings]})
    else:
        render.show(verdict)
    click.get_current_context().exit(exit_status(code) if failed else 0)


def _examine(options: Options, settings: "Settings", inputs: bool, move: bool) -> Iterator[Finding]:
    from launcher.admin.doctor.computer import check_computer
    from launcher.admin.doctor.hardware import check_inputs, check_moves
    from launcher.cli.workbench import RESTART, daemon_is_stale, open_workbench

    daemon, path = Daemon(options.home), options.config_path
    has_daemon = not options.private and daemon.is_running()
    if has_daemon and daemon_is_stale(options):
        yield Finding("settings", "warn", f"{path} is newer than what the daemon read", RESTART)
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
        if not has_daemon and any(f.status == "fail" and f.check in _NO_HARDWARE for f in computer):
            yield Finding("machine", "skip", "it cannot be opened until the above is mended")
            return
    try:
        with open_workbench(options) as bench:
            if bench.fault == "disconnected":
                raise HardwareError("The hardware does not answer: check its cable and power")
            yield Finding("machine", "ok", ("a daemon on " * has_daemon) + bench.description)
            yield from check_inputs(bench, settings, _ask if inputs else None)
            if move:
                yield from check_moves(bench, settings)
    except LauncherError as error:
        yield failure("machine", error)


def _examine_voice(options: Options, settings: "Settings") -> Iterator[Finding]:
    if IS_LINUX and not options.private:  # a private simulator has none
        from launcher.admin.doctor.extras import check_voice

        daemon, sound = Daemon(options.home), None
        with suppress(LauncherError):
            sound = daemon.state().get("sound")
        yield from check_voice(options.home, settings.voice, options.config_path.parent, sound)


def _examine_camera(options: Options) -> Iterator[Finding]:
    if IS_LINUX and not options.private:
        from launcher.admin.doctor.extras import check_camera
        from launcher.install.units import CAMERA

        with suppress(LauncherError):  # a daemon that does not answer has been reported
            yield from check_camera(options.home, is_installed=service_file(CAMERA.path).exists())


def _examine_network(options: Options, settings: "Settings") -> Iterator[Finding]:
    from launcher.admin.doctor.computer import check_network

    if not options.private:
        yield from check_network(settings.page.listen)


def _examine_packages(options: Options) -> Iterator[Finding]:
    from launcher.admin.doctor.extras import check_packages

    return check_packages(None if options.private else Daemon(options.home))


def _ask(order: str) -> None:
    render.show(order, err=True)


def _show(finding: Finding) -> None:
    status = click.style(f"{finding.status:<4}", fg=_INKS[finding.status])
    render.show(f"{status}  {finding.check:<14} {printable(finding.detail)}")
    if finding.fix:
        render.show(f"{'':<20} Fix: {printable(finding.fix)}")
