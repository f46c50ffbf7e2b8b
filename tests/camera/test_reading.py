import cv2
import numpy as np
import pytest

from launcher.camera.advice import advise
from launcher.camera.deck import Deck, cards_to_teach, crop_card
from launcher.camera.finder import find
from launcher.camera.networks import WEIGHTS
from launcher.camera.quads import distance, quad_at
from launcher.camera.reader import Reader
from launcher.camera.simulated.drawing import Pose, bare_table, card_art, paint_card
from launcher.camera.simulated.pile import photograph, taught_deck
from rules.games import GAMES, find_rulebook
from tests.support.camera import EXTREME, MADONE, card, reader_of

BOOKS = [book for editions in GAMES.values() for book in editions.values() if book.refereed]
EVERY_BOOK = pytest.mark.parametrize("book", BOOKS, ids=lambda b: f"{b.name}-{b.edition}")


def without(book, face):
    return Deck([lesson for lesson in taught_deck(book).lessons if lesson.card.face != face])


def test_the_standard_cards_need_no_lesson_and_madone_one_for_each_other_face():
    assert cards_to_teach(Deck(), EXTREME) == []
    cards = cards_to_teach(Deck(), MADONE)
    assert sorted(c.face for c in cards) == sorted({c.face for c in MADONE.deck if len(c.face) > 1})
    assert cards[0].color == "pink"


def test_another_edition_needs_only_its_own_cards():
    cards = cards_to_teach(taught_deck(EXTREME), find_rulebook("extreme", "classic"))
    assert [c.face for c in cards] == ["trade-hands", "all-hit", "hit-fire"]


@EVERY_BOOK
def test_the_plans_few_lessons_read_every_card(book):
    cards = list(dict.fromkeys(book.deck))
    assert [reader_of(book).read(photograph(c, seed=1)).card for c in cards] == cards


def test_with_a_color_untaught_it_only_guesses():
    reading = Reader(Deck(), MADONE).read(photograph(card("blue 9", MADONE)))
    assert (reading.card, reading.guesses[0]) == (None, card("blue 9", MADONE))


def test_a_color_that_is_not_in_the_game_is_not_sure():
    assert reader_of(EXTREME).read(photograph(card("pink 5", MADONE))).card is None


def test_an_untaught_symbol_is_never_taken_for_another():
    for untaught in cards_to_teach(Deck(), MADONE):
        reader = Reader(without(MADONE, untaught.face), MADONE)
        assert reader.read(photograph(untaught)).card is None, untaught


def test_a_mistaken_lesson_makes_a_standard_card_unsure_and_never_wrong():
    deck = Deck()
    deck.add(card("red 9"), crop_card(photograph(card("red 6"))))
    assert Reader(deck, EXTREME).read(photograph(card("red 6"), seed=1)).card is None


def test_a_lesson_that_shows_nothing_clearly_matches_no_card():
    deck, picture = Deck(), shot()
    quad = reader_of(EXTREME).read(picture).quad
    smeared = cv2.blur(picture, (41, 41))
    deck.add(card("red 9"), reader_of(EXTREME).read_at(smeared, quad).crop)
    assert Reader(deck, EXTREME).read_at(smeared, quad).card is None


@pytest.mark.parametrize("angle_deg", range(0, 180, 12))
def test_a_card_is_found_exactly_at_every_angle(angle_deg):
    canvas = bare_table()
    paint_card(canvas, card_art(card("green 8")), Pose(300, 250, angle_deg))
    (found,) = find(canvas, 320).cards
    assert distance(found.quad, quad_at(300, 250, 104, 162, angle_deg)) < 0.06


def test_the_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) <= 6_000_000


def test_a_card_of_another_edition_is_not_sure():
    classic = find_rulebook("extreme", "classic")
    reader = Reader(taught_deck(classic), EXTREME)
    assert reader.read(photograph(card("all-hit", classic))).card is None


