"""A seeded walk over every command, beside a tally of the cards that people really hold."""

from collections import Counter
from itertools import pairwise
from random import Random

from launcher.commands.parsing import declarations
from tests.support.runs import short_or_long

NAMES = ["Ana", "Ben", "Cy", "Dee", "Eli", "Fay"]
BUILDS = [
    "",
    "sim.extra_chance = 0.3\nsim.slip_chance = 0.1\nsim.noise_chance = 0.2",
    "turntable = { travel_deg = 180, gear_ratio = 1 }",
    "turntable.follow = false",
    'machine.wiring = "mosfet"',
    'machine.wiring = "button"',
    'machine.wiring = "finger"\npins.sensor = 27\npins.lid = 22',
    "pins.servo = false",
]
GAMES = [
    "casual",
    "casual --house first-out",
    "dealer",
    "madone",
    "madone --house jump-in --house seven-zero --house alcohol-free",
    "extreme",
    "extreme --edition classic --house stack-hits",
    "extreme --house jump-in --house seven-zero --house press-penalties --house first-out",
    "extreme --edition classic --house jump-in --house seven-zero --house stack-hits --odds wild",
]
WALKS, STEPS = short_or_long((len(GAMES), 200), (400, 400))


def command_of(line):
    words = line.split()
    return " ".join(words[: 2 if words[0] == "sim" else 1])


