"""The examples are labelled rightly, and what is trained is what OpenCV runs."""

import random
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch

from launcher.camera import networks
from launcher.camera.appearance import appearance_of, degrees_apart
from launcher.camera.finder import find, nearest
from training.faces import NO_HUE, draw_face
from training.loop import export, train
from training.models import Finder, IndexReader, Reader
from training.scenes import FaceStore, finder_examples, index_examples, reader_examples
from training.symbols import SIGN_FONT

FONTS = list(Path("/usr/share/fonts").rglob(SIGN_FONT))
UNTRAINED_SEEDS = range(10**6, 10**6 + 60)


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)
    torch.manual_seed(1)


@pytest.fixture(scope="module")
def store():
    return FaceStore([draw_face(seed, FONTS) for seed in UNTRAINED_SEEDS])


def as_picture(tensor):
    return (tensor.clamp(0, 1).flip(0).permute(1, 2, 0) * 255).byte().numpy().copy()


def test_a_seed_always_draws_the_same_face():
    one, again, other = (draw_face(seed, FONTS).pixels for seed in (5, 5, 6))
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)


def test_the_shipped_finder_agrees_with_the_labels_of_new_scenes(store):
    agreed = []
    for _ in range(12):
        for picture, labels in zip(*finder_examples(store, 2, 256), strict=True):
            found = find(as_picture(picture), 256).whole_cards
            for row, column in (labels[networks.WHOLE] == 1).nonzero().tolist()[:1]:
                offsets = labels[networks.CORNERS, row, column].view(2, 4, 2)[0].numpy()
                middle = (np.float32((column, row)) + 0.5) * networks.CELL_PX
                quad = offsets * networks.CORNER_UNIT_PX + middle
                agreed.append(nearest(found, quad, 0.08) is not None)
    assert len(agreed) > 10
    assert np.mean(agreed) > 0.8


def test_the_shipped_reader_agrees_with_the_labels_of_new_crops(store):
    agreed = []
    for picture, labels in zip(*reader_examples(store, 120), strict=True):
        symbol, hue_deg, legible, _ = labels.tolist()
        if legible == 1 and symbol < len(networks.SYMBOLS) and hue_deg != NO_HUE:
            said = appearance_of(as_picture(picture))
            is_right_hue = said.hue_deg is not None and degrees_apart(said.hue_deg, hue_deg) < 15
            agreed.append(said.symbol_scores.argmax() == symbol and is_right_hue)
    assert len(agreed) > 20
    assert np.mean(agreed) > 0.9


def test_the_shipped_index_reader_agrees_with_the_labels_of_new_corners(store):
    corners, labels = index_examples(store, 200)
    said = [networks.run("index-reader", as_picture(corner)).argmax() for corner in corners]
    assert np.mean(said == labels.numpy()) > 0.85


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        (Finder, partial(finder_examples, side=96)),
        (Reader, reader_examples),
        (IndexReader, index_examples),
    ],
)
def test_training_lowers_the_loss_and_opencv_runs_the_result(store, tmp_path, kind, make):
    network, (pictures, labels) = kind(), make(store, 8)

    def loss():
        return sum(network.train().losses(network(pictures), labels).values()).item()

    before = loss()
    train(network, lambda: (pictures, labels), steps=25)
    assert loss() < 0.8 * before

    export(network, tmp_path / "network.onnx")
    exported = cv2.dnn.readNetFromONNX(str(tmp_path / "network.onnx"))
    exported.setInput(pictures[:1].numpy())
    expected = network.eval()(pictures[:1]).detach().numpy()
    assert exported.forward()[:, : expected.shape[1]] == pytest.approx(expected, abs=1e-2)
