"""`launcher motor-off`."""

from pathlib import Path

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.service_config import prefer_service_config
from launcher.platforms import require_linux


@click.command("motor-off", epilog=examples("motor-off"))
@pass_options
def motor_off(options: Options) -> None:
    """Force the motor's pins low, or the finger up, after a daemon has died.

    The service runs this whenever it ends. While a daemon runs, use stop.
    """
    if not options.mock_pins:
        require_linux("A real motor")
    from launcher.machine.backends.motor_off import force_motor_off

    if options.config is None and Path(options.home.last_settings).is_file():
        options.config = options.home.last_settings  # the pins that the last daemon really had
    prefer_service_config(options)
    settings = options.settings()
    said = "Mock pins leave nothing running." if options.mock_pins else force_motor_off(settings)
    if options.json:
        render.show_json({"ok": True, "say": [said]})
    else:
        render.show(said)
