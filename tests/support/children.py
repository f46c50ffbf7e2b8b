"""Children who press the buttons at random, and the tables that they do it at."""

import asyncio

CASUAL = "new casual Ana Ben Cy --cards 2"
REFEREED = "new extreme Ana Ben Cy", "start red 5"
GAMES = [(), (CASUAL,), (CASUAL, "out Ana"), REFEREED]
BUILDS = ["", "pins.seats = []", "pins.lid = false", "pins = { lid = false, seats = [] }"]


def play_about(table, chance, *, longest_s, lifts_the_lid):
    """Press up to three buttons at random, for three minutes."""

    async def hand(button):
        for _ in range(1000):
            await table.sim.press(button, chance.uniform(0, chance.choice([0.2, longest_s])))
            await asyncio.sleep(chance.uniform(0.02, chance.choice([0.2, 2, 20])))

    async def lid():
        while lifts_the_lid and table.settings.pins.lid:
            await table.sim.set_lid(chance.random() < 0.6)
            await asyncio.sleep(chance.uniform(0, 20))

    buttons = range(1 + len(table.settings.pins.seats))
    hands = [*map(hand, chance.sample(buttons, chance.randint(1, min(3, len(buttons))))), lid()]
    tasks = [table.loop.create_task(one) for one in hands]
    table.wait(180)
    for task in tasks:
        task.cancel()
    table.wait(10)
