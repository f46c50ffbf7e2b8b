"""Spares the guest's pip from compiling the same source twice, or one that the host has compiled.

Compiling is half of an install's time in the emulator. The bytecode is the same either way.
"""

import sys

FROM_THE_HOST, OUR_OWN = "/media/supplies/bytecode", "/tmp/bytecode"


def remembering(compile):
    import _imp
    import marshal
    import os

    def recall(source, filename, mode, *more, **options):
        if more or "flags" in options or mode != "exec" or not isinstance(source, bytes):
            return compile(source, filename, mode, *more, **options)
        name = _imp.source_hash(0, source).hex()
        ours = f"{OUR_OWN}-{os.getuid()}-{name}"
        for path in (f"{FROM_THE_HOST}/{name}", ours):
            if os.path.exists(path):
                with open(path, "rb") as file:
                    code = marshal.loads(file.read())
                _imp._fix_co_filename(code, filename)
                return code
        code = compile(source, filename, mode, **options)
        with open(ours, "wb") as file:
            marshal.dump(code, file)
        return code

    return recall


if any("pip" in word for word in sys.orig_argv):
    import builtins

    builtins.compile = remembering(builtins.compile)
