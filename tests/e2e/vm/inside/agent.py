"""Runs in the guest, as root. Each line from the host is a shell script, and gets one in reply."""

import json
import os
import subprocess
import time

PORT = "/dev/virtio-ports/agent"


def carry_out(script, stdin_hex):
    # Not pipes: something that the script leaves running would hold those open.
    with open(os.memfd_create("out"), "rb") as out, open(os.memfd_create("err"), "rb") as err:
        status = subprocess.run(
            ["sh", "-ec", script], input=bytes.fromhex(stdin_hex), stdout=out, stderr=err
        ).returncode
        out.seek(0)
        err.seek(0)
        return [status, out.read().hex(), err.read().hex()]


def main():
    while not os.access(PORT, os.F_OK):
        time.sleep(0.05)
    port = os.open(PORT, os.O_RDWR)
    with open(port, "rb") as requests, open(port, "wb", closefd=False) as replies:
        while True:
            if request := requests.readline():
                replies.write(json.dumps(carry_out(*json.loads(request))).encode() + b"\n")
                replies.flush()
            else:
                time.sleep(0.05)  # the host is not there yet


main()
