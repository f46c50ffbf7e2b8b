"""Asking for the moves that no card shows: a die, keeping one's cards, and who was last."""

from launcher.camera.play.line import Line, phrase, question
from rules.games.madone.events import die_face_name
from rules.rulebook import Rulebook

BETWEEN_CARDS = "between cards"
"""What these questions are about. Each is put once a turn, until that is forgotten."""

RACE_WAIT_S = 8.0
_ROLL_FOR_ME = "camera.play.roll-for-me"


def ask_for_the_die(line: Line, book: Rulebook) -> bool:
    """Like the next, it says whether a move was made."""
    if not line.state["can"]["roll"]:
        return False
    faces = {_ROLL_FOR_ME: [], **{die_face_name(face).id: [face] for face in book.die}}
    answer = line.ask(BETWEEN_CARDS, question("which", phrase("camera.play.die"), faces))
    return answer is not None and line.run("roll", *faces[answer])["ok"]


def ask_while_no_card_waits(line: Line) -> bool:
    state = line.state
    if state["phase"] == "discard":
        words = phrase("camera.play.keep", player=state["turn"] or "")
        keeps = line.ask(BETWEEN_CARDS, question("yes-no", words)) == "yes"
        return keeps and line.run("keep")["ok"]
    if state["can"]["last"]:
        asked = question("who", phrase("camera.play.slowest"), seconds=RACE_WAIT_S)
        slowest = line.ask(BETWEEN_CARDS, asked)
        return slowest is not None and line.run("last", slowest)["ok"]
    return False
