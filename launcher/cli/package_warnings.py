"""Telling of packages that are set aside, in a tool that has no state to show them in."""

from launcher.cli import render
from launcher.text import printable
from rules.games import GAMES
from rules.wording import Message, Translator


def warn_of_packages(wording: Translator = Translator()) -> None:
    for warning in GAMES.warnings:
        render.show(printable(wording.say(Message("shell.warning", text=warning))), err=True)
