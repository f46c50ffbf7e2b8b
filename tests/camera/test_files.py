"""Pictures, films and decks, through the commands that read them."""

import json
import os
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from launcher.camera import CameraError
from launcher.camera.deck import MOST_LESSONS, deck_path, editing_deck, load_deck
from launcher.camera.pictures import MOST_FILE_BYTES, encode_jpeg, load_picture
from launcher.camera.reader import Reader
from launcher.camera.recording import Recording
from launcher.camera.simulated.drawing import Pose, bare_table, card_art, paint_card
from launcher.camera.simulated.pile import SimulatedPile, photograph
from launcher.camera.sources import Film
from launcher.cli.main import run
from launcher.paths import find_home
from rules.games import find_rulebook
from tests.support.camera import EXTREME, card

FORMAT_1 = Path(__file__).with_name("fixtures") / "deck-format-1.json"


@pytest.fixture
def camera(capsys):
    def command(*words):
        status = run(["--json", "camera", *map(str, words)])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return command


@pytest.fixture
def deck_file(home):
    (home / "decks").mkdir()
    return Path(shutil.copy(FORMAT_1, home / "decks/extreme.json"))


def image_of(text):
    return Image.fromarray(photograph(card(text), seed=3)[..., ::-1].copy())


def film(path, *cards):
    pile = SimulatedPile()
    for text in cards:
        pile.lay(card(text))
        pile.hover()
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 10, (640, 480))
    for frame in pile:
        writer.write(frame.picture)
    writer.release()
    return path


def test_a_deck_of_format_1_reads_pictures_and_films(camera, deck_file, tmp_path):
    image_of("green skip").save(tmp_path / "a.jpg")
    files = tmp_path / "a.jpg", film(tmp_path / "b.avi", "red 5", "red 5", "wild")
    status, lines = camera("read", "casual", *files)
    assert (status, [x["card"] for x in lines]) == (0, ["green skip", "red 5", "red 5", "wild"])
    assert lines[1].keys() == {"file", "frame", "card", "guesses"}


def test_the_lessons_of_format_1_still_name_their_own_pictures(deck_file):
    deck = load_deck(deck_file)
    reader = Reader(deck, EXTREME)
    for lesson in deck.lessons:
        picture = bare_table()
        paint_card(picture, cv2.cvtColor(lesson.crop, cv2.COLOR_BGR2BGRA), Pose(300, 250, 40, 1.2))
        assert reader.read(picture).card == lesson.card


def hand_picture(path, cards, overlap_px=0):
    picture = bare_table()
    for place, text in enumerate(cards):
        paint_card(picture, card_art(card(text)), Pose(110 + (135 - overlap_px) * place, 240, 4))
    cv2.imwrite(str(path), picture)
    return path


def test_a_hand_has_a_total_only_if_every_card_shows(camera, tmp_path):
    cards = ["blue 9", "red 5", "red 5", "wild"]
    files = [
        hand_picture(tmp_path / "apart.jpg", cards),
        hand_picture(tmp_path / "fanned.jpg", cards, overlap_px=105),
        hand_picture(tmp_path / "cut off.jpg", [*cards, "green 1"]),
        hand_picture(tmp_path / "empty.jpg", []),
    ]
    status, (apart, *others) = camera("score", "extreme", *files)
    assert (status, apart["file"], sorted(apart["cards"])) == (0, str(files[0]), cards)
    assert [each["points"] for each in (apart, *others)] == [69, None, None, None]


def test_a_folder_is_read_as_people_save_it(camera, tmp_path):
    for name in ("RED-5.JPG", "red 5 (2).png", "Red_5.1.jpeg", "red-5 copy.webp", "IMG_1.jpg"):
        image_of("red 5").save(tmp_path / name)
    image_of("blue hit2").save(tmp_path / "blue-hit-2.bmp")
    for stray in ("Thumbs.db", "._red-5.jpg", "notes.txt", "red-6.jpg"):
        (tmp_path / stray).write_text("no picture")
    status, (said,) = camera("teach", "extreme", tmp_path)
    assert (status, said["taught"], len(said["skipped"])) == (0, ["red 5", "blue hit2"], 2)
    assert len(load_deck(deck_path(find_home(), EXTREME)).lessons) == 5


def test_teaching_replaces_only_the_cards_given(camera, deck_file, tmp_path):
    first, *rest = load_deck(deck_file).lessons
    image_of(str(first.card)).save(tmp_path / f"{first.card}.jpg")
    assert camera("teach", "extreme", tmp_path)[1][0]["missing"] == []
    *kept, new = load_deck(deck_file).lessons
    assert (kept, new.card, new.id) == (rest, first.card, 16)


