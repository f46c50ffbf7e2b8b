import cv2
import numpy as np
import pytest

from launcher.camera.deck import Deck, cards_to_teach, crop_card
from launcher.camera.reader import Reader
from launcher.camera.setup_requests import advise
from launcher.camera.simulated.drawing import Pose, bare_mat, card_art, paint_card
from launcher.camera.simulated.pile import photograph, taught_deck
from rules.games import GAMES, find_rulebook
from tests.support.camera import EXTREME, MADONE, card, reader_of

BOOKS = [book for editions in GAMES.values() for book in editions.values() if book.refereed]
EVERY_BOOK = pytest.mark.parametrize("book", BOOKS, ids=lambda b: f"{b.name}-{b.edition}")


def without(book, face):
    return Deck([lesson for lesson in taught_deck(book).lessons if lesson.card.face != face])


@EVERY_BOOK
def test_the_plan_names_each_face_in_the_box_once_and_every_color(book):
    cards = cards_to_teach(Deck(), book)
    assert sorted(c.face for c in cards) == sorted({c.face for c in book.deck})
    assert {c.color for c in cards} == {*book.colors, None}


def test_another_edition_needs_only_its_own_cards():
    cards = cards_to_teach(taught_deck(EXTREME), find_rulebook("extreme", "classic"))
    assert [c.face for c in cards] == ["trade-hands", "all-hit", "hit-fire"]


@EVERY_BOOK
def test_the_plans_few_lessons_read_every_card(book):
    cards = list(dict.fromkeys(book.deck))
    assert [reader_of(book).read(photograph(c, seed=1)).card for c in cards] == cards


def test_with_a_number_untaught_it_only_guesses():
    reading = Reader(without(EXTREME, "9"), EXTREME).read(photograph(card("red 9")))
    assert (reading.card, reading.guesses[0]) == (None, card("red 6"))


@pytest.mark.parametrize("book", [EXTREME, MADONE], ids=["uno", "mad"])
def test_an_untaught_symbol_is_never_taken_for_another(book):
    for face in {c.face for c in book.cards if not c.is_number or c not in book.deck}:
        untaught = next(c for c in book.cards if c.face == face)
        assert Reader(without(book, face), book).read(photograph(untaught)).card is None, face


def test_a_card_of_another_edition_is_not_sure():
    classic = find_rulebook("extreme", "classic")
    reader = Reader(taught_deck(classic), EXTREME)
    assert reader.read(photograph(card("all-hit", classic))).card is None


def test_in_grey_it_offers_the_symbol_in_several_colors():
    grey = cv2.cvtColor(photograph(card("blue 7")), cv2.COLOR_BGR2GRAY)
    reading = reader_of(EXTREME).read(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    assert (reading.card, [guess.face for guess in reading.guesses]) == (None, ["7"] * 3)


def test_a_picture_of_no_card_gives_none():
    noise = np.random.default_rng(1).integers(0, 256, (480, 640, 3), np.uint8)
    for picture in (noise, bare_mat(), np.zeros((48, 48, 3), np.uint8)):
        assert reader_of(EXTREME).read(picture).card is None
        assert crop_card(picture) is None


def test_a_lesson_is_cropped_outside_the_white_border():
    for seed, each in enumerate(cards_to_teach(Deck(), MADONE)):
        crop = crop_card(photograph(each, seed=seed))
        rim = (crop[4, 20:-20], crop[-5, 20:-20], crop[20:-20, 4], crop[20:-20, -5])
        assert np.concatenate(rim).min() > 170, each


def shot(x=320, scale=1.0):
    canvas = bare_mat()
    paint_card(canvas, card_art(card("red 5")), Pose(x, 240, 10, scale))
    return canvas


def glaring():
    spot = cv2.circle(np.zeros((480, 640, 3), np.uint8), (320, 240), 34, (190,) * 3, cv2.FILLED)
    return cv2.add(shot(), cv2.blur(spot, (9, 9)))


def tilted():
    lean = np.array([(1, 0.9, -120), (0, 1.7, -40), (0, 0.002, 1)])
    return cv2.warpPerspective(shot(scale=1.2), lean, (640, 480), borderMode=cv2.BORDER_REPLICATE)


ADVICE = {
    "": shot,
    "no-card": bare_mat,
    "too-dark": lambda: shot() // 5,
    "too-bright": lambda: cv2.add(shot(), np.full((480, 640, 3), 200, np.uint8)),
    "too-far": lambda: shot(scale=0.5),
    "too-close": lambda: shot(scale=2),
    "off-center": lambda: shot(x=110),
    "tilted": tilted,
    "blurred": lambda: cv2.GaussianBlur(shot(), (0, 0), 2.2),
    "glare": glaring,
}


@pytest.mark.parametrize("code", ADVICE)
def test_advice(code):
    assert advise(ADVICE[code]()) == code.split()
