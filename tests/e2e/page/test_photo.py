"""Scoring a hand from a photograph, over plain HTTP."""

import io

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from launcher.camera.pictures import encode_jpeg
from launcher.camera.simulated.pile import SimulatedPile
from tests.e2e.page.layout import accessibility_problems, after_layout, layout_problems
from tests.e2e.page.phone import SMALLEST_PHONE
from tests.support.camera import card

CASUAL = ("new casual Ana Ben Cy", "out Ana")
REFEREED = ("new extreme Ana Ben Cy --cards 1", "start red 1", "play red 2")


def jpeg_of(image, **more):
    file = io.BytesIO()
    image.save(file, "JPEG", **more)
    return file.getvalue()


BLANK = jpeg_of(Image.new("RGB", (800, 600), "teal"))


@pytest.fixture
def phone(make_phone, daemon):
    return make_phone(daemon, viewport=SMALLEST_PHONE).join()


def upload(phone, data):
    with phone.page.expect_file_chooser() as chooser:
        phone.tap(phone.page.locator(".photo-input"))
    chooser.value.set_files({"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": data})


def read_as(phone, *names, hidden=False):
    """Answer the next photograph in the camera's place. None is a card that it is unsure of."""
    cards = [
        {
            "card": name,
            "guesses": [name] if name else ["blue 6", "blue 9"],
            "corners": [
                [(n + x) / 4, y] for x, y in ((0.1, 0.3), (0.9, 0.3), (0.9, 0.7), (0.1, 0.7))
            ],
        }
        for n, name in enumerate(names)
    ]
    answer = {"ok": True, "cards": cards, "hidden": hidden, "points": None}
    phone.page.route("**/api/camera/hand?*", lambda route: route.fulfill(json=answer), times=1)


@pytest.mark.parametrize("game", [CASUAL, (*REFEREED, "count Ben 3")], ids=["casual", "refereed"])
def test_a_hand_is_scored_from_a_photograph_with_no_camera_and_no_lessons(daemon, phone, game):
    daemon.run(*game)
    pile = SimulatedPile(seed=1)
    pile.spread([card("red 5"), card("blue skip"), card("wild")])
    *_, last_frame = pile

    upload(phone, encode_jpeg(last_frame.picture))

    expect(phone.page.locator(".photo-mark")).to_have_count(3)
    assert phone.do("Enter 75 for Ben")["entered"] == {"Ben": 75}
    assert daemon.state["camera"] is None


def test_there_is_no_total_while_a_card_is_hidden_or_unsure(daemon, phone):
    daemon.run(*CASUAL)
    read_as(phone, "red 5", "wild", hidden=True)
    upload(phone, BLANK)
    phone.shows(".photo-status", "A card is covered or cut off.")
    expect(phone.control("No total yet")).to_be_disabled()

    read_as(phone, "red 5", None, "wild", "green 1")
    upload(phone, BLANK)
    expect(phone.control("Card 2: not sure")).to_be_visible()
    expect(phone.control("No total yet")).to_be_disabled()
    assert accessibility_problems(after_layout(phone)) + layout_problems(phone) == []
    phone.tap("Blue 9")
    expect(phone.control("Enter 65 for Ben")).to_be_visible()
    phone.tap("Card 1: Red 5", "3", "Card 4: Green 1", "No card")

    assert phone.do("Enter 62 for Ben")["entered"] == {"Ben": 62}
    expect(phone.control("Enter 0 for Cy")).to_be_visible()


def test_a_card_that_was_missed_is_added_by_hand(daemon, phone):
    daemon.run(*CASUAL)
    read_as(phone, "red 5", "wild", hidden=True)
    upload(phone, BLANK)

    phone.tap("Add a card")
    expect(phone.control("No total yet")).to_be_disabled()
    phone.tap("3")
    expect(phone.control("No total yet")).to_be_disabled()
    assert accessibility_problems(after_layout(phone)) + layout_problems(phone) == []
    phone.tap("That is every card")
    expect(phone.control("Enter 58 for Ben")).to_be_visible()
    phone.tap("Card 3: 3", "No card")
    expect(phone.control("No total yet")).to_be_disabled()
    phone.tap("Add a card", "7", "That is every card")

    assert phone.do("Enter 62 for Ben")["entered"] == {"Ben": 62}


def test_a_photograph_with_the_wrong_number_of_cards_is_entered_only_on_purpose(daemon, phone):
    daemon.run(*REFEREED)
    read_as(phone, "red 5", "blue 2")
    upload(phone, BLANK)
    phone.tap("Enter 7 for Ben")
    phone.shows(".question", "Ben should hold 1 card, but the photo shows 2.")
    assert phone.do("Enter 7 anyway")["entered"] == {"Ben": 7}


def test_a_photograph_is_sent_small_and_upright_and_for_the_hand_that_was_chosen(daemon, phone):
    daemon.run(*CASUAL)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    read_as(phone, "red 5")
    with phone.page.expect_file_chooser() as chooser:
        phone.tap(phone.page.locator(".photo-input"))
    daemon.run("score Ben 9")  # Another phone does this while the picture is being taken.
    phone.catch_up()
    sideways = jpeg_of(Image.new("RGB", (4000, 3000), "teal"), exif=exif)
    chooser.value.set_files({"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": sideways})

    picture = phone.page.get_by_alt_text("The photograph of Ben's hand")
    expect(picture).to_have_js_property("naturalWidth", 1200)
    expect(picture).to_have_js_property("naturalHeight", 1600)


def test_a_file_that_is_no_picture_is_named(daemon, phone):
    daemon.run(*CASUAL)
    upload(phone, b"no picture")
    phone.shows(".notice", "That file is not a picture")