class Walk:
    """`holds` follows the simulator's cards and what people are told to do, never `hands`."""

    def __init__(self, make_table, journal, seed, untried):
        self.make_table, self.journal, self.chance = make_table, journal, Random(seed)
        self.table, self.holds = None, {}
        self.put_down = {}  # the hands of those who have left in this round
        self.moves = []  # for each that can be undone: the hands before it, and once it was made
        self.untried = untried  # commands that no walk has had accepted yet
        self.first_game = GAMES[seed % len(GAMES)]
        self.restart()

    def restart(self):
        if self.table:
            self.table.close()
        build, odds = self.chance.choice(BUILDS), self.chance.choice([0, 1, 2, 3])
        self.table = self.make_table(
            f"sim.seed = {self.chance.randint(1, 999)}\n{build}", odds=odds, journal=self.journal
        )
        self.table.app.host.connect(str, lambda: None)
        return build

    def lines(self, state):
        """Some that are on offer and some that are not, with each command among them."""
        pick, chance, can = self.chance.choice, self.chance.random, state["can"]
        name, other = (pick(list(state["hands"]) or NAMES) for _ in range(2))
        cards = can.get("play") or can.get("start") or ["red 5"]
        card = pick(cards + [card for card in cards if not card.split()[-1].isdigit()] * 3)
        card = pick([card, *(card for card in cards if card.endswith(("action", "roll")))])
        swaps = "seven-zero" in state["house"]
        if swaps and chance() < 0.4:
            card = pick([card, *(card for card in cards if card.endswith((" 7", " 0")))])
        if jumps := can.get("jump_in") and chance() < 0.3:
            card = state["top"]
        choices = "" if " " in card else " --color blue"
        choices += f" --by {name}" if jumps else ""
        picks = card.endswith(("extreme-hit", "trade-hands")) or (swaps and card.endswith(" 7"))
        choices += f" --at {other}" if picks and can.get("play") else ""
        choices += f" --to {pick(['left', 'right'])}" if card == "pass-hands" else ""
        choices += " --with 1" if "discard-all" in card or state["phase"] == "discard" else ""
        game = pick(GAMES) if self.moves else self.first_game
        new = f"new {game} {' '.join(self.chance.sample(NAMES, pick([2, 3, 4])))} --cards 3"
        cures = ["resume", "resume --by-hand", "resume --skip", "press", "sim press"]
        cures += ["sim lid close", "sim clear", "sim take", "sim tray 100"]
        faults = ["stop", "sim lid open", "sim jam", "sim stick", f"sim tray {pick([0, 2, 5])}"]
        claims = ("catch", "last", "own-up")
        about_anybody = ("uno", "mad", "hit", "out", "leave", "aim", "sim press")
        return [
            *[new] * (40 if state["phase"] in ("idle", "over") else 1),
            *[f"play {card}{choices}"] * (30 if can.get("play") else 1),
            *[f"start {card}{choices}"] * (8 if can.get("start") else 1),
            *["deal"] * (12 if state["deal_to"] else 1),
            *[f"score {name} 9"] * (20 if can.get("score") else 1),
            *[f"{verb} {who}" for verb in claims for who in can.get(verb, ())] * 8,
            *[verb for verb in ("keep", "roll") if can.get(verb)] * 10,
            *cures * (5 if state["fault"] else 1),
            *[f"draw {name} --cards {pick([1, 2])}"] * (10 if can.get("draw") else 1),
            *[f"gentle {name} {pick(['--most 1', '--most 2', '--off'])}"] * 3,
            *faults,
            *(f"{verb} {name}" for verb in about_anybody),
            *[f"count {name} {self.holds.get(name, 0)}", f"join {pick(NAMES)}", "undo --yes"] * 3,
            *[f"rename {name} {pick(NAMES)}", f"move {name} --chair {pick([1, 2, 3, 4])}"] * 2,
            *[f"points {name} {pick([0, 600])}", f"set --turn {name}", "done"],
            pick(["chairs 0 60 170 300", "chairs 20 100 140 200 330"]),
            *["ask who menu.out.who", "announce --effect tick", "sound --level quiet"],
            pick(["settings --follow off", "settings --follow on --drink sip"]),
            *[f"push-button {name}", f"phone {name}", "say Hello", "sighting settled"],
            pick(["admit"] * 4 + ["switch-off"]),
            *[f"answer {name}"] * (10 if state["question"] else 1),
            *[f"deal --to {name}", "fire", f"fire --at {name}", "reload", "status", "wait 1"],
        ]  # fmt: skip

    def step(self):
        before = self.table.state
        lines = self.lines(before)
        untried = [line for line in lines if command_of(line) in self.untried]
        line = self.chance.choice(untried if untried and self.chance.random() < 0.15 else lines)
        if line == "admit":
            door = self.table.app.pairing
            door.reject_all()
            line += f" {door.ask('phone').code}"
        blind = (
            before["game"] in ("casual", "dealer") and not before["facing"] and not before["fault"]
        )
        if blind and line in ("press", "sim press"):
            return line  # with no servo, nobody knows whom the big button hits
        landed, entry_id = Counter(self.table.sim.landed), self.entry_id()
        result = self.table.send(line)
        if not result["ok"]:
            return line
        words = line.split()
        self.check_gentle(result)
        self.untried.discard(command_of(line))
        if words[0] == "undo":
            self.take_back(result)
            return line
        holds, put_down = dict(self.holds), dict(self.put_down)
        self.move_cards(words, before, result)
        if self.entry_id() != entry_id:
            self.moves.append((holds, dict(self.holds), put_down))
        if words[0] not in ("fire", "new", "rename"):  # what is fired goes into no hand
            for player, cards in (
                self.table.sim.landed - landed + self.told(result, "draw")
            ).items():
                self.holds[player] += cards
        return line

    def check_gentle(self, result):
        """A card that slips out with another, or is left sticking out, is not the odds' doing."""
        settings, is_stuck = self.table.settings, result["state"]["sim"]["sticking_out"]
        if not (settings.toy_picks_count or settings.sim.extra_chance or is_stuck):
            for step in result["did"]:
                if step["do"] == "hit" and (most := result["state"]["gentle"].get(step["player"])):
                    assert step["cards"] <= most

    def told(self, result, to_do):
        steps = [step for step in result["did"] if step["do"] == to_do]
        return sum((Counter({step["player"]: step["cards"]}) for step in steps), Counter())

    def take_back(self, result):
        """Cards that were held for an earlier move, and came after this one, stay."""
        before, after, self.put_down = self.moves.pop()
        put_back = self.told(result, "put-back")
        later = {name: self.holds[name] - put_back[name] - after[name] for name in after}
        assert min(later.values(), default=0) >= 0
        if len(before) == len(after):  # perhaps a new name
            later |= {
                old: later[new] for old in before.keys() - after for new in after.keys() - before
            }
        self.holds = {name: cards + later.get(name, 0) for name, cards in before.items()}

    def entry_id(self):
        top = self.table.app.table.journal.top
        return top.id if top else 0

    def move_cards(self, words, before, result):
        holds, state = self.holds, result["state"]
        ended, begins = before["phase"] in ("score", "over"), state["phase"] in ("start", "play")
        if words[0] == "new" or state["round"] != before["round"]:
            self.put_down = {}
        if words[0] == "new" or (ended and begins and state["round"] != before["round"]):
            self.holds = dict.fromkeys(state["hands"], 3)
        elif words[0] == "rename":
            holds[words[2]] = holds.pop(words[1])
        elif words[0] == "join":
            holds[words[1]] = self.put_down.pop(words[1], 3)
        elif words[0] == "leave":
            self.put_down[words[1]] = holds.pop(words[1])
        elif words[0] == "out":
            holds[words[1]] = 0
        elif words[0] == "deal":
            holds.update(dict.fromkeys(words[2:] or before["deal_to"], 0))
        elif words[0] in ("sim", "push-button") and state["undo"] == "deal" != before["undo"]:
            holds.update(dict.fromkeys(before["deal_to"], 0))
        elif words[0] == "play" and "cannot end" not in " ".join(result["say"]):
            options, players = dict(pairwise(words)), list(before["hands"])
            player, other = options.get("--by", before["turn"]), options.get("--at")
            holds[player] -= 1 + ("--with" in words)
            face = words[2] if "seven-zero" in before["house"] and holds[player] else None
            if "trade-hands" in words or face == "7":
                holds[player], holds[other] = holds[other], holds[player]
            if "pass-hands" in words or face == "0":
                side = 1 if options.get("--to", before["direction"]) == "left" else -1
                sizes = [holds[players[(n - side) % len(players)]] for n in range(len(players))]
                self.holds = dict(zip(players, sizes, strict=True))


def test_every_hand_is_what_its_player_holds(make_table, home):
    untried = set(declarations())
    for seed in range(3 * WALKS):
        if seed >= WALKS and not untried:
            break  # the rarest commands can take a few walks more
        walk, lines = Walk(make_table, home / f"{seed}.sqlite", seed, untried), []
        for _ in range(STEPS):
            if walk.chance.random() < (0.5 if walk.table.switching_off else 0.04):
                lines.append(f"restart with {walk.restart()}")
            lines.append(walk.step())
            assert walk.table.hands == walk.holds, "\n".join([f"seed {seed}", *lines[-20:]])
        walk.table.close()
    assert not untried
