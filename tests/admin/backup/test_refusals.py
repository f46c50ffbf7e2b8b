"""Whatever is wrong with a file, it is refused with its cause, and nothing is changed."""

import io
import json
import zipfile
from random import Random

import pytest

from launcher.admin.backup import BackupError, contents
from launcher.admin.backup.reading import Backup
from launcher.cli.main import run
from launcher.journal.frames import frame


def changed(original, *, manifest=None, method=zipfile.ZIP_DEFLATED, **members):
    """The backup with these members put in or, if None, taken out. Its manifest agrees."""
    with zipfile.ZipFile(original) as archive:
        files = {name: archive.read(name) for name in archive.namelist()} | members
    files = {name: data for name, data in files.items() if data is not None}
    listed = json.loads(files.pop(contents.MANIFEST)) | {"members": [*files]} | (manifest or {})
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        for name, data in (files | {contents.MANIFEST: json.dumps(listed)}).items():
            archive.writestr(name, data)
    return out.getvalue()


def rows(*data):
    return {contents.JOURNAL: b"".join(frame(each) + b"\n" for each in data)}


@pytest.fixture
def refusal(home, tmp_path, capsys):
    def restore(data):
        (path := tmp_path / "odd.zip").write_bytes(data)
        assert run(["restore", str(path), "--yes"]) == 1
        assert (list(home.iterdir()), list(tmp_path.iterdir())) == ([], [path])
        return capsys.readouterr().err

    return restore


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"manifest": {"format": contents.FORMAT + 1}}, "later release"),
        (rows({"top_id": 0, "format": 99}), "later release"),
        ({"decks/extreme.json": '{"format": 99}'}, "later release"),
        ({"manifest": {"format": "one"}}, "damaged"),
        ({"manifest": {"members": ["journal.rows"]}}, "not those that it lists"),
        ({"journal.rows": None}, "damaged"),
        ({"journal.rows": b"\0" * 20_000_000}, "checksum"),
        (rows({"top_id": 2}, {"id": 1}), "latest moves are missing"),
        (rows({"top_id": 2}, {"id": 2}, {"id": 1}), "out of order"),
        (rows({"id": 1}), "out of place"),
        ({"config.toml": "motor.max_run_ms = 99999"}, "motor.max_run_ms"),
        ({"config.toml": "#" * 300_000}, "config.toml"),
        ({"decks/extreme.json": "[" * 100_000}, "not a taught deck"),
        ({"decks/extreme.json": " " * 17_000_000}, "over its limit"),
        ({f"decks/{number}.json": "" for number in range(2000)}, "over the limits"),
        ({"method": zipfile.ZIP_BZIP2}, "not a Launcher backup"),
        *(
            ({name: "{}"}, "no backup holds")
            for name in ("../x", "/x.json", "decks/../../x.json", "decks/..\\x.json", "token")
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_odd_backup_is_refused(fixture_1, refusal, change, words):
    assert words in refusal(changed(fixture_1, **change))


def test_another_kind_of_file_is_refused(fixture_1, refusal):
    with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("config.toml", "")

    for data in (b"", b"SQLite format 3\0" * 50, other.getvalue()):
        assert "not a Launcher backup" in refusal(data)
    assert "cut short" in refusal(fixture_1.read_bytes()[:-1])


@pytest.mark.parametrize("limit", ["MOST_FILE_BYTES", "MOST_UNPACKED_BYTES"])
def test_one_over_a_limit_is_refused(fixture_1, refusal, monkeypatch, limit):
    monkeypatch.setattr(contents, limit, 1000)

    assert contents.LIMITS in refusal(fixture_1.read_bytes())


def test_a_changed_byte_is_refused_or_makes_no_difference(fixture_1):
    def held_in(data):
        backup = Backup(io.BytesIO(data), "it")
        backup.check()
        return {name: backup.file(name) for name in backup.files}, list(backup.rows())

    sound, chance, refused = fixture_1.read_bytes(), Random(1), 0
    whole = held_in(sound)
    for place in [*range(-330, 0), *chance.sample(range(len(sound)), 200)]:
        data = bytearray(sound)
        data[place] ^= 1 << chance.randrange(8)
        try:
            assert held_in(data) == whole
        except BackupError:
            refused += 1

    assert refused > 200
