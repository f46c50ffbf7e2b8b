"""The parts of a training picture: a table, cards, a hand, and the faults of a camera.

Every function works on a batch. A picture is a tensor of batch, RGB, rows and columns, from 0 to 1.
"""

from functools import reduce

import torch
from torch import Tensor
from torch.nn import functional

Size = tuple[int, int]


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(shape)


def each(low: float, high: float, count: int) -> Tensor:
    """One random number for each picture."""
    return uniform(low, high, count, 1, 1, 1)


def maybe(chance: float, count: int) -> Tensor:
    """1 for some of the pictures, and 0 for the others."""
    return (each(0, 1, count) < chance).float()


def matrix(*rows: tuple[Tensor | float, Tensor | float, Tensor | float]) -> Tensor:
    """A batch of 3 by 3 matrices, whose entries are numbers or have one value for each."""
    cells = [cell for row in rows for cell in row]
    like = next(cell for cell in cells if isinstance(cell, Tensor))
    full = [cell if isinstance(cell, Tensor) else torch.full_like(like, cell) for cell in cells]
    return torch.stack(full, -1).unflatten(-1, (3, 3))  # type: ignore[no-any-return,no-untyped-call]


def placed(x: Tensor, y: Tensor, turn: Tensor) -> Tensor:
    return matrix((turn.cos(), -turn.sin(), x), (turn.sin(), turn.cos(), y), (0, 0, 1))


def coordinates(to_picture: Tensor, size: Size) -> tuple[Tensor, Tensor]:
    """The point of a plane that each pixel shows, given the homography from that plane."""
    y, x = torch.arange(size[0])[:, None] + 0.5, torch.arange(size[1]) + 0.5
    inverse = torch.linalg.inv_ex(to_picture)[0][..., None, None, None]
    u, v, depth = (row[:, 0] * x + (row[:, 1] * y + row[:, 2]) for row in inverse.unbind(1))
    depth = depth.clamp(min=0.05)
    return u / depth, v / depth


