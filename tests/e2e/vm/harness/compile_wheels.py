"""`compile_wheels.py FOLDER WHEEL...`: bytecode for inside/sitecustomize.py, by Debian's Python."""

import _imp
import marshal
import sys
import zipfile
from pathlib import Path

folder, *wheels = map(Path, sys.argv[1:])
folder.mkdir()
for wheel in map(zipfile.ZipFile, wheels):
    for name in wheel.namelist():
        if name.endswith(".py"):
            source = wheel.read(name)
            code = compile(source, name, "exec", dont_inherit=True)
            (folder / _imp.source_hash(0, source).hex()).write_bytes(marshal.dumps(code))
