"""Putting the voice together, and running it."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from contextlib import aclosing, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from launcher.client.stream import follow
from launcher.clock import cancel_tasks
from launcher.config import settings as config
from launcher.paths import Home
from launcher.text import printable
from launcher.voice.commentator import Commentator
from launcher.voice.effects import find_path, load_own_sounds
from launcher.voice.lines import Announcer, Topic, VoiceLine
from launcher.voice.outputs import FolderOutput, PhraseCache, SoundOutput, SpeakerOutput
from launcher.voice.speaker import Speaker
from launcher.voice.status import StatusFile
from launcher.voice.synthesisers import Espeak, Piper, Synthesiser, VoiceError
from rules.games import GAMES

log = logging.getLogger(__name__)


class Voice:
    """The voice of the daemon in `home`. Given `record`, it writes to that folder instead.

    The paths in `settings` are relative to `config_folder`. Making one may raise `VoiceError`.
    """

    def __init__(
        self,
        home: Home,
        settings: config.VoiceSettings,
        config_folder: Path,
        language: str,
        record: Path | None = None,
    ) -> None:
        self._home, self._language = home, language
        self._sounds_folder = find_path(config_folder, settings.sounds)
        synthesiser: Synthesiser = Espeak()
        self._status = status = StatusFile(None if record else Path(home.voice_status))
        if settings.piper:
            try:
                synthesiser = Piper(find_path(config_folder, settings.piper), synthesiser)
            except VoiceError as error:
                status.report("piper", error)
        phrases, report = PhraseCache(synthesiser), partial(status.report, "synthesiser")
        self._output: SoundOutput = (
            FolderOutput(phrases, report, record)
            if record
            else SpeakerOutput(phrases, report, Speaker(settings.device, status.report_speaker))
        )
        GAMES.load()  # This loads the words for the packages' cards and colours.
        self._commentator = Commentator()
        self._announcer: Announcer | None = None
        self._prepared_for: object = None
        self._preparing: asyncio.Task[None] | None = None
        self.listening = threading.Event()

    @property
    def is_speaking(self) -> bool:
        return bool(self._announcer and self._announcer.is_speaking)

    def close(self) -> None:
        self._status.close()

    async def run(self) -> None:
        """Follow the daemon and speak, until this is cancelled."""
        self._announcer = announcer = Announcer(asyncio.get_running_loop(), self._output)
        async with aclosing(follow(self._home, self._language)) as messages:
            async for message in messages:
                lines = self._commentator.hear(message)
                is_recording = isinstance(self._output, FolderOutput)
                announcer.add(list(map(_for_recording, lines)) if is_recording else lines)
                if message.name == "state":
                    self._on_state(message.data)
                elif message.name == "lost":
                    self.listening.clear()
                    log.info("Waiting for the daemon")

    @contextmanager
    def running_in_background(self) -> Iterator[None]:
        def run() -> None:
            with closing(loop):
                with suppress(asyncio.CancelledError):
                    loop.run_until_complete(task)
                cancel_tasks(loop)

        loop = asyncio.new_event_loop()
        task = loop.create_task(self.run())
        thread = threading.Thread(target=run, name="voice", daemon=True)
        with closing(self):
            thread.start()
            try:
                yield
            finally:
                loop.call_soon_threadsafe(task.cancel)
                thread.join()

    def _on_state(self, state: dict[str, Any]) -> None:
        self._output.phrases.language = state["language"]
        if state["sound"]["level"] != "off":
            self._output.get_ready(state["sound"]["volume"])
            players = [seat["name"] for seat in state["seats"]]
            table = state["language"], state["game"], players, len(state["rounds"])
            if table != self._prepared_for:
                self._prepared_for = table
                if self._preparing:
                    self._preparing.cancel()
                self._preparing = asyncio.create_task(self._prepare(state["game"], players))
        if not self.listening.is_set():
            self.listening.set()
            log.info("Listening to the table")

    async def _prepare(self, game: str, players: list[str]) -> None:
        own = await asyncio.to_thread(load_own_sounds, self._sounds_folder, players)
        for reason in own.skipped:
            log.warning("Skipped %s", printable(reason))
        self._output.own_effects, self._output.phrases.recorded_names = own.effects, own.names
        call_word = next((book.call_word for book in GAMES.get(game, {}).values()), "UNO")
        await self._output.phrases.prepare(
            self._commentator.script.likely_texts(players, call_word)
        )


def _for_recording(line: VoiceLine) -> VoiceLine:
    """The line, changed so that it discards only reminders. A recording has every other line."""
    drops: tuple[Topic, ...] = ("reminder",) if "reminder" in line.drops else ()
    delay_s = line.delay_s if line.topic == "reminder" else 0
    return replace(line, drops=drops, cuts=(), delay_s=delay_s)
