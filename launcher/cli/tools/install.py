"""`launcher install`."""

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.install.command import FLAGS
from launcher.platforms import require_linux
from launcher.text import printable


@click.command(
    params=[click.Option([flag], is_flag=True, help=about) for flag, about in FLAGS.items()],
    epilog=examples("install --dry-run", "install ~/launcher", "install --uninstall"),
)
@click.argument("source", required=False)
@pass_options
def install(options: Options, /, source: str | None, **flags: bool) -> None:
    """Install, upgrade or remove the system service on a Pi.

    SOURCE is a folder, a wheel or a git URL; by default, where this copy came from. It needs
    sudo. With --mock it is a dry run.
    """
    require_linux("The system service")
    from launcher.install.command import run_installer

    said: list[str] = []

    def say(line: str) -> None:
        said.append(line)
        render.show(printable(line), err=options.json)

    flags["dry_run"] |= options.private
    run_installer(say, source, **flags)
    if options.json:
        render.show_json({"ok": True, "dry_run": flags["dry_run"], "say": said})