def test_lessons_are_removed_and_a_failed_edit_saves_nothing(deck_file):
    with editing_deck(deck_file) as deck:
        deck.remove(15)
    with pytest.raises(CameraError, match=f"at most {MOST_LESSONS}"), editing_deck(deck_file) as d:
        crop = d.lessons[0].crop
        for _ in range(MOST_LESSONS):
            d.add(card("red 5"), crop)
    assert [lesson.id for lesson in load_deck(deck_file).lessons] == list(range(1, 15))


def test_each_game_has_one_deck():
    books = [("casual",), ("extreme", "modern"), ("madone",)]
    names = [deck_path(find_home(), find_rulebook(*book)).stem for book in books]
    assert names == ["extreme", "extreme", "madone"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:5000], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"face": "5"', '"face": 5'), "damaged"),
        (lambda text: text.replace('"id": 1,', '"id": 1e999,'), "damaged"),
        (lambda text: text.replace('"/9j/', '"AAAA'), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer Launcher"),
        (lambda text: text + " " * 2**24, "limit of 16 MiB"),
    ],
)
def test_a_bad_deck_is_refused_and_left_alone(camera, deck_file, tmp_path, spoil, cause):
    deck_file.write_text(spoiled := spoil(deck_file.read_text()))
    image_of("red 5").save(tmp_path / "red-5.jpg")
    status, (said,) = camera("teach", "extreme", tmp_path)
    assert status == 1
    assert cause in said["error"]["message"]
    assert deck_file.read_text() == spoiled


def test_pictures_come_upright_opaque_and_small(tmp_path):
    upright = image_of("red 5")
    exif = Image.Exif()
    exif[0x0112] = 6
    upright.resize((2560, 1920)).rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif)
    assert np.abs(load_picture(tmp_path / "a.jpg")[..., ::-1] - np.int16(upright)).mean() < 4
    Image.new("RGBA", (64, 64), (255, 255, 255, 0)).save(tmp_path / "b.png")
    assert load_picture(tmp_path / "b.png").max() == 64
    Image.fromarray(np.full((64, 64), 100 * 256, np.uint16)).save(tmp_path / "c.png")
    assert load_picture(tmp_path / "c.png")[0, 0].tolist() == [100] * 3


def png_claiming(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


BAD_FILES = {
    "does not exist": lambda path: None,
    "is not a file": os.mkfifo,
    "is not a JPEG": lambda path: path.write_text("#EXTM3U\nother.avi\n"),
    "damaged or cut short": lambda path: path.write_bytes(
        encode_jpeg(photograph(card("wild")))[:3000]
    ),
    "limit is 13 megapixels": lambda path: path.write_bytes(png_claiming(10_000)),
    "more pixels than the limit": lambda path: path.write_bytes(png_claiming(100_000)),
    "too small or narrow": lambda path: Image.new("L", (9000, 60)).save(path, "PNG"),
    "limit of 32 MiB": lambda path: path.touch() or os.truncate(path, MOST_FILE_BYTES + 1),
    "cannot be played": lambda path: path.write_bytes(b"RIFF\0\0\0\0AVI " + bytes(99)),
    "cut short after": lambda path: os.truncate(film(path, "wild"), 60_000),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_named_and_the_rest_are_read(camera, deck_file, tmp_path, cause):
    BAD_FILES[cause](tmp_path / "bad.avi")
    image_of("red 5").save(tmp_path / "good.png")
    status, (*_, bad, good) = camera("read", "extreme", tmp_path / "bad.avi", tmp_path / "good.png")
    assert (status, good["card"]) == (1, "red 5")
    assert cause in bad["error"]["message"]


@pytest.mark.parametrize("use", [Film, Recording])
def test_a_film_whose_name_would_crash_opencv_is_refused(tmp_path, use):
    path = film(tmp_path / "a.avi", "wild").rename(tmp_path / os.fsdecode(b"caf\xe9.avi"))
    with pytest.raises(CameraError, match="not UTF-8"):
        use(path)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_without_the_extra_it_says_how_to_install_it():
    done = python(
        "import sys; sys.modules['cv2'] = None; sys.argv[1:] = ['camera']\n"
        "from launcher.cli.main import main; main()"
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "pip install '.[camera]'" in done.stderr


def test_the_daemon_and_the_other_commands_never_load_opencv():
    done = python(
        "import sys, launcher.server.daemon; from launcher.cli.main import run\n"
        "run(['--help']); run(['--mock', 'fire'])\n"
        "sys.exit(bool({'cv2', 'numpy', 'PIL'} & set(sys.modules)))"
    )
    assert done.returncode == 0, done.stderr
