"""The names of the shell's own commands, which are defined in `launcher.cli.tools`."""

# They are listed under the headings of `launcher help`.
TOOLS = {
    "Look and play": (
        "console",
        "page",
        "buttons",
        "watch",
        "history",
        "rules",
        "run",
        "demo",
        "simulate",
        "help",
    ),
    "Set up": (
        "prepare-card",
        "install",
        "doctor",
        "calibrate",
        "camera",
        "voice",
        "mqtt",
        "daemon",
        "config",
        "backup",
        "restore",
        "motor-off",
    ),
}
# These work with a daemon on another computer. The rest refuse to be given one.
REMOTE_TOOLS = ("console", "page", "buttons", "watch", "history", "rules", "run", "help")
# These need no daemon and no pins, so they ignore LAUNCHER_URL.
BOT_TOOLS = ("demo", "simulate")


def is_tool(name: str) -> bool:
    return any(name in names for names in TOOLS.values())
