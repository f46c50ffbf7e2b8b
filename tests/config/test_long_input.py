"""Input as long as its limit allows. Work that grew with its square would never end here."""

import io
import re
import tomllib
from random import Random

import pytest

from launcher import limits
from launcher.admin.settings_file import require_writable, save_changes
from launcher.config.reader import load_settings
from launcher.config.toml_syntax import parse_toml
from launcher.errors import ConfigError, UsageError
from launcher.text import read_text


def read(text):
    return read_text(io.BytesIO(text.encode()), "script", limits.MAX_SCRIPT_BYTES, UsageError)


def filled(before, piece, after):
    return before + piece * ((limits.MAX_CONFIG_BYTES - 100) // len(piece.encode())) + after


def test_a_script_of_carriage_returns_is_so_many_empty_lines():
    assert read("\r" * limits.MAX_SCRIPT_BYTES) == "\n" * limits.MAX_SCRIPT_BYTES


def test_returns_before_a_newline_belong_to_it_and_others_end_a_line():
    chance = Random(0)
    for _ in range(500):
        text = "".join(chance.choices("\r\r\na", k=8))
        assert read(text) == re.sub(r"\r*\n|\r", "\n", text)


@pytest.mark.parametrize(
    ("before", "piece", "after", "words"),
    [
        ("\n", "a.", "a = 1", "at most 8 parts (at line 2)"),
        ("[", "a . ", "a]", "at most 8 parts"),
        ("", '"#".', "a = 1", "at most 8 parts"),
        ("", "\u201ca\u201d.", "a = 1", "at most 8 parts"),
        ("", "a\u00a0.", "a = 1", "at most 8 parts"),
        ('a = """\n"#"""" # \'\'\'\n', "'a'.", "a = 1", "at most 8 parts (at line 3)"),
        ("a = ", "[", "", "at most 8 deep"),
        ("a = ", "{a = ", "", "at most 8 deep"),
        ("", '"""\\', "", "not valid TOML"),
        ("", '"\\', "", "not valid TOML"),
        ("motor.", "a", " = 1", "unknown key motor.aaa"),
    ],
)
def test_a_deep_or_endless_setting_is_refused_in_few_words(tmp_path, before, piece, after, words):
    (tmp_path / "c").write_text(filled(before, piece, after))

    with pytest.raises(ConfigError, match=re.escape(words)) as refusal:
        load_settings(tmp_path / "c")

    assert len(str(refusal.value)) < 1000


@pytest.mark.parametrize("form", ["# {}", 'a = "\\"{}"', "a = '{}'", 'a = """\n"{}"""'])
def test_dots_and_brackets_in_comments_and_strings_are_only_text(form):
    text = form.format("a.[{" * 20 + "." * 20) + f"\nb = {[0.5] * 20}"

    assert parse_toml(text) == tomllib.loads(text)


@pytest.mark.parametrize(
    "text",
    ["\n" * (limits.MAX_CALIBRATED_CONFIG_LINES + 1), "#" * limits.MAX_CALIBRATED_CONFIG_BYTES * 2],
    ids=["lines", "bytes"],
)
def test_calibrate_refuses_a_long_file_before_it_begins_and_leaves_it_alone(tmp_path, text):
    (path := tmp_path / "c").write_text(text)

    with pytest.raises(ConfigError, match="too long to rewrite"):
        require_writable(path)
    with pytest.raises(ConfigError, match="too long to rewrite"):
        save_changes(path, {"motor": {"card_ms": 100}})

    assert path.read_text() == text