def test_in_grey_it_offers_the_symbol_in_several_colors():
    grey = cv2.cvtColor(photograph(card("blue 7")), cv2.COLOR_BGR2GRAY)
    reading = reader_of(EXTREME).read(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    assert (reading.card, [guess.face for guess in reading.guesses]) == (None, ["7"] * 3)


def under_glare(art, radius_px, book=EXTREME):
    """The reading of a card whose middle is lost in a lamp's reflection."""
    picture, (y, x) = bare_table(), np.mgrid[:480, :640]
    paint_card(picture, art, Pose(320, 240, 0))
    shine = np.minimum(1, 2 * np.exp(-((x - 320) ** 2 + (y - 228) ** 2) / radius_px**2))[..., None]
    picture = (picture + (255 - picture) * shine).astype(np.uint8)
    return reader_of(book).read_at(picture, quad_at(320, 240, 104, 162, 0))


@pytest.mark.parametrize("radius_px", [34, 50])
@pytest.mark.parametrize("face", [*"0123456789", "skip", "reverse", "hit2"])
def test_a_symbol_that_glare_hides_is_read_from_the_corners(face, radius_px):
    assert under_glare(card_art(card(f"blue {face}")), radius_px).card == card(f"blue {face}")


def test_an_extreme_hit_whose_middle_is_hidden_is_not_read_as_the_wild_in_its_corners():
    art, wild = card_art(card("extreme-hit")).copy(), card_art(card("wild"))
    for corner in (np.s_[22:92, 22:66], np.s_[-92:-22, -66:-22]):
        art[corner] = cv2.resize(wild[30:-30, 26:-26], (44, 70), interpolation=cv2.INTER_AREA)
    read = {under_glare(art, radius_px).card for radius_px in range(10, 70, 3)}
    assert read == {card("extreme-hit"), None}


@pytest.mark.parametrize("face", ["direction", "take5", "again"])
def test_corners_do_not_name_a_card_whose_clear_middle_is_unknown(face):
    for seed in range(8):
        assert (
            reader_of(EXTREME).read(photograph(card(f"blue {face}", MADONE), 0, seed)).card is None
        )


def test_a_doubtful_number_that_its_corners_contradict_is_asked_about():
    art = card_art(card("blue 3")).copy()
    art[85:-85] = card_art(card("blue 8"))[85:-85]
    readings = [under_glare(art, radius_px) for radius_px in range(1, 30)]
    doubtful = [each for each in readings if 0.85 < each.appearance.symbol_scores.max() < 0.92]
    assert {each.card for each in doubtful} == {None}


def test_corners_are_not_trusted_in_a_game_with_taught_faces():
    assert under_glare(card_art(card("blue 5")), 34, MADONE).card is None


def test_a_picture_of_no_card_gives_none():
    noise = np.random.default_rng(1).integers(0, 256, (480, 640, 3), np.uint8)
    for picture in (noise, bare_table(), np.zeros((48, 48, 3), np.uint8)):
        assert reader_of(EXTREME).read(picture).card is None
        assert crop_card(picture) is None


def shot(x=320, scale=1.0, angle_deg=10):
    canvas = bare_table()
    paint_card(canvas, card_art(card("red 5")), Pose(x, 240, angle_deg, scale))
    return canvas


def glaring():
    spot = cv2.circle(np.zeros((480, 640, 3), np.uint8), (320, 240), 42, (190,) * 3, cv2.FILLED)
    return cv2.add(shot(), cv2.blur(spot, (9, 9)))


def tilted():
    low = cv2.resize(shot(scale=1.4, angle_deg=50), (640, 160), interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(low, 160, 160, 0, 0, cv2.BORDER_REPLICATE)


ADVICE = {
    "": shot,
    "no-card": bare_table,
    "too-dark": lambda: shot() // 5,
    "too-bright": lambda: cv2.add(shot(), np.full((480, 640, 3), 200, np.uint8)),
    "too-far": lambda: shot(scale=0.38),
    "too-close": lambda: shot(scale=2.2),
    "off-center": lambda: shot(x=90),
    "tilted": tilted,
    "blurred": lambda: cv2.GaussianBlur(shot(), (0, 0), 3),
    "glare": glaring,
}


@pytest.mark.parametrize("code", ADVICE)
def test_advice(code):
    assert advise(ADVICE[code]()) == code.split()