def table(x: Tensor, y: Tensor) -> Tensor:
    """A plain, white, wooden, checked or blotchy table with things on it, at these points."""
    n, size = len(x), (x.shape[2], x.shape[3])
    top = torch.lerp(
        any_color(n), each(0.7, 0.98, n) + uniform(-0.02, 0.02, n, 3, 1, 1), maybe(0.25, n)
    )
    u, v = _moved(x, y, 0)
    grain = ((u / each(2, 30, n) + _cloud(n, 1, 5, size)) % 1) ** 3
    wood = _rgb(0.75, 0.55, 0.36) * each(0.35, 1.3, n) + uniform(-0.04, 0.12, n, 3, 1, 1)
    top = torch.lerp(top, wood * (1 - each(0, 0.35, n) * grain), maybe(0.3, n))
    pitch = each(4, 40, n)
    checks = (u // pitch % 2 + v // pitch % 2 * maybe(0.8, n)) / 2
    top = torch.lerp(top, any_color(n), maybe(0.22, n) * checks)
    for cells in (9, 30):
        blotches = (_cloud(n, 1, cells, size) * 7 - 3).sigmoid()
        top = torch.lerp(top, any_color(n), maybe(0.12, n) * blotches)
    for _ in range(5):
        top = _with_object(top, *_moved(x, y, max(size) / 2))
    return top + _cloud(n, 1, 80, size) * each(0, 0.04, n)


def _with_object(top: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """Sometimes add a round or square thing with a rim or keys, such as a mug or a keyboard."""
    n = len(top)
    is_square, pitch = maybe(0.6, n), each(6, 24, n)
    across, down = (u / each(2, 90, n)) ** 2, (v / each(8, 130, n)) ** 2
    reach = torch.lerp(across + down, torch.maximum(across, down), is_square * each(0.9, 1, n))
    gaps = maybe(0.25, n) * ((u % pitch < 2) | (v % pitch < 2))
    inside = torch.maximum(gaps, (reach < each(0.4, 1, n)) * maybe(0.5, n))
    color = torch.lerp(any_color(n), any_color(n), inside)
    return torch.lerp(top, color, maybe(0.3, n) * (reach < 1))


def lay(
    scene: Tensor, faces: Tensor, u: Tensor, v: Tensor, is_there: Tensor
) -> tuple[Tensor, Tensor]:
    """Paint a card on each scene, where `u` and `v` are from -1 to 1. Also return its opacity."""
    n = len(scene)
    card = functional.grid_sample(faces, torch.stack((u[:, 0], v[:, 0]), -1), align_corners=False)
    opacity = card[:, 3:] * is_there
    shadow = _blurred(opacity).roll((1, 1), (2, 3)) * each(0, 0.6, n) ** 2
    return torch.lerp(scene * (1 - shadow), card[:, :3], opacity), opacity


def with_glare(faces: Tensor, chance: float) -> Tensor:
    """Faces with a lamp's reflection on some, from a small spot to a veil over the whole card."""
    n, _, height, width = faces.shape
    y, x = torch.linspace(-1.5, 1.5, height)[:, None], torch.linspace(-1, 1, width)
    away = (x - each(-1, 1, n)) ** 2 + (y - each(-1.3, 1.3, n)) ** 2
    radius = each(0.45, 1.7, n) ** 2
    peak = each(0.1, 1, n) * (1.15 - 0.16 * radius)
    shine = (maybe(chance, n) * peak * (-away / radius**2).exp()).clamp(max=1)
    lamp = 1 - uniform(0, 0.1, n, 3, 1, 1)
    color = torch.lerp(faces[:, :3] * each(0.88, 1.03, n), lamp, shine)
    return torch.cat((color, faces[:, 3:]), 1)


def with_hand(scene: Tensor, u: Tensor, v: Tensor, is_there: Tensor) -> tuple[Tensor, Tensor]:
    """Paint a hand that points along `-u` to the origin, in half widths of a finger."""
    n, size = len(scene), (scene.shape[2], scene.shape[3])

    def limb(start: Tensor | float, across: Tensor, radius: Tensor) -> Tensor:
        """How far each point is from a limb's axis, where 1 is its edge."""
        return ((u - start).clamp(max=0) ** 2 + (v - across) ** 2) / radius**2

    nearest, spacing = limb(each(8, 12, n), each(-1, 1, n), each(3, 4.8, n)), each(0.9, 1.25, n)
    for finger in (-3, -1, 1, 3):
        tip = each(0, 2.5, n) + 6 * maybe(0.25, n)
        across = finger * spacing * (1 + each(0, 0.03, n) * (9 - u))
        nearest = torch.minimum(nearest, limb(tip, across, each(0.85, 1.15, n)) + (u > 11))
    thumb = limb(each(3, 7, n), each(-1, 1, n).sign() * (7.5 - 0.4 * u), each(1, 1.3, n))
    nearest = torch.minimum(nearest, thumb + (u > 12) + maybe(0.5, n))
    mask = _blurred((nearest < 1).float()) * is_there
    skin = _rgb(0.93, 0.7, 0.58) ** each(0.6, 2, n) * each(0.25, 1.03, n)
    skin = torch.lerp(skin + uniform(-0.03, 0.03, n, 3, 1, 1), any_color(n), maybe(0.05, n))
    skin = torch.lerp(skin, any_color(n), (u > each(15, 40, n)).float())  # This is the sleeve.
    relief = maybe(0.7, n) * (
        0.08 * _cloud(n, 1, 14, size) - each(0, 0.5, n) * nearest.clamp(max=1) ** 2
    )
    shadow = coarsened(mask, (8, 8)).roll((5, 5), (2, 3)) * each(0, 0.4, n)
    return torch.lerp(scene * (1 - shadow), skin * (1 + relief), mask), mask


def shrunk(scene: Tensor, factor: tuple[int, int]) -> Tensor:
    """The mean of each block of this many rows and columns. The sides must be multiples of them."""
    down, across = factor
    rows = reduce(torch.add, (scene[:, :, first::down] for first in range(down)))
    return reduce(torch.add, (rows[..., first::across] for first in range(across))) / (
        down * across
    )


def coarsened(scene: Tensor, factor: tuple[int, int]) -> Tensor:
    """The pictures with less detail, as from a card that is far away or seen from low down."""
    return functional.interpolate(shrunk(scene, factor), scene.shape[2:], mode="bilinear")


def photograph(scene: Tensor) -> Tensor:
    """The scene under some lamp and its shadows, through a cheap camera."""
    n, size = len(scene), (scene.shape[2], scene.shape[3])
    grey = scene.mean(1, keepdim=True)
    chroma = scene - grey
    chroma = torch.lerp(chroma, coarsened(chroma, (2, 2)), maybe(0.5, n))  # JPEG does this.
    scene = grey + chroma * each(0.65, 1.25, n)
    tint = each(-0.6, 0.8, n) ** 3 * _rgb(0.5, 0, -1) + torch.randn(n, 3, 1, 1) * 0.035
    level = (
        each(-0.5, 0.35, n) - 1.1 * each(0, 1, n) ** 5 + _cloud(n, 1, 3, size) * each(0, 0.22, n)
    )
    shade = maybe(0.25, n) * each(0.1, 0.6, n) * (_cloud(n, 1, 3, size) * each(3, 25, n)).sigmoid()
    shade = shade * (1 + each(-0.1, 0.3, n) * _rgb(1, 0, -1))
    scene = (scene * (level + tint).exp() * (1 - shade)).clamp(0, 1)
    scene = torch.lerp(scene, scene * scene, each(-0.55, 0.55, n))  # This is the tone curve.
    for chance, least in ((0.8, -0.7), (0.35, 0), (0.15, 0)):  # Less than 0 sharpens.
        scene = torch.lerp(scene, _blurred(scene), maybe(chance, n) * each(least, 1, n))
    noise = torch.randn_like(scene)
    noise = torch.lerp(noise, 2.5 * _blurred(noise), maybe(0.5, n))
    return (scene + noise * each(0, 0.2, n) ** 2).clamp(0, 1)


def _blurred(scene: Tensor) -> Tensor:
    """The mean of each 3 by 3 pixels. On a CPU, this is much faster than `avg_pool2d`."""
    padded = functional.pad(scene, (1, 1, 1, 1), "replicate")
    rows = padded[:, :, :-2] + padded[:, :, 1:-1] + padded[:, :, 2:]
    return (rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]) / 9


def _cloud(count: int, channels: int, cells: int, size: Size) -> Tensor:
    """Smooth noise, with about `cells` bumps along each side."""
    noise = torch.randn(count, channels, cells, cells)
    return functional.interpolate(noise, size, mode="bilinear")


def _moved(x: Tensor, y: Tensor, most: float) -> tuple[Tensor, Tensor]:
    n = len(x)
    turn, x, y = each(0, 6.3, n), x - each(-most, most, n), y - each(-most, most, n)
    return x * turn.cos() + y * turn.sin(), y * turn.cos() - x * turn.sin()


def any_color(count: int) -> Tensor:
    return torch.lerp(each(0, 1, count), uniform(0, 1, count, 3, 1, 1), each(0, 1, count))


def _rgb(red: float, green: float, blue: float) -> Tensor:
    return torch.tensor((red, green, blue)).view(1, 3, 1, 1)
