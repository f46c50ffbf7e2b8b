"""Children who press the buttons at random, and the tables that they do it at."""

import asyncio
from collections import Counter

from rules.common_moves import move_words
from rules.offers import plain_play, playable

CASUAL = "new casual Ana Ben Cy --cards 2"
REFEREED = "new extreme Ana Ben Cy", "start red 5"
GAMES = [(), (CASUAL,), (CASUAL, "out Ana"), REFEREED]
BUILDS = ["", "pins.seats = []", "pins.lid = false", "pins = { lid = false, seats = [] }"]


def play_about(table, rng, *, longest_s, lifts_the_lid):
    """Press up to three buttons at random, for three minutes."""

    async def hand(button):
        for _ in range(1000):
            await table.sim.press(button, rng.uniform(0, rng.choice([0.2, longest_s])))
            await asyncio.sleep(rng.uniform(0.02, rng.choice([0.2, 2, 20])))

    async def lid():
        while lifts_the_lid and table.settings.pins.lid:
            await table.sim.set_lid(rng.random() < 0.6)
            await asyncio.sleep(rng.uniform(0, 20))

    buttons = range(1 + len(table.settings.pins.seats))
    hands = [*map(hand, rng.sample(buttons, rng.randint(1, min(3, len(buttons))))), lid()]
    tasks = [table.loop.create_task(one) for one in hands]
    table.wait(180)
    for task in tasks:
        task.cancel()
    table.wait(10)


def play_with_a_child(table, rng):
    """Play a whole game by commands, while a child presses, leans and drums on any button.

    The child does not lift the lid or reach the menu button. Return the adults' commands, counted.
    """

    async def child():
        while True:
            button = rng.randrange(min(4, 1 + len(table.settings.pins.seats)))
            for _ in range(rng.randint(1, 6)):
                is_drumming = rng.random() < 0.3
                for _ in range(rng.randint(3, 12) if is_drumming else 1):
                    longest_s = 0.15 if is_drumming else rng.choice([0.3, 5])
                    await table.sim.press(button, rng.uniform(0, longest_s))
                    await asyncio.sleep(rng.uniform(0.05, 0.7))
                await asyncio.sleep(rng.uniform(0, rng.choice([1, 8])))

    playing, sent = table.loop.create_task(child()), Counter()
    for _ in range(2000):
        game = table.app.table.game
        if game.winner:
            break
        # People take their time between rounds, which is when a lean can open the menu.
        table.wait(rng.uniform(0.5, 3) if game.turn else rng.uniform(10, 40))
        line = _adults_next_line(table, rng)
        sent[line.split()[0]] += 1
        table.send(line)
    table.wait(60)
    playing.cancel()
    return sent


def _adults_next_line(table, rng):
    state, game = table.state, table.app.table.game
    if state["fault"]:
        return "resume --skip"
    if state["unscored"]:
        return f"score {state['unscored'][0]} 20"
    if game.phase == "start":
        return f"start {state['can']['start'][0]}"
    if state["can"]["out"] and rng.random() < 0.3:
        return f"out {rng.choice(state['can']['out'])}"
    if game.turn and rng.random() < 0.1:
        return f"count {game.turn} 2"  # Without this, the child's hits could prolong a round.
    if cards := [card for card in playable(game) if card.face.isdecimal() or card.face == "hit2"]:
        return " ".join(move_words(plain_play(game, rng.choice(cards)))).replace(" --not-out", "")
    return "keep" if game.phase == "drawn" else "status"
