"""A restore never removes what the backup says nothing about."""

import json
import time
import zipfile
from contextlib import closing
from itertools import count

import pytest

from launcher.config.reader import load_settings
from tests.support.backups import DECK, anas_points, back_up, play, restore

FINGER = """\
# The finger is on the left.
[machine]
wiring = "finger"

[finger]
up_us = 1400
down_us = 1650
"""
CAMERA = 'camera.source = "http://pat:{}@192.168.1.20/video"\n'


@pytest.fixture
def backup_of(tmp_path, monkeypatch, make_table):
    """Makes the backup of another home, with these files, after these commands."""
    numbers = count()

    def make(*lines, **files):
        folder = tmp_path / f"other-{next(numbers)}"
        (folder / "decks").mkdir(parents=True)
        for name, text in files.items():
            (folder / ("config.toml" if name == "config" else f"decks/{name}.json")).write_text(
                text
            )
        with closing(make_table(journal=folder / "journal.sqlite")) as table:
            table.run(*lines or ["new casual Ana Ben"])
        with monkeypatch.context() as elsewhere:
            elsewhere.setenv("LAUNCHER_HOME", str(folder))
            back_up(folder / "backup.zip")
        return folder / "backup.zip"

    return make


@pytest.fixture
def here(make_table, home):
    return lambda: closing(make_table(journal=home / "journal.sqlite"))


@pytest.fixture
def restored(home, backup_of):
    """The settings, and what is said, once `theirs` have been restored over `ours`."""

    def restore_over(ours, theirs):
        (home / "config.toml").write_text(ours)
        said = restore(backup_of(config=theirs))["warnings"]
        return load_settings(home / "config.toml"), " ".join(said)

    return restore_over


def test_the_games_of_both_stay_whole_and_none_is_doubled(here, home, backup_of):
    with here() as table:
        play(table, 1)
    backup = backup_of("new casual Ana Ben", *["out Ana", "score Ben 10"] * 3)
    with here() as table:
        play(table, 600)

    for _ in range(2):
        restore(backup)
        assert anas_points(home) == [1, 600, 30]

    with here() as table:
        assert table.app.table.game.rounds == tuple({"Ana": n, "Ben": 0} for n in (10, 20, 30))
        assert table.run("undo")["state"]["scores"]["Ana"] == 20


@pytest.mark.parametrize(
    ("later", "points"),
    [(["out Ana", "score Ben 5"], 15), (["points Ana 3"], 3), (["undo", "undo"], 10)],
)
def test_of_one_game_the_copy_with_the_later_points_stays(here, home, tmp_path, later, points):
    with here() as table:
        play(table, 10)
        back_up(tmp_path / "saved.zip")
        table.run(*later)

    restore(tmp_path / "saved.zip")

    assert anas_points(home) == [points]


@pytest.mark.parametrize("clock_change_s", [0, -86_400])
def test_a_later_game_in_progress_stays_on_the_table(here, home, tmp_path, mocker, clock_change_s):
    with here() as table:
        play(table, 600)
        back_up(tmp_path / "saved.zip")
        mocker.patch("time.time", return_value=time.time() + clock_change_s)
        table.run("new casual Ana Cy", "out Ana", "score Cy 120", "sim tray 1", "hit Cy")

    restore(tmp_path / "saved.zip")

    assert anas_points(home) == [600, 120]
    with here() as table:
        assert (table.scores, table.held) == ({"Ana": 120, "Cy": 0}, 1)


def test_a_game_begun_after_another_homes_backup_stays_on_the_table(here, home, backup_of):
    backup = backup_of("new casual Ana Ben", "out Ana", "score Ben 10")
    with here() as table:
        play(table, 2)

    restore(backup)

    assert anas_points(home) == [10, 2]


def test_a_limit_that_was_lifted_in_the_backup_does_not_lift_a_later_one(here, tmp_path):
    with here() as table:
        table.run("new casual Ana Zed", "gentle Zed --most 2", "gentle Zed --off")
        back_up(tmp_path / "saved.zip")
        table.run("gentle Zed --most 1")

    restore(tmp_path / "saved.zip")

    with here() as table:
        assert table.gentle == {"Zed": 1}


