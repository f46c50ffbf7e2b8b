"""The training loop, and writing a trained network as ONNX."""

import logging
import math
import warnings
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn

from training.models import Finder, Network, Reader
from training.scenery import photograph
from training.scenes import Examples

_USES = 3  # Painting costs more than learning, so a picture is used this often, in different light.
_KEPT_BATCHES = 60
_LEARNING_RATE = 4e-3
log = logging.getLogger(__name__)


class _Pool:
    """The most recent examples. Sampling from it mixes batches that were each of one kind."""

    def __init__(self, make: Callable[[], Examples], batches: int) -> None:
        self._make, self._oldest = make, 0
        pictures, labels = zip(*(self._made() for _ in range(batches)), strict=True)
        self._pictures, self._labels = torch.stack(pictures), torch.stack(labels)

    def replace_oldest(self) -> None:
        self._pictures[self._oldest], self._labels[self._oldest] = self._made()
        self._oldest = (self._oldest + 1) % len(self._pictures)

    def sample(self) -> Examples:
        batches, size = self._pictures.shape[:2]
        chosen = (torch.randint(batches, (size,)), torch.arange(size))
        return self._pictures[chosen] / 255, self._labels[chosen]

    def _made(self) -> tuple[Tensor, Tensor]:
        pictures, labels = self._make()
        return (pictures.clamp(0, 1) * 255).round().byte(), labels


def train(network: Network, make: Callable[[], Examples], steps: int) -> None:
    """Train the network in place, on PyTorch's default device."""
    device = torch.get_default_device().type
    has_bfloat16 = device == "cuda" or torch.backends.cpu.get_cpu_capability() == "AVX512"
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.04, fused=True)
    pool = _Pool(make, min(_KEPT_BATCHES, math.ceil(steps / _USES)))
    for step in range(steps):
        if step % _USES == 0:
            pool.replace_oldest()
        pictures, labels = pool.sample()
        pictures = photograph(pictures).contiguous(memory_format=torch.channels_last)
        with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16):
            output = network(pictures)
        losses = network.losses(output.float(), labels)
        optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        warm_up, decay = min(1, (step + 1) / (0.02 * steps)), 1 - step / steps
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * warm_up * decay
        optimizer.step()
        if step % math.ceil(steps / 20) == 0 or step == steps - 1:
            report = ", ".join(f"{name} {loss.item():.3f}" for name, loss in losses.items())
            log.info("%s, step %d of %d: %s", type(network).__name__, step + 1, steps, report)


def export(network: Network, path: Path) -> None:
    """Write the network with only the operators that OpenCV 4.6 can run."""
    is_finder = isinstance(network, Finder)
    shipped = deepcopy(network)
    if isinstance(shipped, Reader):
        shipped.add_symbol_scores()
    with warnings.catch_warnings(action="ignore"):  # The newer exporter cannot write opset 11.
        torch.onnx.export(
            shipped.eval(),
            (torch.zeros(1, 3, *network.example_size),),
            path,
            input_names=["picture"],
            dynamic_axes={"picture": {2: "height", 3: "width"}} if is_finder else None,
            opset_version=11,
            dynamo=False,
        )
