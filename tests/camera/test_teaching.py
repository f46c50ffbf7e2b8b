"""Teaching from the live camera, and the set-up screen's other requests, in frame time."""

import json
import os
import stat

import cv2
import pytest

from launcher.camera import CameraError, recording, vision
from launcher.camera.advice import Advice
from launcher.camera.deck import MOST_LESSONS, crop_card, deck_path, editing_deck, load_deck
from launcher.camera.recording import Recording
from launcher.camera.setup_requests import SetupRequests
from launcher.camera.simulated.drawing import ACTION_PICTURES
from launcher.camera.simulated.pile import SimulatedPile, photograph
from launcher.camera.sources import Film, Frame
from launcher.camera.vision import Vision
from launcher.cli.main import run
from launcher.paths import find_home
from launcher.server.camera_relay import MAX_ANSWER_BYTES
from rules.wording import Translator
from tests.support.camera import EXTREME, MADONE, card, in_words, outcomes
from tests.support.live_camera import store_deck


class Owner:
    """Somebody at the set-up screen, with a game on."""

    def __init__(self, book=EXTREME):
        self.book, self.said, self.pile = book, [], SimulatedPile(seed=2)
        self.path = deck_path(find_home(), book)
        self.vision = Vision(find_home(), lambda prompt: self.said.append(str(prompt.message)))
        self.requests = SetupRequests(self.vision)
        self.vision.follow(book)
        self.do("wait", 0.1)

    def do(self, action, *args, **more):
        """Returns what the game is told."""
        getattr(self.pile, action)(*args, **more)
        seen = filter(None, map(self.vision.see, self.pile))
        return [in_words(each) for each in outcomes(sighting for _, sighting in seen)]

    def order(self, do, **params):
        params = {"do": do, "game": self.book.name, **params}
        assert self.requests.answer("teach", params) == {"ok": True}
        self.do("wait", 0.2)

    def show(self, name, **more):
        return self.do("lay", card(name, self.book), **more) + self.do("lift")

    @property
    def teaching(self):
        return self.requests.progress("en")["teaching"]

    @property
    def deck(self):
        return self.requests.answer("deck", {"game": self.book.name})

    @property
    def lessons(self):
        return [lesson["card"] for lesson in self.deck["lessons"]]


def test_madone_is_taught_from_nothing_with_all_its_pictures_and_only_then_played():
    owner = Owner(MADONE)
    assert owner.vision.health == "untaught"
    assert owner.do("lay", card("pink 5", MADONE)) == []  # The owner checks the view.
    owner.order("start")
    owner.do("lift")
    assert owner.lessons == []
    while wanted := owner.teaching["card"]:
        left = owner.teaching["left"]
        assert owner.show(wanted, picture=0) == []
        assert owner.teaching["left"] == left - 1, owner.said
    for picture, color in zip(range(1, ACTION_PICTURES), MADONE.colors * 3, strict=False):
        owner.show(f"{color} action", picture=picture)
        assert owner.teaching["last"]["card"] == f"{color} action", owner.said
    owner.order("skip")

    assert (owner.teaching, owner.vision.health) == (None, "watching")
    for picture in range(ACTION_PICTURES):
        assert owner.show("blue action", picture=picture)[0].endswith(" blue action")


def test_slips_are_caught_or_can_be_taken_back(home):
    store_deck(home, MADONE, without=("again", "shot", "roll"))
    owner = Owner(MADONE)
    owner.order("start")
    before, first = owner.lessons, owner.teaching["card"]

    owner.show(first, smudged=True)
    assert owner.said[-1].startswith("That card is not clear")
    owner.show(first)
    owner.show(first)
    assert owner.said[-1].startswith("That looks like the last card")
    assert owner.lessons == [*before, first]

    owner.order("remove", lesson=owner.teaching["last"]["id"])
    assert (owner.teaching["card"], owner.lessons) == (first, before)
    other = next(f"{color} again" for color in MADONE.colors if f"{color} again" != first)
    owner.show(other)
    assert owner.lessons == [*before, other]


def test_a_card_that_is_not_in_the_box_is_left_out(home):
    store_deck(home, MADONE, without=("roll",))
    owner = Owner(MADONE)
    owner.order("start")
    asked = set()
    for _ in MADONE.colors:
        asked.add(owner.teaching["card"])
        owner.order("skip")

    assert asked == {f"{color} roll" for color in MADONE.colors}
    assert (owner.deck["missing"], owner.deck["left_out"]) == ([], ["roll"])
    assert Owner(MADONE).vision.health == "watching"
    owner.order("start")
    owner.show(owner.teaching["card"])
    assert (owner.deck["left_out"], owner.lessons[-1].split()[1]) == ([], "roll")


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 13), "Blurred"),
        (
            lambda picture: cv2.resize(picture[200:280, 267:373], (640, 480)),
            "The card is too large",
        ),
    ],
)
def test_a_view_in_which_it_cannot_work_is_explained_within_ten_seconds(spoil, why):
    owner = Owner()
    owner.pile.lay(card("red 5"))
    owner.pile.wait(9)
    for frame in owner.pile:
        owner.vision.see(Frame(spoil(frame.picture), frame.number, frame.time_s))

    assert owner.vision.health == "unclear"
    assert [text[: len(why)] for text in (*owner.said, owner.vision.detail)] == [why, why]
    owner.do("wait", 2)
    assert owner.vision.health == "watching"


def test_a_bare_table_is_no_problem():
    owner = Owner()
    owner.do("wait", 10)
    assert (owner.vision.health, owner.said) == ("watching", [])


