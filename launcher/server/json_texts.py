"""States and results as the text that is sent."""

import json

from launcher.table.requests import Result, Snapshot
from launcher.views.state import View, outcome
from rules.games import GAMES
from rules.wording import Wording

to_json = json.JSONEncoder(check_circular=False).encode


class JsonTexts:
    """The latest state is worded once for each kind of reader: streams, answers and pollers alike.

    It is for the server's loop alone.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self._source: object = None
        self._states: dict[Wording, str] = {}

    def state(self, now: Snapshot, wording: Wording) -> str:
        if (source := (now, GAMES.warnings)) != self._source:
            self._source, self._states = source, {}
        if wording not in self._states:
            self._states[wording] = to_json(self._view.state(now, wording))
        return self._states[wording]

    def result(self, result: Result, wording: Wording) -> str:
        rest = to_json(outcome(result, wording)).removesuffix("}")
        return f'{rest}, "state": {self.state(result.state, wording)}}}'
