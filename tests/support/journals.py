"""The journals that releases wrote, and reading all that one holds."""

import json
from pathlib import Path

from launcher.journal.history import past_games

FIXTURES = Path(__file__).parents[1] / "journal" / "fixtures"
_STATE_FIELDS = ("game", "phase", "hands", "scores", "turn", "top", "fault", "held", "undo")


def contents(table):
    """The history, and the table at each step of undoing it all. That empties the journal."""
    games = [{**game, "played": None} for game in past_games(table.app.table.journal)]
    steps = []
    state = table.state
    while state["undo"]:
        steps.append({field: state[field] for field in _STATE_FIELDS})
        state = table.run("undo --yes")["state"]
    return json.loads(json.dumps({"games": games, "steps": steps}, default=str))