def test_held_cards_follow_their_game_to_its_new_place(here, backup_of):
    with here() as table:
        play(table, 1)
    restore(backup_of("new extreme Ana Ben", "start red 5", "sim tray 1", "play red hit2"))

    with here() as table:
        assert (table.fault, table.hands["Ben"], table.landed) == ("interrupted", 8, {})
        assert table.run("resume")["state"]["hands"]["Ben"] == 11


def test_limits_and_choices_of_both_stay_and_cards_are_still_to_be_put_back(here, backup_of):
    with here() as table:
        table.run("new casual Ben Cy", "gentle Ben --most 1", "gentle Cy --most 1")
        table.run("settings --drink sip")
    lines = "new casual Ana Ben cy", "gentle cy --most 3", "hit Ana", "undo", "sound --level off"
    restore(backup_of(*lines))

    with here() as table:
        assert table.gentle == {"Ben": 1, "cy": 3}
        assert table.app.table.journal.machine_state.put_back == {"Ana": 2}
        settings = table.app.table.settings
        assert (settings.table.drink, settings.voice.level) == ("sip", "off")
        table.run("hit Ben")
        assert table.landed == {"Ben": 1}


@pytest.mark.parametrize("laptop", ["", 'machine.wiring = "none"\n', "finger.up_us = 1500\n"])
def test_a_laptops_backup_leaves_a_builds_wiring_and_calibration(restored, home, laptop):
    settings, said = restored(FINGER, laptop + 'table.drink = "sip"')

    assert (home / "config.toml").read_text().startswith(FINGER)
    assert settings.table.drink == "sip"
    assert laptop.partition(" ")[0] in said


def test_the_same_builds_calibration_comes_back_key_by_key(restored):
    settings, said = restored(FINGER + "travel_ms = 99", FINGER.replace("1400", "1450"))

    assert (settings.finger.up_us, settings.finger.travel_ms, said) == (1450, 99, "")


def test_a_new_card_takes_the_backups_file_with_its_comments(restored, home):
    restored("# Nothing is set yet.\n", FINGER)

    assert (home / "config.toml").read_text() == FINGER


@pytest.mark.parametrize(
    "ours", ["[odds]\n1 = 1\n2 = 1", "odds.1 = 1\nodds.2 = 1", "odds = {1 = 1}"]
)
def test_the_odds_are_replaced_whole(restored, ours):
    assert restored(ours, "[odds]\n3 = 1\n4 = 2")[0].odds == {3: 1, 4: 2}


def test_keys_that_would_clash_are_left_out_and_named(restored):
    settings, said = restored("motor.card_ms = 300", "motor.stall_ms = 200\nvoice.volume = 5")

    assert (settings.motor.stall_ms, settings.voice.volume) == (500, 5)
    assert "Not restored: motor.stall_ms" in said


@pytest.mark.parametrize("mistake", ["travl_ms = 99", "travel_ms = [", "[tabel]\ndrink = 'x'"])
def test_a_mistyped_line_here_does_not_cost_the_calibration(restored, mistake):
    settings, said = restored(FINGER + mistake, 'table.drink = "sip"')

    assert (settings.finger.up_us, settings.table.drink) == (1400, "sip")
    assert "now comments" in said


def test_the_backup_made_before_a_restore_undoes_keys_that_it_added(restored, home):
    (home / "config.toml").write_text(FINGER)
    before = load_settings(home / "config.toml")
    assert restored(FINGER, FINGER + "[voice]\nvolume = 5\n[odds]\n3 = 1")[0] != before

    restore(home / "before-restore-1.zip")

    assert load_settings(home / "config.toml") == before


