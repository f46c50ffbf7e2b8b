from contextlib import suppress
from operator import attrgetter
from random import Random

import pytest

from launcher.config.printer import as_toml
from launcher.config.reader import load_settings, parse_settings
from launcher.config.settings import Settings
from launcher.errors import ConfigError

CLEAN = """# Zoë's table
[machine]
wiring = "mosfet"
[turntable]
follow = false
[table]
drink = "gorgée"
[odds]
0 = 6
2 = 3
"""
SAVED_AS = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "windows": CLEAN.encode("cp1252"),
    "spaces": CLEAN.replace("\n", " \t\n  ").replace(" = ", "\u00a0=  ").encode(),
    "capitals": CLEAN.upper().replace("GORGÉE", "gorgée").encode(),
    "curly": CLEAN.replace('= "', "= \u201c").replace('"', "\u201d").encode(),
}


@pytest.mark.parametrize("data", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(home, data):
    (home / "c.toml").write_bytes(data)
    settings = load_settings(home / "c.toml")
    assert (settings.machine.wiring, settings.turntable.follow) == ("mosfet", False)
    assert (settings.table.drink, settings.odds) == ("gorgée", {0: 6, 2: 3})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[motor]\nmax_run = 5", "unknown key motor.max_run: did you mean max_run_ms?"),
        ('backend = "serial"', "unknown key backend: move it under [machine]"),
        ("count = 1", "unknown key count: use one of machine,"),
        (
            "[motor]\nmax_run_ms = 9000",
            "motor.max_run_ms cannot be 9000: use a whole number from 200 to 3000",
        ),
        ("[motor]\nretries = true", "motor.retries cannot be True"),
        ("[turntable]\ngear_ratio = nan", "turntable.gear_ratio cannot be nan"),
        ("[pins]\nlid = 17", "pins.button and pins.lid are both on GPIO 17: give each its own"),
        ("[pins]\nenable = 3", "pins.enable cannot be GPIO 3: the Pi's fixed pull-up"),
        ("[pins]\nseats = [5, 5]", "both on GPIO 5"),
        ("[odds]\n0 = 0", "odds has no weight above 0"),
        ("[odds]\nmany = 1", "a key of odds cannot be 'many'"),
        ("[odds]\n2 = -1", "odds.2 cannot be -1"),
        ("[turntable]\nseat_angles_deg = [0, 200, 100]", "once round the table"),
        ("[motor]\ncard_ms = 600", "motor.stall_ms must be at least"),
        ("motor = 5", "motor is a section"),
        ("[motor]\nretries = 1\nRETRIES = 2", "given twice"),
        ("[motor\n", "line 1 is not a section's heading: write [motor]"),
        ("[motor]\n[pins]\n[motor]", "[motor] is given twice (line 3)"),
        ("[motor]\nretries = 1\nretries = 2", "motor.retries is given twice (line 3)"),
        ("; mine\n[motor]", "line 1 is not a setting: begin a comment with #"),
        ("My own settings\n[motor]", "line 1 is not a setting: write KEY = VALUE"),
        ("language = de", "unknown key language: move it under [table]"),
        ("[table]\nlanguage = german", "table.language cannot be read (line 2): write language ="),
        ("[turntable]\nfollow = yes", "write follow = and then true or false"),
        ("[motor]\nmax_run_ms = 1,500", "and then a whole number from 200 to 3000"),
        ("[motor]\nretries =\n", "motor.retries cannot be read (line 2)"),
        (r'voice = {sounds = "\tones"}', "voice.sounds cannot be"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_fix(text, message):
    with pytest.raises(ConfigError, match=r"^my\.toml") as error:
        parse_settings(text, "my.toml")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("key", "typed", "fix", "value"),
    [
        ("table.language", "= de", '"de"', "de"),
        ("table.language", ': "de"  # German', '"de"', "de"),
        ("table.language", '= "de', '"de"', "de"),
        ("table.drink", "= big sip # ours", '"big sip"', "big sip"),
        ("voice.sounds", r'= "C:\Users\Ana"', r"'C:\Users\Ana'", r"C:\Users\Ana"),
        ("voice.sounds", r'= "C:\new\table"', r"'C:\new\table'", r"C:\new\table"),
        ("voice.sounds", r'= "\tones"', r"'\tones'", r"\tones"),
        ("voice.sounds", r'= "\\nas\fun"', r"'\\nas\fun'", r"\\nas\fun"),
        ("voice.sounds", r'= "D:\wav\"', "'D:\\wav\\'", "D:\\wav\\"),
        ("voice.sounds", r"= D:\wav", r"'D:\wav'", r"D:\wav"),
        ("voice.sounds", r"""= "C:\O'Neil" """, r""""C:\\O'Neil" """.strip(), r"C:\O'Neil"),
        ("turntable.gear_ratio", "= 1,5", "1.5", 1.5),
        ("motor.retries", "= 1 ; once", "1", 1),
        ("pins.seats", "= 5, 6", "[5, 6]", (5, 6)),
        ("pins.seats", "= [5, 6", "[5, 6]", (5, 6)),
    ],
)
@pytest.mark.parametrize("after", ["", "\n\n[mqtt]\ntls = false\n"])
def test_a_mistyped_value_is_shown_as_it_should_be_written(key, typed, fix, value, after):
    section, name = key.split(".")
    with pytest.raises(ConfigError) as error:
        parse_settings(f"[{section}]\n{name} {typed}{after}", "my.toml")
    assert str(error.value).startswith(f"my.toml: {key} cannot be read (line 2): ")
    assert str(error.value).endswith(f"write {name} = {fix}")
    assert attrgetter(key)(parse_settings(f"[{section}]\n{name} = {fix}", "")) == value


def test_doubled_backslashes_are_a_path():
    assert parse_settings(r'voice.sounds = "C:\\new\\table"', "").voice.sounds == r"C:\new\table"


def test_an_address_with_no_quotes_does_not_show_its_password():
    with pytest.raises(ConfigError, match=r"camera\.source .* needs a pair of quotes") as error:
        parse_settings("camera.source = http://ana:secret@10.0.0.2/video", "my.toml")
    assert "secret" not in str(error.value)


def test_a_default_seat_button_gives_way_to_a_pin_that_was_chosen():
    assert parse_settings("pins.servo = 12", "").pins.seats == (5, 6)


def test_a_file_past_the_limit_or_missing_or_binary_is_refused(home):
    (home / "big").write_text("#" * 300_000)
    (home / "binary").write_bytes(b"PK\x03\x04\x00\x00")
    for name, message in [("big", "limit"), ("gone", "Cannot read"), ("binary", "not text")]:
        with pytest.raises(ConfigError, match=message):
            load_settings(home / name, required=True)


@pytest.mark.parametrize("text", ["", CLEAN, "pins.lid = false\npins.seats = []"])
def test_what_config_prints_reads_back_the_same(text):
    settings = parse_settings(text, "")
    assert parse_settings(as_toml(settings), "") == settings


def test_any_file_gives_working_settings_or_a_config_error(home, make_table):
    chance = Random(7)
    lines = [line for line in as_toml(Settings()).splitlines() if line[:1] not in "#"]
    values = [
        "0",
        "-1",
        "2",
        "20",
        "1e999",
        "9" * 5000,
        "0.5",
        "true",
        "false",
        '""',
        '"x"',
        "[]",
        "[[1]]",
        "[1, 2]",
        "{a = 1}",
        "1979-05-27",
        "[" * 2000,
    ]
    accepted = 0
    for _ in range(600):
        changed, place = list(lines), chance.randrange(len(lines))
        changed[place] = f"{changed[place].partition(' =')[0]} = {chance.choice(values)}"
        data = bytearray("\n".join(changed).encode())
        if chance.random() < 0.3:
            data[chance.randrange(len(data))] = chance.randrange(256)
        (home / "c.toml").write_bytes(data)
        with suppress(ConfigError):
            table = make_table(as_toml(load_settings(home / "c.toml")), odds=None)
            table.run("new casual Ana Ben", "hit Ben")
            table.close()
            accepted += 1
    assert 15 < accepted < 300
