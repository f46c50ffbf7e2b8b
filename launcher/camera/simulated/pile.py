"""A source of frames that shows whatever people are told to do at the pile."""

import math
import random
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from launcher.camera.deck import Deck, cards_to_teach, crop_card
from launcher.camera.pictures import Picture
from launcher.camera.simulated.drawing import (
    ACTION_PICTURES,
    SIZE_PX,
    Pose,
    Sensor,
    bare_table,
    card_art,
    paint_card,
    paint_hand,
)
from launcher.camera.sources import FRAMES_PER_S, Frame, Outage
from rules import Card
from rules.rulebook import Rulebook

_SKINS = ((150, 178, 226), (112, 146, 200), (78, 108, 158), (46, 62, 98))
MOST_SPREAD = 10
_REST_FRAMES = 4
_PAINTED = 12  # Cards further down than this are hidden, and so are not painted.
_GROWTH = 0.0012  # A card looks this much larger for each card beneath it.
_Script = Iterator[Picture | Outage]


@dataclass(frozen=True)
class _PlacedCard:
    art: Picture
    pose: Pose


class SimulatedPile:
    """A source whose methods are actions at the pile. Each queues frames, which iterating yields.

    `spread_px` is how untidily cards are laid. `hand_left` is the number of the first frame after
    the last hand left. Nothing waits for real time.
    """

    def __init__(self, seed: int = 0, spread_px: float = 30) -> None:
        self._rng, self._sensor = random.Random(seed), Sensor(seed)
        self._spread_px = spread_px
        self._table = self._scene = bare_table()
        self._cards: list[_PlacedCard] = []
        self._lifted: list[_PlacedCard] = []
        self._unsmudged = self._table  # This is the art of the card that was laid last.
        self._scripts: deque[_Script] = deque()
        self._number = self.hand_left = 0
        self.wait(0.1)

    def __iter__(self) -> Iterator[Frame | Outage]:
        while self._scripts:
            shown = next(self._scripts[0], None)
            if shown is None:
                self._scripts.popleft()
            elif isinstance(shown, Outage):
                self._number += 1
                yield shown
            else:
                number, self._number = self._number, self._number + 1
                yield Frame(self._sensor.expose(shown), number, number / FRAMES_PER_S)

    def close(self) -> None:
        self._scripts.clear()

    def wait(self, seconds: float) -> None:
        self._scripts.append(self._rest(round(seconds * FRAMES_PER_S)))

    def lay(
        self, card: Card, *, picture: int | None = None, linger_s: float = 0, smudged: bool = False
    ) -> None:
        """Lay a card. `picture` is an Action card's, or else any. A `smudged` one is unreadable."""
        if picture is None:
            picture = self._rng.randrange(ACTION_PICTURES) if card.face == "action" else 0
        self._scripts.append(self._lay(card_art(card, picture), linger_s, smudged))

    def spread(self, cards: Sequence[Card]) -> None:
        """Lay up to `MOST_SPREAD` cards side by side on the bare table, in one movement."""
        if len(cards) > MOST_SPREAD:
            raise ValueError(f"Only {MOST_SPREAD} cards fit in the picture")
        self._scripts.append(self._spread(cards))

    def hesitate(self, card: Card) -> None:
        """Bring a card over the pile, and take it away without laying it."""
        self._scripts.append(self._hesitate(card_art(card)))

    def take_back(self) -> None:
        self._scripts.append(self._take(1))

    def show_again(self) -> None:
        """Pick the top card up, and lay it again with no smudge."""
        self._scripts.append(self._show_again())

    def hover(self, seconds: float = 0.5) -> None:
        """An empty hand rests over the pile."""
        self._scripts.append(self._handle(seconds, 0, 0))

    def square(self) -> None:
        self._scripts.append(self._handle(0.3, 0.8, 1))

    def nudge(self) -> None:
        self._scripts.append(self._handle(0.2, 0, 4))

    def knock(self) -> None:
        """The table is bumped, with no hand in view."""
        self._scripts.append(self._knock())

    def lamp(self, level: float, warmth: float = 0) -> None:
        """Change the light. `level` is usually 1, and 0 is dark. A `warmth` of 0.15 is yellow."""
        self._scripts.append(self._lamp((level * (1 - warmth), level, level * (1 + warmth / 2))))

    def lift(self) -> None:
        """Take the whole pile away."""
        self._scripts.append(self._take(None))

    def put_back(self) -> None:
        """Return the top card of the pile that was lifted."""
        self._scripts.append(self._put_back())

    def cover(self, seconds: float) -> None:
        cloth = np.full_like(self._table, (70, 84, 150))
        self._scripts.append(iter([cloth] * round(seconds * FRAMES_PER_S)))
        self.wait(0.4)

    def unplug(self, seconds: float) -> None:
        outage = Outage("unplugged", "The simulated camera is unplugged")
        self._scripts.append(iter([outage] * round(seconds * FRAMES_PER_S)))
        self.wait(0.4)

    def _rest(self, frames: int = _REST_FRAMES) -> _Script:
        for _ in range(frames):
            yield self._scene

    def _repaint(self) -> None:
        self._scene = self._table.copy()
        for placed in self._cards[-_PAINTED:]:
            paint_card(self._scene, placed.art, placed.pose)

    def _somewhere(self) -> Pose:
        x, y = (side / 2 + self._rng.uniform(-1, 1) * self._spread_px for side in SIZE_PX)
        turn_deg = self._rng.uniform(-1, 1) * min(90, 3 * self._spread_px)
        turn_deg += self._rng.choice((0, 180))
        return Pose(x, y, turn_deg, 1 + _GROWTH * min(len(self._cards), 120))

    def _lay(self, art: Picture, linger_s: float, smudged: bool) -> _Script:
        placed, hand = _PlacedCard(art, self._somewhere()), _Hand(self._rng)
        shown = replace(placed, art=_smudge(art)) if smudged else placed
        for out in (0.8, 0.45, 0.15):
            yield hand.over(self._scene, placed.pose, out, [shown])
        self._cards.append(shown)
        self._unsmudged, self._scene = art, self._scene.copy()
        paint_card(self._scene, shown.art, shown.pose)
        yield from self._leave(hand, placed.pose, linger_s)

    def _spread(self, cards: Sequence[Card]) -> _Script:
        hand, uniform = _Hand(self._rng), self._rng.uniform
        yield from self._reach(hand)
        for place, card in enumerate(cards):
            x = 72 + 124 * (place % 5) + uniform(-3, 3)
            y = 145 + 190 * (place // 5) + uniform(-6, 6)
            self._cards.append(_PlacedCard(card_art(card), Pose(x, y, uniform(-3, 3))))
        self._repaint()
        yield from self._leave(hand, self._top_pose())
        yield from self._rest()

    def _hesitate(self, art: Picture) -> _Script:
        placed, hand = _PlacedCard(art, self._somewhere()), _Hand(self._rng)
        for out in (0.8, 0.45, 0.2, 0.2, 0.2, 0.2, 0.45, 0.8):
            yield hand.over(self._scene, placed.pose, out, [placed])
        self.hand_left = self._number
        yield from self._rest()

    def _leave(self, hand: "_Hand", at: Pose, linger_s: float = 0) -> _Script:
        resting = hand.over(self._scene, at, 0)
        yield from [resting] * (1 + round(linger_s * FRAMES_PER_S))
        yield hand.over(self._scene, at, 0.45)
        self.hand_left = self._number
        yield from self._rest()

    def _reach(self, hand: "_Hand") -> _Script:
        for out in (0.5, 0):
            yield hand.over(self._scene, self._top_pose(), out)

    def _top_pose(self) -> Pose:
        return self._cards[-1].pose if self._cards else Pose(SIZE_PX[0] / 2, SIZE_PX[1] / 2, 0)

    def _take(self, count: int | None) -> _Script:
        hand, at = _Hand(self._rng), self._top_pose()
        yield from self._reach(hand)
        keep = len(self._cards) - count if count else 0
        self._cards, self._lifted = self._cards[:keep], self._cards[keep:]
        self._repaint()
        for out in (0.15, 0.45, 0.8):
            yield hand.over(self._scene, at, out, self._lifted[-3:])
        self.hand_left = self._number
        yield from self._rest(2 * _REST_FRAMES)

    def _put_back(self) -> _Script:
        yield from self._lay(self._lifted[-1].art, 0, False)

    def _show_again(self) -> _Script:
        hand = _Hand(self._rng)
        yield from self._reach(hand)
        old = self._cards.pop()
        self._repaint()
        new = _PlacedCard(self._unsmudged, self._somewhere())
        for placed, out in ((old, 0.15), (old, 0.35), (new, 0.15)):
            yield hand.over(self._scene, placed.pose, out, [placed])
        self._cards.append(new)
        self._repaint()
        yield from self._leave(hand, new.pose)

    def _handle(self, seconds: float, squaring: float, jog_px: float) -> _Script:
        hand = _Hand(self._rng)
        yield from self._reach(hand)
        if jog_px:
            self._shift(squaring, jog_px)
        yield from self._leave(hand, self._top_pose(), seconds)

    def _knock(self) -> _Script:
        self._shift(0, 5)
        self.hand_left = self._number
        yield from self._rest(_REST_FRAMES + 1)

    def _shift(self, squaring: float, jog_px: float) -> None:
        """Move every card part of the way to one neat stack, and then jog them all."""
        uniform = self._rng.uniform
        x, y, upright_deg = uniform(-jog_px, jog_px), uniform(-jog_px, jog_px), uniform(-30, 30)
        for index, card in enumerate(self._cards):
            pose = card.pose
            nearest_deg = upright_deg + 180 * round((pose.angle_deg - upright_deg) / 180)
            now = np.array([pose.x, pose.y, pose.angle_deg])
            neat = np.array([SIZE_PX[0] / 2, SIZE_PX[1] / 2, nearest_deg])
            jog = (x + uniform(-2, 2), y + uniform(-2, 2), uniform(-2, 2))
            moved = [*(now + (neat - now) * squaring + jog).tolist(), pose.scale]
            self._cards[index] = replace(card, pose=Pose(*moved))
        self._repaint()

    def _lamp(self, light: tuple[float, float, float]) -> _Script:
        self._sensor.light = light
        yield from self._rest(_REST_FRAMES + 1)


class _Hand:
    def __init__(self, rng: random.Random) -> None:
        self._from_deg, self._skin = rng.uniform(0, 360), rng.choice(_SKINS)
        self._wrist_deg = rng.uniform(-40, 40)

    def over(
        self, scene: Picture, at: Pose, out: float, held: list[_PlacedCard] | None = None
    ) -> Picture:
        """The scene with this hand in it. `out` is 0 on the card, and 1 at the picture's edge."""
        across, down = (f(math.radians(self._from_deg)) for f in (math.cos, math.sin))
        x, y = 340 * out * across, 300 * out * down
        picture = scene.copy()
        for card in held or ():
            pose = card.pose
            turn_deg = pose.angle_deg + self._wrist_deg * out
            lifted = Pose(pose.x + x, pose.y + y, turn_deg, pose.scale * (1 + 0.2 * out))
            paint_card(picture, card.art, lifted, smear_px=5)
        paint_hand(
            picture, at.x + x + 12 * across, at.y + y + 12 * down, self._from_deg, self._skin
        )
        return picture


def _smudge(art: Picture) -> Picture:
    smudged = art.copy()
    smudged[16:-16, 16:-16] = cv2.blur(art[16:-16, 16:-16], (71, 71))
    return smudged


def photograph(card: Card, picture: int = 0, seed: int = 0) -> Picture:
    """A picture of one card alone on the table."""
    rng, canvas = random.Random(f"{card} {seed}"), bare_table()
    x, y = (side / 2 + rng.uniform(-30, 30) for side in SIZE_PX)
    paint_card(canvas, card_art(card, picture), Pose(x, y, rng.uniform(0, 360)))
    return Sensor(seed).expose(canvas)


def taught_deck(book: Rulebook) -> Deck:
    """A deck that has been taught the fewest cards that it needs, and each Action picture."""
    deck = Deck()
    for card in cards_to_teach(deck, book):
        for picture in range(ACTION_PICTURES if card.face == "action" else 1):
            crop = crop_card(photograph(card, picture))
            assert crop is not None
            deck.add(card, crop)
    return deck
