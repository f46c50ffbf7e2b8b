"""What programs may rely on: that a game is immutable, and that the public names exist."""

import copy
import inspect
import json
from dataclasses import FrozenInstanceError, asdict, is_dataclass, replace

import pytest

import rules
from rules import Card, Hit, PassHands, Refusal, Say, Throw, apply, moves, new_game, offers
from rules.games import GAMES
from rules.games.extreme import STANDARD
from rules.rulebook import Face


def after(game, *made):
    for move in made:
        game, effects = apply(game, move)
    return game, effects


@pytest.fixture
def madone():
    return after(new_game("madone", ["Ana", "Ben"]), moves.Start(Card("blue", "1")))[0]


def with_card(mocker, action):
    book = replace(STANDARD, edition="test", faces=(*STANDARD.faces, Face("bonus", 0, 1, action)))
    mocker.patch.dict(GAMES["extreme"], test=book)
    game = new_game("extreme", ["Ana", "Ben"], edition="test")
    return after(game, moves.Start(Card("red", "1")))[0]


@pytest.mark.parametrize(
    "change",
    [
        "game.turn = 'Ben'",
        "del game.turn",
        "game.hands['Ana'] = 0",
        "game.scores.update(Ana=9)",
        "game.seats.pop('Ana')",
        "game.rounds[0]['Ana'] += 1",
        "game.drinks['Ana'] = 1",
        "game.own.drinks.clear()",
    ],
)
def test_a_game_cannot_be_changed(madone, change):
    game = after(madone, moves.Play(Card("blue", "shot")), moves.Press())[0]
    game = replace(game, rounds=[{"Ana": 1}])
    before = copy.deepcopy(game)
    with pytest.raises((TypeError, AttributeError)):
        exec(change)
    assert game == before


def test_a_card_that_writes_in_place_changes_nothing(mocker):
    def bonus(game, player, move):
        game.scores[player] += 10

    game = with_card(mocker, bonus)
    with pytest.raises(TypeError, match="assign a new one"):
        offers.offers(game)
    assert game.scores == {"Ana": 0, "Ben": 0}


def test_a_card_scores_only_when_it_is_played_and_cannot_change_the_game_later(mocker):
    kept = []

    def bonus(game, player, move):
        game.scores = {**game.scores, player: 10}
        kept.append((game, game.scores))
        return ()

    game = with_card(mocker, bonus)
    assert "red bonus" in offers.offers(game)["play"]
    played, _ = apply(game, moves.Play(Card("red", "bonus")))
    draft, scores = kept[-1]
    scores["Ana"] = 99
    draft.turn = "Ana"
    assert (game.scores["Ana"], played.scores["Ana"], played.turn) == (0, 10, "Ben")


def test_every_container_that_a_move_assigns_is_frozen(madone):
    containers = [name for name, value in vars(madone).items() if isinstance(value, dict | tuple)]
    for name in set(containers) - {"top"}:
        draft = madone.copy()
        setattr(draft, name, [{"Ana": 1}])
        with pytest.raises(TypeError, match="assign a new one"):
            getattr(draft.finish(madone), name)[0]["Ana"] = 2


def test_a_game_is_still_plain_data(madone):
    game = after(madone, moves.Play(Card("blue", "roll")), moves.Roll("mix"))[0]
    assert json.dumps([game.hands, game.drinks]) == '[{"Ana": 7, "Ben": 8}, {"Ana": 0, "Ben": 0}]'
    assert (game.die, game.racing, game.seats["Ben"].angle_deg) == ("mix", False, 180)
    assert copy.deepcopy(game) == game.copy() == replace(game)
    assert new_game("extreme", ["Ana", "Ben"]).die is None


def test_effects_and_refusals_are_as_they_were_released(madone):
    shot, take = Card("blue", "shot"), moves.Press()
    assert after(madone, moves.Play(shot), take)[1] == [Say("{player} takes 1 {drink}.", "Ben")]
    assert after(madone, moves.Play(shot), moves.Play(shot), take)[1] == [
        Say("{player} takes 2 {drinks}.", "Ana")
    ]
    passing = moves.Play(Card(None, "pass-hands"), "pink", to="left")
    assert after(madone, passing)[1] == [PassHands({"Ana": "Ben", "Ben": "Ana"})]
    dealt, effects = apply(new_game("casual", ["Ana", "Ben"]), moves.Deal())
    assert (effects, dealt.hands["Ana"]) == ([Throw("Ana", 7, True), Throw("Ben", 7, True)], 7)
    assert after(dealt, moves.HitSeat("Ben", 2))[1] == [Hit("Ben", 2)]
    with pytest.raises(Refusal) as refused:
        apply(madone, moves.Play(Card(None, "take5")))
    assert str(refused.value) == "Take 5 needs a colour: add --color pink, yellow, green or blue"
    assert str(Refusal("mine", "My own words")) == "My own words"


def test_every_public_name_is_there():
    assert all(getattr(rules, name) for name in rules.__all__)
    released = "Move Deal Start Play Press Call Catch Score Count Join Leave Reload Receive Keep"
    assert {*released.split(), "Roll", "Last", "OwnUp", "HitSeat", "GoOut"} <= set(moves.__all__)


def test_a_move_is_a_frozen_dataclass():
    assert all(is_dataclass(getattr(moves, name)) for name in moves.__all__ if name != "Move")
    play = moves.Play(Card(None, "wild"), "red", beneath=1)
    assert {copy.deepcopy(play), replace(play)} == {play}
    assert asdict(moves.Count("Ana", 2)) == {"player": "Ana", "cards": 2}
    assert repr(moves.Count("Ana", 2)) == "Count(player='Ana', cards=2)"
    assert list(inspect.signature(moves.Play).parameters)[:4] == ["card", "color", "at", "beneath"]
    assert moves.Play.__match_args__[:2] == ("card", "color")
    assert moves.Call("Ana") != moves.Catch("Ana")
    with pytest.raises(FrozenInstanceError):
        play.color = "blue"


def test_a_copy_can_be_changed_without_changing_the_game(madone):
    draft, hands = madone.copy(), madone.hands.copy()
    hands["Ana"] = 2
    draft.turn, draft.hands = "Ben", hands
    game = apply(draft, moves.Press())[0]
    hands["Ana"] = 9
    assert (game.hands["Ana"], game.turn, madone.turn) == (2, "Ben", "Ana")


def test_a_refusal_is_an_ordinary_exception(madone):
    with pytest.raises(Refusal) as refused:
        apply(madone, moves.Catch("Ana"))
    again = copy.copy(refused.value)
    assert (again.code, str(again)) == ("not-catchable", str(refused.value))
