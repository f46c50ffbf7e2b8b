"""What the guest's kernel starts with. It is apart from the card, so that it is quick to change."""

import lzma
import shutil
from pathlib import Path

from tests.e2e.vm.harness.host import INSIDE, cached, run
from tests.e2e.vm.harness.kernel import kernel, kernel_version, pins_module
from tests.e2e.vm.harness.root import root

_MODULES = ("virtio_blk", "virtio_rng", "crc32c_generic", "ext4")
_MODULES += ("loop", "vfat", "nls_cp437", "nls_ascii")


def initramfs():
    files = [INSIDE / "init", INSIDE / "agent.py", INSIDE / "agent.service"]
    files += [pins_module(), root() / "busybox"]
    return cached("initramfs", [*files, _MODULES], lambda folder: _make(folder, files)) / "cpio"


def _make(folder, files):
    tree = folder / "tree"
    (tree / "modules").mkdir(parents=True)
    for file in files:
        shutil.copy(file, tree)
    (tree / "init").chmod(0o755)
    whose = ("--dirname", kernel(), "--set-version", kernel_version(), "--config", "/dev/null")
    steps = run("modprobe", *whose, "--all", "--show-depends", *_MODULES).splitlines()
    modules = dict.fromkeys(Path(step.split()[1]) for step in steps if step.startswith("insmod"))
    for number, module in enumerate(modules):
        unpacked = lzma.decompress(module.read_bytes())
        (tree / f"modules/{number:02}-{module.stem}").write_bytes(unpacked)
    run("sh", "-c", "find . | cpio --create --format=newc --owner=0:0 >../cpio", cwd=tree)
    shutil.rmtree(tree)
