"""`launcher motor-off`. It has a module of its own so that it imports little and acts quickly."""

from pathlib import Path

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.platforms import require_linux


@click.command("motor-off", epilog=examples("motor-off"))
@pass_options
def motor_off(options: Options) -> None:
    """Force the motor's pins low, or the finger up, after a daemon has died.

    The service runs this whenever it ends. While a daemon runs, use stop.
    """
    if not options.mock_pins:
        require_linux("A real motor")
    # The backends can be imported only on Linux.
    from launcher.machine.backends.motor_off import force_motor_off

    if options.config is None and Path(options.home.last_settings).is_file():
        # Use the pins that the last daemon drove, in case the settings have changed since.
        options.config = options.home.last_settings
    options.prefer_service_config()
    settings = options.settings()
    message = "Mock pins leave nothing running." if options.mock_pins else force_motor_off(settings)
    if options.json:
        render.show_json({"ok": True, "say": [message]})
    else:
        render.show(message)
