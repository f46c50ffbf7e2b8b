"""How long people wait, in simulated seconds, beside the least that the mechanism allows."""

import statistics
from collections.abc import Iterator
from contextlib import closing
from random import Random
from unittest.mock import patch

from launcher.camera.sources import FRAMES_PER_S
from launcher.demo.camera_bots import BotControls, CameraBots
from launcher.table.events import HitBegun, ThrowBegun
from rules import Card, new_game
from rules.games import find_rulebook
from tests.support.builds import RECOMMENDED_BUILD
from tests.support.family import Family
from tests.support.table import TableUnderTest

PLAYERS = ["Ana", "Ben", "Cy", "Dee"]
ROUNDS = 9
# A player makes these presses on the toy too, or the rules give them the choice.
_NEEDED = {"turn", "call", "catch", "victim", "deal"}
_ONE_LAP = "turntable.gear_ratio = 1.3"  # It cannot turn on past the last seat to the first.
_SEEING_S = 0.3  # The turntable cannot start before the card has been read.


def _took_and_least_s(
    set_up: list[str], line: str, cards: int, turn_deg: float
) -> tuple[float, float]:
    with closing(TableUnderTest(odds=12)) as table:
        table.run(*set_up, "aim 1")
        started_s = table.loop.time()
        table.run(line)
        assert table.sim.thrown == cards
        settings = table.settings
        least_s = (settings.machine.warning_ms + cards * settings.motor.card_ms) / 1000
        least_s += turn_deg / settings.turntable.table_speed_deg_s
        return table.loop.time() - started_s, least_s


def deal_s() -> tuple[float, float]:
    return _took_and_least_s(["new extreme Ana Ben Cy Dee"], "deal", 28, 270)


def longest_extreme_hit_s() -> tuple[float, float]:
    """Two hits of 12 cards, on the last of ten seats, from the first."""
    set_up = ["new extreme A B C D E F G H I J", "start red 5"]
    return _took_and_least_s(set_up, "play extreme-hit --color red --at J", 24, 324)


def _throw_times_s(table: TableUnderTest) -> list[float]:
    """A list that grows by the time at which each throw begins."""
    times_s = []

    def note(event: object) -> None:
        if isinstance(event, HitBegun | ThrowBegun):
            times_s.append(table.loop.time())

    table.app.table.bus.on_event.append(note)
    return times_s


def _turning_s(config: str, start: str, end: str) -> float:
    """The time that the Launcher needs to turn from one player to another, with its warning."""
    with closing(TableUnderTest(config)) as table:
        table.run(f"new extreme {' '.join(PLAYERS)}", "aim Ana", f"aim {start}")
        began_s = table.loop.time()
        table.run(f"aim {end}")
        return table.loop.time() - began_s


def hit_2_s(player: str, victim: str, config: str = "") -> tuple[float, float]:
    """From the hand leaving a Hit 2 under the camera, to the first hit."""
    with closing(TableUnderTest(config)) as table:
        people = BotControls(table.app, find_rulebook("extreme"), 1, lambda event: None)
        people.do("new", "extreme", *PLAYERS)
        people.watch()
        people.pile.lay(Card("red", "5"))
        people.watch()
        people.do("set", "--turn", player)
        people.table.wait(3)
        throws_s, began_s, first = _throw_times_s(table), table.loop.time(), people.frames
        people.pile.lay(Card("red", "hit2"))
        people.pile.wait(3)
        people.watch()
        assert list(table.landed) == [victim]
        left_s = began_s + (people.pile.hand_left - first) / FRAMES_PER_S
        return throws_s[0] - left_s, _turning_s(config, player, victim)


def _press_to_throw_s(set_up: list[str], seat: str, facing: str, to: str) -> tuple[float, float]:
    with closing(TableUnderTest()) as table:
        table.run(f"new extreme {' '.join(PLAYERS)} --cards 2", "start red 5", *set_up)
        table.run(f"aim {facing}", "wait 3")
        throws_s, began_s = _throw_times_s(table), table.loop.time()
        table.run(f"sim press {seat}")
        assert table.landed[to]
        # A wired button needs no warning.
        least_s = _turning_s("", facing, to) - table.settings.buzzer_warning_ms / 1000
        return throws_s[0] - began_s, least_s


