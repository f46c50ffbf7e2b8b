"""Packing the copy of Launcher that is running as a wheel, with no network and no build tools.

The file that it was installed from may be gone, or be a URL that the Pi cannot read.
"""

import base64
import csv
import hashlib
import io
import tomllib
import zipfile
from dataclasses import dataclass
from email.message import Message
from importlib import metadata
from pathlib import Path

from launcher.install.sources import OWN_FOLDER, is_checkout

_PACKAGES = ("launcher", "rules")
_WHEEL = b"Wheel-Version: 1.0\nGenerator: launcher\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_ENTRY_POINTS = b"[console_scripts]\nlauncher = launcher.cli.main:main\n"


@dataclass(frozen=True)
class Wheel:
    version: str
    data: bytes

    @property
    def file_name(self) -> str:
        return f"launcher-{self.version}-py3-none-any.whl"


def own_wheel() -> Wheel:
    fields, units = _from_checkout() if is_checkout(OWN_FOLDER) else _from_installed_copy()
    name = f"launcher-{fields['Version']}"
    files = {
        path.relative_to(OWN_FOLDER).as_posix(): path.read_bytes()
        for package in _PACKAGES
        for path in sorted((OWN_FOLDER / package).rglob("*"))
        if _is_shipped(path)
    }
    for unit in filter(_is_shipped, units):
        files[f"{name}.data/data/share/launcher/{unit.name}"] = with_unix_lines(unit)
    files[f"{name}.dist-info/METADATA"] = "".join(f"{k}: {v}\n" for k, v in fields.items()).encode()
    files[f"{name}.dist-info/WHEEL"] = _WHEEL
    files[f"{name}.dist-info/entry_points.txt"] = _ENTRY_POINTS
    files[f"{name}.dist-info/RECORD"] = _record(files, f"{name}.dist-info/RECORD")
    return Wheel(fields["Version"], _zipped(files))


def with_unix_lines(path: Path) -> bytes:
    """Git on Windows changes line endings, and the Pi's shell and udev cannot read those."""
    return path.read_bytes().replace(b"\r\n", b"\n")


def _from_checkout() -> tuple[Message, list[Path]]:
    """A checkout's own metadata. What pip stored for it may be from before a `git pull`."""
    project = tomllib.loads((OWN_FOLDER / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = list(project["dependencies"])
    for extra, wanted in extras.items():
        for requirement, _, marker in (each.partition(";") for each in wanted):
            condition = f"({marker.strip()}) and " if marker else ""
            requirements.append(f"{requirement}; {condition}extra == '{extra}'")
    fields = _fields(project["version"], project["requires-python"], list(extras), requirements)
    return fields, sorted((OWN_FOLDER / "systemd").iterdir())


def _from_installed_copy() -> tuple[Message, list[Path]]:
    installed = metadata.distribution("launcher")
    python, extras = (
        installed.metadata.get_all(k, []) for k in ("Requires-Python", "Provides-Extra")
    )
    fields = _fields(installed.version, python[0], extras, installed.requires or [])
    units = [file for file in installed.files or [] if file.parts[-3:-1] == ("share", "launcher")]
    return fields, [Path(file.locate()) for file in units]


def _fields(version: str, python: str, extras: list[str], requirements: list[str]) -> Message:
    fields = Message()  # Setting a field again adds another line.
    fields["Metadata-Version"], fields["Name"], fields["Version"] = "2.1", "launcher", version
    fields["Requires-Python"] = python
    for extra in extras:
        fields["Provides-Extra"] = extra
    for requirement in requirements:
        fields["Requires-Dist"] = requirement
    return fields


def _is_shipped(path: Path) -> bool:
    return path.is_file() and path.parent.name != "__pycache__" and not path.name.startswith(".")


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
        rows.writerow([name, f"sha256={digest.decode()}", len(data)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()


def _zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            # A ZipInfo has a fixed date, so that the same code always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
