"""`launcher prepare-card`, on a folder that stands in for the card."""

import io
import json
import re
import zipfile
from unittest.mock import Mock

import pytest
import yaml

from launcher.cli.main import run
from launcher.install.card.user_data import COMMAND
from launcher.install.card.wheel import own_wheel
from launcher.install.card_files import FOLDER, SCRIPT, TOKEN
from tests.support.imager import USER_DATA, write_card


@pytest.fixture
def card(tmp_path):
    return write_card(tmp_path / "boot fs")


@pytest.fixture(scope="module")
def wheel():
    return own_wheel()


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def prepare(card, *more):
    return run(["prepare-card", str(card), "--yes", *more])


def test_it_prints_the_address_with_the_cards_token_and_changes_only_user_data(card, capsys):
    before = files_in(card)

    assert prepare(card) == 0

    after, said = files_in(card), capsys.readouterr().out
    assert f"http://launcher.local:8080/?token={after[TOKEN].decode()}\n" in said
    assert "▀" in said and "your Wi-Fi" in said
    assert [name for name in before if after[name] != before[name]] == ["user-data"]
    assert [name for name, data in after.items() if after[TOKEN] in data] == [TOKEN]
    assert b"\r" not in after[SCRIPT]


def test_the_wheel_holds_the_program_its_page_and_its_services(card):
    prepare(card)

    (wheel,) = (card / FOLDER).glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = "\n".join(archive.namelist())
    for part in ("card/first_boot.py", "index.html", "en.po", "share/launcher/launcher.service"):
        assert part in names
    assert "__pycache__" not in names


def test_a_second_run_changes_nothing_but_replaces_another_version(card, capsys):
    prepare(card, "--json")
    first, answer = files_in(card), json.loads(capsys.readouterr().out)
    (card / FOLDER / "launcher-0.0.1-py3-none-any.whl").touch()

    assert prepare(card, "--json") == 0

    assert (files_in(card), json.loads(capsys.readouterr().out)) == (first, answer)


@pytest.mark.parametrize(
    "text",
    [
        USER_DATA,
        USER_DATA.replace("\n", "\r\n"),
        "\ufeff" + USER_DATA,
        "#cloud-config\n# The image's own file has only comments.",
        "#cloud-config\n---\n  hostname: pi\n  motd: |\n    Grüße 🂡\n    bootcmd:\n...\n",
        "#cloud-config\n# 🂡\nbootcmd:\n  # Mine.\n  - echo one\n  - [echo, two]\nhostname: pi",
        "#cloud-config\nbootcmd:\n- echo one\n",
        "#cloud-config\nbootcmd: [echo one]  # Mine.\n",
        "#cloud-config\nbootcmd: []\n",
        "#cloud-config\nbootcmd:\nhostname: pi\n",
        '#cloud-config\n{"hostname": "pi"}\n',
    ],
)
def test_the_owners_settings_comments_and_line_endings_are_kept(card, text, wheel, monkeypatch):
    monkeypatch.setattr("launcher.install.card.preparing.own_wheel", lambda: wheel)  # It is slow.
    write_card(card, text)
    before = yaml.safe_load(text) or {}

    assert prepare(card) == 0

    after = (card / "user-data").read_bytes().decode()
    assert after.startswith("#cloud-config")  # cloud-init ignores a file with a byte order mark.
    assert yaml.safe_load(after) == before | {"bootcmd": [COMMAND, *(before.get("bootcmd") or [])]}
    assert re.findall("#.*", after) == re.findall("#.*", text)
    assert set(re.findall("\r?\n", after)) == set(re.findall("\r?\n", text))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("config.txt", None, "not a Raspberry Pi's boot partition"),
        ("user-data", None, "Imager 2"),
        ("meta-data", None, "Imager 2"),
        ("firstrun.sh", b"", "older Imager"),
        ("user-data", b"#!/bin/sh\n", "#cloud-config"),
        ("user-data", b"#cloud-config\n\xe9", "UTF-8"),
        ("user-data", b"#cloud-config\npasswd: hunter2: x\n", "line 2"),
        ("user-data", b"#cloud-config\n- one\n", "does not hold settings"),
        ("user-data", b"#cloud-config\nbootcmd: echo\n", "plain list"),
        ("user-data", b"#cloud-config\nruncmd: &both [a]\nbootcmd: *both\n", "plain list"),
        ("user-data", b"#cloud-config\nhostname: my pi\n", "hostname"),
        ("user-data", b"#cloud-config\nuser: {name: launcher}\n", "another user name"),
        ("user-data", b"#cloud-config\nusers: [{name: launcher}]\n", "another user name"),
    ],
)
def test_any_other_folder_is_refused_and_left_alone(card, capsys, name, content, words):
    (card / name).unlink() if content is None else (card / name).write_bytes(content)
    before = files_in(card)

    assert prepare(card) == 1

    error = capsys.readouterr().err
    assert (words in error, "hunter2" in error, files_in(card)) == (True, False, before)


def test_a_card_that_is_not_there_is_not_created(tmp_path, capsys):
    assert prepare(tmp_path / "bootfs") == 1

    assert "put it in again" in capsys.readouterr().err
    assert not (tmp_path / "bootfs").exists()


@pytest.mark.parametrize(("answer", "status"), [("", 1), ("n\n", 1), ("y\n", 0)])
def test_it_asks_first(card, monkeypatch, answer, status):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))

    assert run(["prepare-card", str(card)]) == status

    assert (card / FOLDER).exists() == (status == 0)


def test_a_full_card_still_boots_as_imager_left_it(card, monkeypatch, capsys):
    before = files_in(card)
    monkeypatch.setattr("os.fsync", Mock(side_effect=[None, OSError(28, "No space left")]))

    assert prepare(card) == 1

    assert "No space left" in capsys.readouterr().err
    assert before.items() <= files_in(card).items()
