"""`prepare-card` and `install`, and the `voice` and `mqtt` processes that run as services."""

import asyncio
import logging
import sys
from collections.abc import Callable, Coroutine
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.errors import ConfigError, LauncherError, UsageError
from launcher.install.card_files import STATUS
from launcher.install.command import FLAGS, run_installer
from launcher.platforms import require_linux, system
from launcher.views.language import TABLE_LANGUAGE


@click.command(
    "prepare-card", epilog=examples("prepare-card /Volumes/bootfs", "prepare-card E: --hotspot")
)
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--hotspot", is_flag=True, help="Let the Pi make its own Wi-Fi away from home.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@pass_options
def prepare_card(options: Options, folder: Path, hotspot: bool, yes: bool) -> None:
    """Put Launcher on an SD card that Raspberry Pi Imager has just written.

    FOLDER is the card's drive `bootfs`. The Pi installs Launcher when it first starts. Run it again
    on that card later to upgrade, or to get a new code to join by.
    """
    from launcher.install.card.preparing import BootPartition  # Only this command needs YAML.

    if options.private:
        raise UsageError("prepare-card writes to a real card: leave out --mock")
    card = BootPartition(folder)
    version = card.wheel.version
    if not yes:
        render.show_text(f"Put Launcher {version} on the card in {folder}? [y/N]", err=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise LauncherError("Nothing was changed. To go on without being asked, add --yes")
    address = card.prepare(hotspot=hotspot)
    if options.json:
        render.show_json({"ok": True, "version": version, "address": address})
        return
    _show_qr_code(address)
    network = "your Wi-Fi" if card.has_wifi else "a network cable, as the card names no Wi-Fi"
    render.show_text(
        f"Launcher {version} is on the card. Eject it, put it in the Pi, and switch the Pi on.",
        f"The Pi needs the internet to install it, and will use {network}.",
        "Then scan this code with a phone on the same network. Keep it: it is a key to the table.",
        f"If the page never opens, read {STATUS} on the card.",
        f"The table will be at {address}",
    )


def _show_qr_code(address: str) -> None:
    import segno

    # Without block characters, it is drawn with coloured spaces, at twice the size.
    segno.make(address).terminal(compact="utf" in (sys.stdout.encoding or "").lower(), border=2)


@click.command(
    params=[click.Option([flag], is_flag=True, help=about) for flag, about in FLAGS.items()],
    epilog=examples("install --dry-run", "install ~/launcher", "install --uninstall"),
)
@click.argument("source", required=False)
@pass_options
def install(options: Options, /, source: str | None, **flags: bool) -> None:
    """Install, upgrade or remove the system service on a Pi.

    SOURCE is a folder, a wheel or a git URL; by default, where this copy came from. To go back a
    version, give /opt/launcher.previous. It needs sudo. With --mock it is a dry run.
    """
    require_linux("The system service")

    said: list[str] = []

    def say(line: str) -> None:
        said.append(line)
        render.show_text(line, err=options.json)

    flags["dry_run"] |= options.private
    run_installer(say, source, **flags)
    if options.json:
        render.show_json({"ok": True, "dry_run": flags["dry_run"], "say": said})


@click.command(epilog=examples("voice", "voice --record said --lang de"))
@click.option(
    "--record",
    metavar="FOLDER",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Write each utterance there instead, as N.wav and N.txt.",
)
@pass_options
def voice(options: Options, record: Path | None) -> None:
    """Speak for the running daemon, until Ctrl-C.

    It waits for a daemon that is not there, and follows one that restarts.
    """
    require_linux("The voice", "let the page's TV view speak")

    from launcher.voice.voice import Voice  # It can be imported only on Linux.

    if options.private:
        raise UsageError("A private simulator has nothing to say: try `launcher demo`")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    language, folder = options.language or TABLE_LANGUAGE, options.config_path.parent
    with closing(
        Voice(options.home, options.settings().voice, folder, language, record)
    ) as speaking:
        _run_until_a_signal(speaking.run)


@click.command(epilog=examples("mqtt"))
@pass_options
def mqtt(options: Options) -> None:
    """Publish the running daemon's events to an MQTT broker, until Ctrl-C.

    The settings name the broker, under [mqtt]. It waits for a broker or a daemon that is not there.
    """

    if options.private:
        raise UsageError("A private simulator has nothing to publish: run `launcher daemon --mock`")
    settings, path = options.settings(), options.config_path
    if not settings.mqtt.broker:
        raise ConfigError(f'No broker is named: add [mqtt] and broker = "HOST" to {path}')
    if find_spec("paho") is None:
        raise ConfigError(
            "The extra `mqtt` is not installed: run `sudo launcher install` again, or on a laptop "
            "`pip install paho-mqtt`"
        )
    from launcher.mqtt.bridge import Bridge  # This import needs paho-mqtt.

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    language = options.language or settings.table.language
    bridge = Bridge(options.home, settings.mqtt, path.parent, language)
    _run_until_a_signal(bridge.run)


def _run_until_a_signal(work: Callable[[], Coroutine[None, None, None]]) -> None:
    """Run `work` until it ends, or until Ctrl-C or a termination signal cancels it."""

    async def main() -> None:
        task = asyncio.create_task(work())
        system.on_termination_signal(asyncio.get_running_loop(), task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(main())
