"""A phone, which has only HTTP and the address that it was given."""

import json
import shlex
from urllib.parse import urlsplit

_JAR = "/root/cookies"


class Phone:
    """It runs curl in the guest, where the address's name leads to the guest itself."""

    def __init__(self, guest, address):
        self._guest, self._address, self._host = guest, address, urlsplit(address).netloc

    def join(self):
        """Scan the QR code until the page opens, and return the page."""
        scan = self._curl("--fail", self._address)
        return self._guest.wait_until(f"{scan} || ! sleep 5", 1200).stdout

    def get(self, path):
        return self._guest.run(self._curl("--fail-with-body", self._url(path))).stdout

    def post(self, path, body):
        script = self._curl("--fail-with-body", "--json", json.dumps(body), self._url(path))
        return json.loads(self._guest.run(script).stdout)

    def wait_for_setup(self, condition, seconds=300):
        """Ask for the setup's status until it meets the condition, even across a restart."""
        for _ in range(seconds):
            answer = self._guest.run(self._curl("--fail", self._url("/api/setup")), check=False)
            if not answer.status and condition(status := json.loads(answer.stdout)):
                return status
            self._guest.run("sleep 1")
        raise AssertionError(f"The setup is still at {answer}")

    def _url(self, path):
        return f"http://{self._host}{path}"

    def _curl(self, *arguments):
        route = ("--resolve", f"{self._host}:127.0.0.1")
        return shlex.join(["curl", "-sS", *route, "-b", _JAR, "-c", _JAR, *arguments])
