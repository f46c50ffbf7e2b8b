"""A simulated pile with the mishaps of a real table, which the demo never needs."""

from dataclasses import replace

import cv2
import numpy as np

from launcher.camera.simulated.drawing import (
    SIZE_PX,
    Pose,
    Sensor,
    bare_table,
    card_art,
    paint_card,
    paint_hand,
)
from launcher.camera.simulated.pile import SimulatedPile, _Hand, _PlacedCard
from rules import Card


def card_back():
    art = card_art(Card(None, "wild")).copy()
    height, width = art.shape[:2]
    art[20:-20, 20:-20, :3] = 25
    cv2.ellipse(art, (width // 2, height // 2), (76, 140), 22, 0, 360, (30, 30, 215, 255), -1)
    for color, thickness in (((20, 20, 20, 255), 16), ((20, 215, 250, 255), 8)):
        cv2.putText(art, "UNO", (width // 2 - 84, height // 2 + 26), 0, 2.6, color, thickness)
    return art


class _SensorWithHand(Sensor):
    """A sensor that sees a trembling hand, with some cards in it, in front of every picture."""

    def __init__(self, x, y, cards, grip_px):
        super().__init__(0)
        self._x, self._y = x, y + grip_px
        self.cards = [
            _PlacedCard(card_art(card), Pose(x + 10 * place, y + 8 * place, 10 * place))
            for place, card in enumerate(cards)
        ]

    def expose(self, canvas):
        canvas, (x, y) = canvas.copy(), self._rng.normal((self._x, self._y), 0.6)
        for held in self.cards:
            paint_card(canvas, held.art, held.pose)
        paint_hand(canvas, x, y, 100, (112, 146, 200))
        return super().expose(canvas)


class _SensorWithGlare(Sensor):
    def __init__(self, x, y, radius_px):
        super().__init__(0)
        rows, columns = np.mgrid[: SIZE_PX[1], : SIZE_PX[0]]
        away = np.hypot(columns - x, rows - y)[..., None] / radius_px
        self._shine = np.minimum(1, 3 * np.exp(-(away**2)))

    def expose(self, canvas):
        is_card = np.abs(canvas - bare_table().astype(int)).max(axis=2, keepdims=True) > 25
        return super().expose((canvas + (255 - canvas) * self._shine * is_card).astype(np.uint8))


class UntidyPile(SimulatedPile):
    def rest_hand(self, x, y, holding=(), seconds=3, grip_px=15):
        """From now on, a hand reaches this far into the picture from below, with any cards."""
        self._sensor = _SensorWithHand(x, y, holding, grip_px)
        self.wait(seconds)

    def take_hand_away(self, leaving=False):
        """The resting hand goes. It may be `leaving` its cards where it held them."""
        self._cards += self._sensor.cards if leaving else []
        self._sensor = Sensor(0)
        self._repaint()
        self.wait(1)

    def glare(self, x, y, radius_px):
        """From now on, a lamp's reflection turns this spot white."""
        self._sensor = _SensorWithGlare(x, y, radius_px)
        self.wait(2)

    def toss(self, card, x, y):
        """A card lands this far from the top one, too quickly to be seen on its way."""
        top = self._cards[-1].pose
        self._cards.append(_PlacedCard(card_art(card), replace(top, x=top.x + x, y=top.y + y)))
        self._repaint()
        self.wait(1.2)

    def put(self, card, x, y, angle_deg=0):
        """Lay a card in a chosen place."""
        placed = _PlacedCard(card_art(card), Pose(x, y, angle_deg))
        self._scripts.append(self._put(placed))

    def slide(self, x, y, place=-1, linger_s=0):
        """Push one card this far, with a hand on it all the way."""
        self._scripts.append(self._slide(x, y, place, linger_s))

    def take_together(self, count):
        self._scripts.append(self._take(count))

    def take_out(self, place):
        """Take away a card that need not be the one that was laid last."""
        self._scripts.append(self._take_out(place))

    def put_all_back(self):
        """Return the whole pile that was lifted."""
        self._scripts.append(self._put_all_back())

    def slip(self, x, y, smeared=True):
        """The camera slips, so that everything moves at once. One frame may be smeared."""
        self._scripts.append(self._slip(x, y, smeared))

    def brush(self, card):
        """Offer a card, jog the pile with it, and take it away again."""
        self._scripts.append(self._brush(card_art(card)))

    def show_room(self, seconds):
        """The camera points at a blue wall, before it is put in its place."""
        wall = np.full_like(self._table, (220, 170, 110))
        self._scripts.append(iter([wall] * round(10 * seconds)))

    def set_deck_aside(self):
        """A face-down deck lies in a corner from now on."""
        self._scripts.append(self._set_deck_aside())

    def _put(self, placed):
        hand = _Hand(self._rng)
        for out in (0.8, 0.45, 0.15):
            yield hand.over(self._scene, placed.pose, out, [placed])
        self._cards.append(placed)
        self._repaint()
        yield from self._leave(hand, placed.pose)
        yield from self._rest(12)

    def _slide(self, x, y, place, linger_s):
        hand, placed = _Hand(self._rng), self._cards[place]
        yield hand.over(self._scene, placed.pose, 0.5)
        for part in (0, 0.3, 0.7, 1):
            pose = replace(placed.pose, x=placed.pose.x + part * x, y=placed.pose.y + part * y)
            self._cards[place] = replace(placed, pose=pose)
            self._repaint()
            yield hand.over(self._scene, pose, 0)
        yield from self._leave(hand, pose, linger_s)
        yield from self._rest(12)

    def _take_out(self, place):
        self._cards.append(self._cards.pop(place))
        yield from self._take(1)

    def _put_all_back(self):
        hand, at = _Hand(self._rng), self._lifted[-1].pose
        for out in (0.8, 0.45, 0.15):
            yield hand.over(self._scene, at, out, self._lifted[-3:])
        self._cards = list(self._lifted)
        self._repaint()
        yield from self._leave(hand, at)

    def _slip(self, x, y, smeared):
        self._cards = [
            replace(each, pose=replace(each.pose, x=each.pose.x + x, y=each.pose.y + y))
            for each in self._cards
        ]
        self._repaint()
        on_the_way = [np.roll(self._scene, (-y * k // 8, -x * k // 8), (0, 1)) for k in range(8)]
        if smeared:
            yield np.mean(on_the_way, axis=0).astype(np.uint8)
        yield from self._rest(16)

    def _brush(self, art):
        placed, hand = _PlacedCard(art, self._somewhere()), _Hand(self._rng)
        for step, out in enumerate((0.8, 0.45, 0.2, 0.1, 0.2, 0.45, 0.8)):
            if step == 3:
                self._shift(0, 6)
            yield hand.over(self._scene, placed.pose, out, [placed])
        yield from self._rest(12)

    def _set_deck_aside(self):
        cards, self._cards = self._cards, [_PlacedCard(card_back(), Pose(80, SIZE_PX[1] - 110, 5))]
        self._repaint()
        self._table, self._cards = self._scene, cards
        self._repaint()
        yield from self._rest(16)