@pytest.mark.parametrize(
    "deck",
    [
        "{",
        json.dumps({"format": 1, "lessons": []}),
        json.dumps(
            json.loads(DECK) | {"lessons": [{"id": 0, "color": "red", "face": "5", "jpeg": "/9j/"}]}
        ),
    ],
)
def test_damaged_parts_of_a_backup_replace_nothing_and_are_named(home, backup_of, deck):
    (home / "decks").mkdir()
    (home / "decks/extreme.json").write_text(DECK)
    (home / "config.toml").write_text(FINGER)

    said = " ".join(restore(backup_of(extreme=deck, config="motor = ["))["warnings"])

    assert (home / "decks/extreme.json").read_text() == DECK
    assert (home / "config.toml").read_text() == FINGER
    assert "Not restored: config.toml" in said
    assert "Not restored: decks/extreme.json" in said


@pytest.mark.parametrize(
    "config",
    [
        CAMERA.format("hunter2"),
        CAMERA.format("p@ss/ 'hunter2"),
        CAMERA.format("hunter2").strip() + " # ask pat@example.org",
        CAMERA.format("hunter2").replace("@", "\\u0040"),
        "# " + CAMERA.format("hunter2"),
        CAMERA.format("hunter2") + "mistyped = [",
        CAMERA.format("hunter2").replace("http://", ""),
        'camera.source = "http://192.168.1.20/video?user=pat&pwd=hunter2&size=2"',
        'camera.source = "rtsp://127.0.0.1:554/user=admin_password=hunter2_channel=1_stream=0.sdp"',
        'camera.source = "http://127.0.0.1/v?user=a&p=hunter2"',
        'camera.source = "http://127.0.0.1/v?hunter2"',
        'camera.source = "127.0.0.1/p=hunter2"',
        'camera.source = "127.0.0.1/p=hunter2"\nmistyped = [',
        "# It was 127.0.0.1/v?p=hunter2",
        'camera = { source = "http://127.0.0.1/v\\u003fp\\u003dhunter2" }',
        'camera.source = """http://127.0.0.1/v?p=\\\n  hunter2"""',
    ],
)
def test_no_password_goes_into_a_backup(backup_of, config):
    with zipfile.ZipFile(backup_of(config='table.drink = "sip"\n' + config)) as archive:
        held = b"".join(map(archive.read, archive.namelist()))

    assert b"sip" in held
    assert b"hunter2" not in held


@pytest.mark.parametrize("theirs", [CAMERA.format("old"), 'camera.source = "pi"'])
def test_the_password_here_stays(restored, home, theirs):
    settings, said = restored(CAMERA.format("hunter2"), theirs)

    assert "pat:hunter2@" in settings.camera.source
    assert ("Not restored: camera.source" in said) == ("pi" in theirs)
    assert b"hunter2" not in zipfile.ZipFile(home / "before-restore-1.zip").read("config.toml")


@pytest.mark.parametrize("source", ["http://192.168.1.20/video", "/home/pat/take=2.mp4"])
def test_a_source_with_no_password_is_restored(restored, source):
    settings, said = restored("", f'camera.source = "{source}"')

    assert (settings.camera.source, said) == (source, "")


def test_a_password_that_has_to_be_typed_again_is_asked_for(restored):
    settings, said = restored("", CAMERA.format("hunter2"))

    assert settings.camera.source == "usb"
    assert "set camera.source" in said


@pytest.mark.parametrize("zipped_again", [False, True])
def test_what_safari_unpacked_and_finder_zipped_again_restores(
    home, tmp_path, fixture_1, zipped_again
):
    path = folder = tmp_path / "launcher-2026-12-25 2"
    zipfile.ZipFile(fixture_1).extractall(folder)
    for clutter in (".DS_Store", "decks/.DS_Store", "decks/._extreme.json"):
        (folder / clutter).write_bytes(b"\0\5\26\7")
    if zipped_again:
        with zipfile.ZipFile(path := tmp_path / "Archive.zip", "w") as archive:
            for file in (folder, *folder.rglob("*")):
                archive.write(file, file.relative_to(tmp_path))
            archive.writestr(f"__MACOSX/{folder.name}/._launcher-backup.json", b"\0\5\26\7")

    restore(path)

    assert (anas_points(home), load_settings(home / "config.toml").table.drink) == ([0], "sip")
    assert [deck.name for deck in (home / "decks").iterdir()] == ["extreme.json"]
