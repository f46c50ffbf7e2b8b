"""The three neural networks, run by OpenCV, and the layout of their inputs and outputs.

The finder locates the cards in a picture. The reader describes one flattened card. The index
reader names a card's index, which is the small symbol in its corner.
The folder `training` of the project draws their examples and writes their weights.
"""

import threading
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("weights")

CELL_PX = 8  # The finder gives its outputs for each square of this side.
CORNER_UNIT_PX = 32  # It gives each corner as an offset from the cell's middle, in this unit.
SIDE_MULTIPLE_PX = 32
# The finder's first outputs are the logits of these statements about a cell.
CENTER = 0  # The middle of a card is here, and most of that card shows.
WHOLE = 1  # No other card lies on that card.
ANY_CARD = 2  # Some part of some card is here.
HIDDEN_CARD = 3  # Part of a card is here that is mostly covered, or mostly outside the picture.
HAND = 4  # A hand or an arm is here.
# A card has no known top, so any one order of its corners must jump at some angle, where the
# finder then errs. It gives two orders: starting from the upper short side, and from the left one.
CORNERS = slice(5, 21)

READER_SIZE = (64, 96)
SYMBOLS = (
    *"0123456789",
    *("hit2", "skip", "reverse", "discard-all", "wild", "extreme-hit", "draw2", "draw4", "back"),
)
HUE_BINS = 36
# These are the parts of the reader's output.
EMBEDDING = slice(0, 128)  # Two cards with the same symbol have a high cosine similarity.
HUES = slice(128, 128 + HUE_BINS + 1)  # The logits of the ink's hue. The last is for no colour.
LEGIBLE = HUES.stop  # This is the logit that the picture shows one card clearly.
SYMBOL_SCORES = slice(LEGIBLE + 1, None)  # The embedding times each symbol's unit vector.

# The index reader sees this much of the top left of a card that is flattened with a margin.
INDEX_SIZE, INDEX_MARGIN = (56, 64), 1.08
# It gives the logits of these. An Extreme Hit has the index of a Wild.
INDICES = (*(name for name in SYMBOLS if name not in ("extreme-hit", "back")), "other")

_lock = threading.Lock()  # A network keeps its input and its buffers, so it serves one thread.


def run(name: str, picture: NDArray[Any]) -> NDArray[Any]:
    """The output of the `finder`, the `reader` or the `index-reader` for one picture."""
    with _lock:
        network = _load(name)
        network.setInput(cv2.dnn.blobFromImage(picture, 1 / 255, swapRB=True))
        return np.array(network.forward()[0])


def probability(logit: Any) -> Any:
    return 1 / (1 + np.exp(-np.clip(logit, -30, 30)))


@cache
def _load(name: str) -> Any:
    # OpenCV is given the bytes, because it cannot open every path on Windows.
    return cv2.dnn.readNetFromONNX(np.fromfile(WEIGHTS / f"{name}.onnx", np.uint8))