def missed_call_s() -> tuple[float, float]:
    """From Cy's one press to the start of Ana's penalty, while the Launcher faces Ben."""
    return _press_to_throw_s(["play red 1 --seen"], "Cy", facing="Ben", to="Ana")


def next_deal_s() -> tuple[float, float]:
    """From one press after the last hand is scored, to the start of the deal."""
    scored = ["count Ana 0", "score Ben 17", "score Cy 207", "score Dee 86"]
    return _press_to_throw_s(scored, "Cy", facing="Ana", to="Ben")


def extra_presses(config: str = "") -> list[int]:
    """For each of several rounds under the camera, scoring included, the needless presses."""
    counts = []
    for seed in range(1, ROUNDS + 1):
        with closing(TableUnderTest(f"sim.seed = {seed}\n{config}", odds=None)) as table:
            game = new_game("extreme", PLAYERS, target=1)
            bots = CameraBots(table.app, game, Random(seed), lambda event: None)
            bots.play()
            presses = sum(n for purpose, n in bots.hands.presses.items() if purpose not in _NEEDED)
            counts.append(presses + len(bots.taps) + len(bots.hands.on_phone))
    return counts


def points_on_buttons() -> tuple[int, int, float, str]:
    """The presses, holds and seconds that enter 17, 207 and 86, and what the menu says first."""
    with closing(TableUnderTest()) as table:
        table.run(f"new extreme {' '.join(PLAYERS)}", "start red 5", "count Ana 0")
        family, began_s = Family(table.app), table.loop.time()
        with patch.object(family, "press", wraps=family.press) as press:
            family.hold()
            advice = family.said[-1]
            family.choose("Count")
            for points in (17, 207, 86):
                family.count(points)
                family.wait_until_idle()
        assert table.scores["Ana"] == 310
        touches = [call.kwargs for call in press.call_args_list]
        holds = sum("down_s" in touch for touch in touches)
        presses = sum(touch.get("times", 1) for touch in touches) - holds
        return presses, holds, table.loop.time() - began_s, advice


def rows() -> Iterator[str]:
    """The table of waits. A wait holds if it is within its limit, or the turntable's own time."""
    yield "| Wait | Simulated s | The turntable alone | Target |\n|---|---|---|---|"
    hit_2 = "Hand leaves a Hit 2, to the first hit"
    for measure, (took_s, least_s), limit_s in (
        (hit_2, hit_2_s("Ana", "Ben"), 1.5),
        (f"{hit_2}, turning the long way round", hit_2_s("Dee", "Ana", _ONE_LAP), 1.5),
        (f"{hit_2}, on the recommended build", hit_2_s("Ana", "Ben", RECOMMENDED_BUILD), 1.5),
        ("One press for a missed UNO, to its penalty", missed_call_s(), 1.0),
        ("One press after the last score, to the deal", next_deal_s(), 1.0),
    ):
        target = f"<= {limit_s}, or the turntable's time + {_SEEING_S}"
        verdict = "holds" if took_s <= max(limit_s, least_s + _SEEING_S) else "MISSED"
        yield f"| {measure} | {took_s:.2f} | {least_s:.2f} | {target}: {verdict} |"
    yield "\n| Other presses in a camera round | Median | Most | Target |\n|---|---|---|---|"
    for build, config in (("The opened toy", ""), ("The recommended build", RECOMMENDED_BUILD)):
        counts = extra_presses(config)
        median = statistics.median(counts)
        yield f"| {build} | {median} | {max(counts)} | 0: {'MISSED' if median else 'holds'} |"
    presses, holds, took_s, advice = points_on_buttons()
    verdict = "holds" if "Ben, Cy and Dee. Photograph or tap" in advice else "MISSED"
    yield "\n| Last resort | Presses | Holds | Simulated s | Target |\n|---|---|---|---|---|"
    yield (
        f"| Entering 17, 207 and 86 on buttons, from opening the menu | {presses} | {holds} "
        f"| {took_s:.0f} | It first says which hands to photograph or tap: {verdict} |"
    )


if __name__ == "__main__":
    for row in rows():
        print(row, flush=True)
