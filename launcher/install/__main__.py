"""`python3 -m launcher.install`, which is `launcher install` for a checkout that lacks click."""

import argparse
import sys
from functools import partial

from launcher.errors import REFUSED, LauncherError, exit_status
from launcher.install.command import FLAGS, run_installer
from launcher.text import printable


def main() -> int:
    parser = argparse.ArgumentParser(
        "python3 -m launcher.install", description="Install, upgrade or remove the service."
    )
    parser.add_argument("source", nargs="?", help="A folder, wheel or git URL. Default: this one.")
    for flag, about in FLAGS.items():
        parser.add_argument(flag, action="store_true", help=about)
    try:
        run_installer(partial(print, flush=True), **vars(parser.parse_args()))
    except (LauncherError, OSError) as error:
        print(printable(str(error)), file=sys.stderr)
        return exit_status(error.code) if isinstance(error, LauncherError) else REFUSED
    except KeyboardInterrupt:
        print("Interrupted: run it again to finish.", file=sys.stderr)
        return REFUSED
    return 0


sys.exit(main())
