"""`launcher demo --camera`."""

from collections.abc import Callable
from random import Random

from launcher.camera import require_extra
from launcher.cli import render
from launcher.cli.options import Options
from launcher.cli.targets import Target
from launcher.text import printable
from launcher.views.shapes import EventJson
from rules import Game


def play_under_a_camera(
    target: Target, game: Game, chance: Random, options: Options, pause: Callable[[], None]
) -> None:
    """It prints the table's events, since nobody types a command."""
    require_extra()
    from launcher.cli.local import LocalTarget
    from launcher.demo.camera_bots import CameraBots

    def show(event: EventJson) -> None:
        if options.json:
            render.show_json(event)
        elif event["text"]:
            render.show(printable(event["text"]))

    assert isinstance(target, LocalTarget)
    CameraBots(target.app, game, chance, show, options.asked_language).play(pause)
