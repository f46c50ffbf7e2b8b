"""Training examples: pictures of drawn cards, each with what a network should say of it."""

import math
import random
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from launcher.camera import networks
from launcher.camera.networks import CELL_PX
from training import scenery
from training.faces import FACE_SIZE, Face
from training.scenery import Size, coordinates, each, matrix, maybe, placed, uniform
from training.symbols import ALL_SYMBOLS

UNKNOWN = -1.0  # This label marks a borderline case, from which nothing is learnt.
_CELL = (CELL_PX, CELL_PX)
_INDEX_OF_SYMBOL = torch.tensor(
    [
        networks.INDICES.index(name if name in networks.INDICES else "other")
        for name in ("wild" if name == "extreme-hit" else name for name in ALL_SYMBOLS)
    ]
)
Examples = tuple[Tensor, Tensor]
"""A batch of pictures before `scenery.photograph`, and their labels."""


class FaceStore:
    """The drawn faces, as tensors."""

    def __init__(self, faces: list[Face]) -> None:
        self._by_shrink = {}
        for shrink in (1, 2, 4):
            size = (FACE_SIZE[0] // shrink, FACE_SIZE[1] // shrink)
            small = [cv2.resize(face.pixels, size, interpolation=cv2.INTER_AREA) for face in faces]
            self._by_shrink[shrink] = torch.as_tensor(
                np.stack([one.transpose(2, 0, 1) for one in small])
            )
        self.labels = torch.tensor([(face.symbol, face.hue_deg) for face in faces])

    def choose(self, count: int) -> Tensor:
        return torch.randint(len(self.labels), (count,))

    def pictures(self, chosen: Tensor, shrink: int) -> Tensor:
        """These faces, made smaller first so that sampling them does not alias."""
        return self._by_shrink[shrink][chosen] / 255

    def corners(self, chosen: Tensor) -> Tensor:
        """The top left quarter of each of these faces."""
        return self._by_shrink[1][:, :, : FACE_SIZE[1] // 2, : FACE_SIZE[0] // 2][chosen] / 255


@dataclass(frozen=True)
class _Painted:
    """Scenes with their cards. `owner` is the card that each pixel shows, or -1."""

    pictures: Tensor
    owner: Tensor
    off_center: Tensor  # This is how far each pixel is from its card's middle, in half cards.
    areas: Tensor  # Each card would show this many pixels if nothing lay on it.


def finder_examples(store: FaceStore, count: int, side: int) -> Examples:
    """Piles, hands and lone cards. The labels are laid out as the finder's outputs are.

    One more channel holds the cards' height. A batch has one layout, and one octave of sizes.
    """
    least, shrink = random.choices(((24, 4), (42, 2), (58, 2), (90, 1)), (1.5, 5, 4, 0.8))[0]
    height, size = least * 2 ** uniform(0, 1, count), (side, side)
    layout = random.choices(("pile", "spread", "rows", "lone"), (5, 2, 1.5, 1.5))[0]
    view, poses = _view(count, side), _poses(layout, height, side)
    layers = poses.shape[1]
    width = height * uniform(0.6, 0.7, count)
    to_picture = (
        view[:, None] @ poses @ matrix((width / 2, 0, 0), (0, height / 2, 0), (0, 0, 1))[:, None]
    )
    laid = uniform(0.85 if layout == "lone" else 0.6, layers + 1, count).floor()
    last = poses[torch.arange(count), (laid.long() - 1).clamp(min=0)]

    pictures = scenery.table(*coordinates(view, size))
    pictures, below = _with_hand_near(pictures, view @ last, height, 0.1)
    painted = _paint(store, pictures, to_picture, laid, shrink)
    pictures, hand = _with_hand_near(painted.pictures, view @ last, height, 0.4)
    square = torch.tensor([(-1.0, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)])
    points = square @ to_picture.transpose(2, 3)
    labels = _finder_labels(painted, points[..., :2] / points[..., 2:], hand > 0.5, height)
    any_hand = torch.maximum(hand, below * (painted.owner < 0))
    labels[:, networks.HAND] = scenery.shrunk(any_hand, _CELL)[:, 0]
    return pictures, labels


def _view(count: int, side: int) -> Tensor:
    """The homography from the table to a camera that is up to 65 degrees from overhead."""
    tilt, distance = math.radians(65) * uniform(0, 1, count) ** 1.6, side * uniform(1.2, 4, count)
    roll = torch.where(torch.rand(count) < 0.7, uniform(-0.2, 0.2, count), uniform(0, 6.3, count))
    x, y = side * uniform(0.27, 0.73, 2, count)
    return placed(x, y, roll) @ matrix(
        (1, 0, 0), (0, tilt.cos(), 0), (0, -tilt.sin() / distance, 1)
    )


def _poses(layout: str, height: Tensor, side: int) -> Tensor:
    """Where each card of each scene lies on the table."""
    count, layers = len(height), {"pile": 7, "spread": 6, "rows": 9, "lone": 1}[layout]
    height, order = height[:, None], torch.arange(layers)
    x, y, turn = torch.randn(3, count, layers)
    if layout == "spread":
        x, y = side * uniform(-0.55, 0.55, 2, count, layers)
        return placed(x, y, turn * 9)
    if layout == "rows":  # The cards may overlap like a fan, touch, or lie a little apart.
        across = uniform(0.15, 1.3, count, 1).clamp(max=uniform(0.66, 0.85, count, 1))
        down, untidy = uniform(0.95, 1.2, count, 1), uniform(0, 0.06, count, 1)
        x, y = (order % 3 - 1) * across + x * untidy, (order // 3 - 1) * down + y * untidy
        nowhere = torch.zeros(count, 1)
        whole = placed(nowhere, nowhere, uniform(0, 6.3, count, 1))
        return whole @ placed(x * height, y * height, turn * 2 * untidy + math.pi * (turn > 0))
    spread = height * uniform(0.1, 0.75, count, 1) ** 2 * (layout == "pile")
    turn = turn * uniform(0.2, 2, count, 1) ** 2 + uniform(0, 6.3, count, 1)
    return placed(
        (x * spread).clamp(-0.6 * side, 0.6 * side),
        (y * spread).clamp(-0.6 * side, 0.6 * side),
        turn,
    )


def _paint(
    store: FaceStore, pictures: Tensor, to_picture: Tensor, laid: Tensor, shrink: int
) -> _Painted:
    count, size = len(pictures), (pictures.shape[2], pictures.shape[3])
    owner, off_center = torch.full((count, 1, *size), -1), torch.zeros(count, 1, *size)
    chosen, areas = store.choose(count), []
    for layer, homography in enumerate(to_picture.unbind(1)):
        chosen = torch.where(
            torch.rand(count) < 0.2, chosen, store.choose(count)
        )  # Some are twins.
        faces = scenery.with_glare(store.pictures(chosen, shrink), 0.25)
        # A few cards are moving. They are smeared, but their edges stay where they are.
        smeared = torch.cat((scenery.coarsened(faces, (4, 2))[:, :3], faces[:, 3:]), 1)
        faces = torch.lerp(faces, smeared, maybe(0.04, count))
        u, v = coordinates(homography, size)
        pictures, opacity = scenery.lay(pictures, faces, u, v, (layer < laid).view(-1, 1, 1, 1))
        is_on = opacity > 0.5
        owner, off_center = (
            owner.masked_fill(is_on, layer),
            torch.where(is_on, u.hypot(v), off_center),
        )
        areas.append(is_on.sum((1, 2, 3)))
    return _Painted(pictures, owner, off_center, torch.stack(areas, 1).clamp(min=1))


def _with_hand_near(
    pictures: Tensor, card: Tensor, height: Tensor, chance: float
) -> tuple[Tensor, Tensor]:
    count, size = len(pictures), (pictures.shape[2], pictures.shape[3])
    finger, nowhere = height * uniform(0.07, 0.12, count), torch.zeros(count)
    along, across = (
        height * (1.4 * uniform(0, 1, count) ** 1.7 - 0.3),
        height * uniform(-0.3, 0.3, count),
    )
    reach = matrix((finger, 0, along), (0, finger, across), (0, 0, 1))
    u, v = coordinates(card @ placed(nowhere, nowhere, uniform(0, 6.3, count)) @ reach, size)
    return scenery.with_hand(pictures, u, v, maybe(chance, count))


def _finder_labels(painted: _Painted, corners: Tensor, hand: Tensor, height: Tensor) -> Tensor:
    owner, (count, layers) = painted.owner, painted.areas.shape
    is_of = owner == torch.arange(layers).view(1, -1, 1, 1)
    uncovered, visible = is_of.sum((2, 3)), (is_of & ~hand).sum((2, 3))
    one, other = corners[:, :, 0] - corners[:, :, 2], corners[:, :, 1] - corners[:, :, 3]
    area = (one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]).abs() / 2
    shown, whole = visible / area, uncovered / painted.areas

    middles = slice(CELL_PX // 2, None, CELL_PX)
    card, off_center = owner[:, 0, middles, middles], painted.off_center[:, 0, middles, middles]
    of_cell = (torch.arange(count).view(-1, 1, 1), card.clamp(min=0))
    reach = (22 / height).clamp(0.45, 0.8).view(-1, 1, 1)
    is_near = (card >= 0) & (off_center < 1.5 * reach) & (shown[of_cell] > 0.5)
    is_center = is_near & (off_center < reach) & (shown[of_cell] > 0.66)
    pixel_shown = shown.gather(1, owner.clamp(min=0).flatten(1)).view_as(owner)
    is_card = (owner >= 0) & ~hand
    hidden, perhaps_hidden = (
        scenery.shrunk((is_card & (pixel_shown < most)).float(), _CELL)[:, 0] for most in (0.5, 0.7)
    )

    labels = torch.zeros(count, networks.CORNERS.stop + 1, *card.shape[1:])
    labels[:, networks.CENTER] = _label(is_center, ~is_near)
    labels[:, networks.WHOLE] = _label(
        is_center & (whole[of_cell] > 0.99), is_center & (whole[of_cell] < 0.965)
    )
    labels[:, networks.ANY_CARD] = scenery.shrunk(is_card.float(), _CELL)[:, 0]
    labels[:, networks.HIDDEN_CARD] = _label(hidden > 0.15, perhaps_hidden == 0)
    along = (torch.arange(card.shape[1]) + 0.5) * CELL_PX
    cell = torch.stack(torch.meshgrid(along, along, indexing="xy"), -1)[:, :, None]
    offsets = (corners[of_cell] - cell).flatten(3).permute(0, 3, 1, 2) / networks.CORNER_UNIT_PX
    labels[:, networks.CORNERS] = torch.where(is_center[:, None], offsets, 0).repeat(1, 2, 1, 1)
    labels[:, -1] = area.sqrt()[of_cell].clamp(10, 300) * 1.24
    return labels


def _label(yes: Tensor, no: Tensor) -> Tensor:
    return torch.where(yes, 1.0, torch.where(no, 0.0, UNKNOWN))


def reader_examples(store: FaceStore, count: int) -> Examples:
    """Cards as the finder would cut them out, and cuts that show no card clearly.

    The labels are the symbol, the hue, and whether the card is legible.
    """
    size: Size = networks.READER_SIZE[::-1]
    one = torch.ones(count)

    def faces(chosen: Tensor) -> Tensor:
        return scenery.with_glare(store.pictures(chosen, 2), 0.4)

    def at(x: Tensor, y: Tensor, turn: Tensor, error: Tensor) -> tuple[Tensor, Tensor]:
        wide, tall, skew, *lean = torch.randn(5, count) * error
        shape = matrix(
            (32 * (1 + 1.5 * wide), 30 * skew, 0), (0, 48 * (1 + tall), 0), (lean[0], lean[1], 1)
        )
        return coordinates(placed(x, y, turn) @ shape, size)

    def anywhere() -> tuple[Tensor, Tensor]:
        return at(
            uniform(-40, 104, count), uniform(-40, 136, count), uniform(0, 6.3, count), 0 * one
        )

    pictures = scenery.table(*coordinates(placed(32 * one, 48 * one, 0 * one), size))
    pictures = scenery.lay(pictures, faces(store.choose(count)), *anywhere(), maybe(0.6, count))[0]
    chosen, error, is_there = store.choose(count), uniform(0.005, 0.045, count), maybe(0.97, count)
    x, y, turn = torch.randn(3, count) * error
    turn = 1.3 * turn + math.pi * (torch.rand(count) < 0.5)
    is_askew = torch.rand(count) < 0.02
    turn = turn + is_askew * uniform(0.7, 2.4, count)
    pictures = scenery.lay(
        pictures, faces(chosen), *at(32 + 70 * x, 48 + 80 * y, turn, error), is_there
    )[0]
    pictures, cover = scenery.lay(
        pictures, faces(store.choose(count)), *anywhere(), maybe(0.15, count)
    )
    pictures, hand = _with_hand_near(pictures, placed(32 * one, 48 * one, 0 * one), 96 * one, 0.15)
    for factor, chance in (((2, 2), 0.25), ((4, 1), 0.05), ((1, 4), 0.04), ((3, 2), 0.06)):
        blend = maybe(chance, count) * each(0.6, 1, count)
        pictures = torch.lerp(pictures, scenery.coarsened(pictures, factor), blend)
    is_smeared = maybe(0.02, count)
    smear = random.choice(((12, 16), (16, 8), (24, 16), (12, 8)))
    pictures = torch.lerp(pictures, scenery.coarsened(pictures, smear), is_smeared)

    hidden = torch.maximum(cover, hand)[:, :, 24:72, 14:50].mean((1, 2, 3))
    is_spoilt = is_askew | (is_there - is_smeared < 1).view(count)
    legible = _label((hidden < 0.06) & ~is_spoilt, (hidden > 0.2) | is_spoilt)
    symbol, hue_deg = store.labels[chosen].T
    has_color = (cover.mean((1, 2, 3)) < 0.2) & (is_there.view(count) > 0) & (hidden < 0.5)
    return pictures, torch.stack((symbol, hue_deg, legible, has_color.float()), 1)


def index_examples(store: FaceStore, count: int) -> Examples:
    """The corners of cards as the finder would cut them out. A label is a place in `INDICES`.

    A corner that is covered or washed out keeps its label, so the network learns to be unsure.
    """
    size: Size = networks.INDEX_SIZE[::-1]
    one = torch.ones(count)

    def with_corner(
        pictures: Tensor, chosen: Tensor, pose: Tensor, scale: Tensor, chance: float
    ) -> Tensor:
        wide, tall, skew = torch.randn(3, count) * 0.07
        shape = matrix(
            (32 * scale * (1 + wide), 48 * skew, 0), (0, 48 * scale * (1 + tall), 0), (0, 0, 1)
        )
        u, v = coordinates(pose @ shape, size)
        faces = scenery.with_glare(store.corners(chosen), 0.25)
        return scenery.lay(pictures, faces, u - 1, v - 1, maybe(chance, count))[0]

    def with_another_card(pictures: Tensor, chance: float) -> Tensor:
        x, y = uniform(-30, 80, 2, count)
        pose = placed(x, y, uniform(0.9, 5.4, count))
        return with_corner(pictures, store.choose(count), pose, one, chance)

    pictures = scenery.any_color(count).expand(-1, -1, *size)
    chosen, (x, y, turn) = store.choose(count), torch.randn(3, count) * uniform(0.3, 1.5, count)
    pose = placed(6 + 5 * x, 8 + 6 * y, 0.07 * turn)
    scale = uniform(0.78, 1.12, count) / networks.INDEX_MARGIN
    pictures = with_corner(with_another_card(pictures, 0.7), chosen, pose, scale, 1)
    pictures = with_another_card(pictures, 0.06)
    for factor, chance in (((2, 2), 0.45), ((4, 2), 0.06), ((2, 4), 0.06), ((4, 4), 0.03)):
        pictures = torch.lerp(pictures, scenery.coarsened(pictures, factor), maybe(chance, count))
    # The corners matter most under glare, and when a dark table makes the camera overexpose.
    pictures = torch.lerp(pictures, torch.ones(1), maybe(0.4, count) * each(0, 0.3, count))
    pictures = pictures * (1 + maybe(0.5, count) * each(0, 1, count))
    return pictures, _INDEX_OF_SYMBOL.to(chosen.device)[store.labels[chosen, 0].long()]
