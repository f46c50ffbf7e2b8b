"""The referee and `explain` both follow the `HouseRule` records."""

from itertools import permutations

import pytest

from rules import Refusal, house_rules, new_game
from rules.explain import explain
from rules.games import every_rulebook, find_rulebook
from rules.house_rules import HOUSE_RULES, HouseRule
from rules.wording import Translator


def is_refused(book, **options):
    try:
        new_game(book.name, ["Ana", "Ben"], edition=book.edition, **options)
    except Refusal:
        return True
    return False


def test_first_out_excludes_lowest_wins_and_a_target():
    data = explain(find_rulebook("casual"), Translator())
    excludes = {"lowest-wins": ["first-out"], "first-out": ["lowest-wins"]}
    assert data["house_rule_excludes"] == excludes
    assert data["house_rules_without_target"] == ["first-out"]


@pytest.mark.parametrize("book", every_rulebook(), ids=repr)
def test_the_referee_refuses_exactly_what_is_served_as_excluded(book):
    data = explain(book, Translator())
    for one, other in permutations(book.house_rules, 2):
        assert is_refused(book, house=[one, other]) == (other in data["house_rule_excludes"][one])
    for rule in book.house_rules if book.target else ():
        has_no_target = rule in data["house_rules_without_target"]
        assert is_refused(book, house=[rule], target=100) == has_no_target


def test_a_new_exclusion_needs_only_its_record(mocker):
    mocker.patch.object(house_rules, "HOUSE_RULES", [HouseRule("jump-in", ("seven-zero",))])
    book = find_rulebook("madone")
    assert explain(book, Translator())["house_rule_excludes"]["seven-zero"] == ["jump-in"]
    assert is_refused(book, house=["seven-zero", "jump-in"])


def test_every_built_in_rule_has_a_record_and_a_text_for_its_refusal():
    offered = {rule for book in every_rulebook() if not book.package for rule in book.house_rules}
    assert offered == {rule.name for rule in HOUSE_RULES}
    for rule in HOUSE_RULES:
        if rule.excludes or not rule.takes_target:
            assert Translator().knows(f"error.no-choice.{rule.name}")
