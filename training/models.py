"""The camera's networks in PyTorch, each with its loss."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from launcher.camera import networks
from training.faces import NO_HUE
from training.scenes import UNKNOWN
from training.symbols import ALL_SYMBOLS

_COSINE_SCALE, _COSINE_MARGIN = 24, 0.2


def _layers(*channels: int, stride: int = 1) -> nn.Module:
    """A chain of 3 by 3 convolutions through these numbers of channels. Only the first strides."""
    layers: list[nn.Module] = []
    for before, after in pairwise(channels):
        convolution = nn.Conv2d(before, after, 3, 1 if layers else stride, 1, bias=False)
        layers += [convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers)


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def _cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The binary cross entropy of each logit, or 0 where its label is unknown."""
    losses = functional.binary_cross_entropy_with_logits(
        logits, labels.clamp(min=0), reduction="none"
    )
    return losses * (labels != UNKNOWN)


class Finder(nn.Module):
    """A small U-Net. Its layers are named for how many pixels one of their cells spans."""

    example_size = (256, 320)

    def __init__(self) -> None:
        super().__init__()
        self.down8 = nn.Sequential(
            _layers(3, 16, stride=2), _layers(16, 24, 24, stride=2), _layers(24, 48, 48, stride=2)
        )
        self.down16 = _layers(48, 80, 80, stride=2)
        self.down32 = _layers(80, 96, 96, 96, 80, stride=2)
        self.up16 = _layers(80, 80, 48)
        self.up8 = nn.Sequential(_layers(48, 48, 48), nn.Conv2d(48, networks.CORNERS.stop, 1))

    def forward(self, picture: Tensor) -> Tensor:
        at8 = self.down8(picture - 0.5)
        at16 = self.down16(at8)
        at16 = self.up16(at16 + functional.interpolate(self.down32(at16), scale_factor=2.0))
        output: Tensor = self.up8(at8 + functional.interpolate(at16, scale_factor=2.0))
        return output

    def losses(self, output: Tensor, labels: Tensor) -> dict[str, Tensor]:
        statements = slice(networks.CORNERS.start)
        errors = _cross_entropy(output[:, statements], labels[:, statements])
        is_center, height = labels[:, networks.CENTER] == 1, labels[:, -1]
        # A large card has more cells than a small one, but should not count for more.
        weight = is_center * (55 / height.clamp(min=50)) ** 1.5
        said, truth = (
            torch.unflatten(each[:, networks.CORNERS], 1, (2, 4, 2)) for each in (output, labels)
        )
        # This is how clearly the true corners begin at the upper short side, and at the left one.
        along = functional.normalize(truth[:, 0, 2:].sum(1) - truth[:, 0, :2].sum(1), dim=1).flip(1)
        truth = torch.where(along[:, :, None, None] > 0, truth, truth.roll(2, 2))
        trust = (3 * along.abs() - 1).clamp(0, 1)
        miss = ((said - truth).abs().mean((2, 3)) * trust).sum(1) / trust.sum(1).clamp(min=1)
        return {
            "center": errors[:, networks.CENTER].sum() / is_center.sum().clamp(min=1),
            "whole": 2 * _mean(errors[:, networks.WHOLE], weight),
            "masks": 3 * errors[:, networks.ANY_CARD :].sum(1).mean(),
            "corners": 25 * _mean(miss * networks.CORNER_UNIT_PX / height, weight),
        }


class Reader(nn.Module):
    """A small convolutional network, with one learnt direction of the embedding for each symbol."""

    example_size = networks.READER_SIZE[::-1]

    def __init__(self) -> None:
        super().__init__()
        stages = ((3, 16, 32), (32, 56, 56), (56, 96, 96), (96, 96, 96))
        self.body = nn.Sequential(*(_layers(*stage, stride=2) for stage in stages), nn.Flatten())
        self.head = nn.Linear(96 * 6 * 4, networks.SYMBOL_SCORES.start)
        self.symbols = nn.Parameter(0.1 * torch.randn(len(ALL_SYMBOLS), networks.EMBEDDING.stop))

    def forward(self, crop: Tensor) -> Tensor:
        output: Tensor = self.head(self.body(crop - 0.5))
        return output

    def losses(self, output: Tensor, labels: Tensor) -> dict[str, Tensor]:
        symbol, hue_deg, legible, has_color = labels.T
        embedding = functional.normalize(output[:, networks.EMBEDDING])
        cosines = embedding @ functional.normalize(self.symbols).T
        is_own = functional.one_hot(symbol.long(), len(ALL_SYMBOLS))
        logits = _COSINE_SCALE * (cosines - _COSINE_MARGIN * is_own)
        named = functional.cross_entropy(logits, symbol.long(), reduction="none")
        hues = functional.cross_entropy(
            output[:, networks.HUES], _hue_bins(hue_deg), reduction="none"
        )
        return {
            "symbol": _mean(named, legible == 1),
            # This draws a symbol's pictures together, so that a fixed threshold can match them.
            "spread": _mean(1 - (cosines * is_own).sum(1), legible == 1),
            "hue": _mean(hues, has_color),
            "legible": 3 * _cross_entropy(output[:, networks.LEGIBLE], legible).mean(),
        }

    def add_symbol_scores(self) -> None:
        """Widen the last layer so that it also scores the standard symbols, as it is shipped."""
        known = functional.normalize(self.symbols[: len(networks.SYMBOLS)])
        for part in (self.head.weight, self.head.bias):
            part.data = torch.cat((part, known @ part[networks.EMBEDDING])).detach()


class IndexReader(nn.Module):
    """A very small convolutional network, which looks for an index anywhere in a card's corner."""

    example_size = networks.INDEX_SIZE[::-1]

    def __init__(self) -> None:
        super().__init__()
        stages = ((3, 16), (16, 32, 32), (32, 64, 64), (64, 96))
        layers = (_layers(*stage, stride=2) for stage in stages)
        self.body = nn.Sequential(*layers, nn.MaxPool2d(4), nn.Flatten())
        self.head = nn.Linear(96, len(networks.INDICES))

    def forward(self, corner: Tensor) -> Tensor:
        output: Tensor = self.head(self.body(corner - 0.5))
        return output

    def losses(self, output: Tensor, labels: Tensor) -> dict[str, Tensor]:
        return {"index": functional.cross_entropy(output, labels)}


Network = Finder | Reader | IndexReader


def _hue_bins(hue_deg: Tensor) -> Tensor:
    """Each hue as probabilities of the nearest bins, or of the last one if there is no hue."""
    step_deg = 360 / networks.HUE_BINS
    apart_deg = (hue_deg[:, None] - torch.arange(networks.HUE_BINS) * step_deg + 180) % 360 - 180
    has_none = (hue_deg == NO_HUE)[:, None]
    return torch.cat(((1 - apart_deg.abs() / step_deg).clamp(min=0) * ~has_none, has_none), 1)