def test_no_lesson_is_a_play_and_teaching_that_is_left_ends(home, monkeypatch):
    store_deck(home, EXTREME)
    owner = Owner()
    owner.order("start", card="blue 3")
    assert owner.show("blue 3") + owner.do("wait", 0.1) == ["Seeing"]
    assert (owner.teaching, owner.lessons[-1]) == (None, "blue 3")

    monkeypatch.setattr(vision, "ABANDONED_S", 1)
    owner.order("start", card="blue 4")
    owner.do("wait", 1.5)
    assert owner.do("lay", card("red 1")) == ["Laid red 1"]


def test_removing_a_needed_lesson_stops_play(home):
    store_deck(home, MADONE)
    owner = Owner(MADONE)
    assert owner.vision.health == "watching"

    owner.order("remove", lesson=owner.deck["lessons"][1]["id"])

    assert (owner.vision.health, owner.do("lay", card("green 3"))) == ("untaught", [])


def test_a_lesson_that_is_removed_from_the_file_misleads_no_more(home):
    store_deck(home, EXTREME)
    owner = Owner()
    with editing_deck(owner.path) as deck:
        mistake = deck.add(card("blue 9"), crop_card(photograph(card("blue 6"))))
    owner.vision.refresh()
    assert owner.show("blue 6")[0] == "Laid ?"

    with editing_deck(owner.path) as deck:
        deck.remove(mistake.id)
    owner.vision.refresh()

    assert owner.show("blue 6")[0].endswith(" blue 6")


def test_a_card_laid_to_check_the_view_is_only_found_there_afterwards(home):
    store_deck(home, EXTREME)
    owner = Owner()
    owner.pile.lay(card("red hit2"))
    for frame in owner.pile:
        owner.requests.answer("view", {"checking": "1"})
        assert owner.vision.see(frame) is None
    assert (owner.vision.health, owner.vision.top()) == ("checking", None)

    assert owner.do("wait", vision.CHECKING_S + 0.5) == ["Seeing red hit2"]
    owner.requests.answer("view", {})  # This is how `doctor` looks, and it pauses nothing.
    assert owner.do("lay", card("red 5")) == ["Laid red 5"]


def test_a_damaged_deck_is_reported_and_left_as_it_is(home):
    store_deck(home, EXTREME)
    owner = Owner()
    owner.path.write_text("{")
    owner.vision.refresh()

    assert (owner.vision.health, owner.show("red 5")) == ("bad-deck", [])
    answer = owner.requests.answer("teach", {"do": "start", "game": "extreme"})
    assert "is damaged" in answer["error"]["message"]
    assert owner.path.read_text() == "{"


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"do": "start"},
        {"do": "start", "game": "chess"},
        {"do": "start", "game": ["extreme"]},
        {"do": "start", "game": "extreme", "card": 5},
        {"do": "start", "game": "extreme", "card": "purple \ud800"},
        {"do": "remove", "game": "extreme", "lesson": True},
        {"do": "remove", "game": "extreme", "lesson": 999},
    ],
)
def test_a_bad_order_is_refused_and_changes_nothing(home, params):
    store_deck(home, EXTREME)
    owner = Owner()
    before = owner.path.read_bytes()

    assert owner.requests.answer("teach", params)["error"]["message"]
    assert (owner.teaching, owner.path.read_bytes()) == (None, before)


def test_advice_is_worded_for_its_reader():
    view = Owner().requests.answer("view", {}, "de")

    assert [each["text"] for each in view["advice"]] == [
        "Leg zum Prüfen eine Karte dorthin, wo der Stapel liegen wird."
    ]
    assert all(Translator().knows(f"camera.advice.{advice}") for advice in Advice)


def test_a_full_deck_fits_through_the_daemon_and_takes_no_more(home):
    crop = crop_card(photograph(card("red 5")))
    with editing_deck(deck_path(find_home(), EXTREME)) as deck:
        while len(deck.lessons) < MOST_LESSONS:
            deck.add(card("red 5"), crop)
    owner = Owner()
    owner.order("start", card="red 5")
    owner.do("lay", card("red 5"))

    assert owner.said[-1].startswith("There is no room")
    assert len(json.dumps(owner.deck)) < MAX_ANSWER_BYTES * 0.75


def test_a_deck_in_a_shared_folder_can_be_read_by_the_group_whatever_the_umask(home):
    (home / "decks").mkdir()
    (home / "decks").chmod(0o770)
    umask = os.umask(0o077)
    try:
        store_deck(home, EXTREME)
    finally:
        os.umask(umask)

    assert (home / "decks/extreme.json").stat().st_mode & stat.S_IRGRP


def filmed(path, pile):
    film = Recording(path)
    for frame in pile:
        film.add(frame.picture)
    film.close()
    return path


def test_the_shell_teaches_from_a_source_with_no_daemon(home, tmp_path, capsys):
    store_deck(home, MADONE, without=("backfire",))
    pile = SimulatedPile()
    pile.lay(card("backfire", MADONE))
    pile.lift()
    film = filmed(tmp_path / "backfire.avi", pile)

    assert run(["camera", "teach", "madone", "--source", str(film)]) == 0

    said = capsys.readouterr().out.splitlines()
    assert (said[0], said[-1]) == ("Lay this card: Backfire.", "Taught 1 card. Nothing is missing.")
    assert load_deck(deck_path(find_home(), MADONE)).lessons[-1].card == card("backfire", MADONE)


@pytest.mark.parametrize(("limit", "value"), [("MOST_MINUTES", 0.01), ("MOST_BYTES", 100_000)])
def test_a_recording_ends_at_its_limit(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(recording, limit, value)
    pile = SimulatedPile()
    pile.wait(3)

    assert 0 < len(list(Film(filmed(tmp_path / "long.avi", pile)))) < 20
    with pytest.raises(CameraError, match="AVI"):
        Recording(tmp_path / "long.mp4")
