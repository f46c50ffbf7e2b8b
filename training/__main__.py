"""`python -m training FONTS FOLDER`, which trains the networks and writes them to the folder."""

import logging
import random
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import click
import torch

from training.faces import draw_face
from training.loop import export, train
from training.models import Finder, IndexReader, Reader
from training.scenes import FaceStore, finder_examples, index_examples, reader_examples
from training.symbols import SIGN_FONT

_FOLDER = click.Path(file_okay=False, exists=True, path_type=Path)
_COUNT = click.IntRange(min=0)


@click.command()
@click.argument("fonts", type=_FOLDER)
@click.argument("folder", type=_FOLDER)
@click.option("--faces", default=72_000, type=click.IntRange(min=1), help="Cards to draw.")
@click.option("--batch", default=64, type=click.IntRange(min=2), help="Scenes in a step.")
@click.option("--finder-steps", default=12_000, type=_COUNT, help="0 keeps the present finder.")
@click.option("--reader-steps", default=15_000, type=_COUNT, help="0 keeps the present reader.")
@click.option("--index-steps", default=20_000, type=_COUNT, help="0 keeps the index reader.")
def main(
    fonts: Path,
    folder: Path,
    faces: int,
    batch: int,
    finder_steps: int,
    reader_steps: int,
    index_steps: int,
) -> None:
    """Train the camera's networks on cards that are drawn with the fonts in FONTS."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    if not (fonts / SIGN_FONT).exists():
        raise click.UsageError(f"{fonts} must hold {SIGN_FONT}, which has the made-up signs")
    logging.info("Drawing %d faces", faces)
    with Pool() as pool:
        drawn = pool.map(partial(draw_face, fonts=sorted(fonts.glob("*.?tf"))), range(faces), 100)
    random.seed(0)
    torch.manual_seed(0)
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    torch.backends.cudnn.benchmark = True
    store = FaceStore(drawn)
    for name, network, make, steps in (
        ("reader", Reader(), partial(reader_examples, store, 16 * batch), reader_steps),
        ("finder", Finder(), partial(finder_examples, store, batch, 256), finder_steps),
        ("index-reader", IndexReader(), partial(index_examples, store, 2 * batch), index_steps),
    ):
        if steps:
            train(network, make, steps)
            export(network, folder / f"{name}.onnx")


if __name__ == "__main__":
    main()
