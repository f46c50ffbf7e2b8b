"""Answering the page's Camera screen, with the requests that docs/api.md lists."""

import base64
import math
import time
from typing import Any

from launcher.camera import CameraError
from launcher.camera.advice import Advice, advise
from launcher.camera.deck import Lesson, cards_to_teach, deck_path, load_deck
from launcher.camera.hand import PHOTO_SIDE_PX, points, read_hand
from launcher.camera.pictures import Picture, decode_picture, encode_jpeg, scaled
from launcher.camera.reader import Reader
from launcher.camera.teacher import Teacher, has_many_pictures
from launcher.camera.vision import Vision
from launcher.errors import LauncherError, UsageError
from launcher.views.shapes import failure_json
from rules import Refusal
from rules.games import find_rulebook
from rules.parsing.spelling import read_card
from rules.rulebook import Rulebook
from rules.wording import ENGLISH, Message, Translator

Json = dict[str, Any]
_ADVICE_EVERY_S = 1.0  # Advice runs the finder several times.
_LIVE_QUALITY, _THUMBNAIL_QUALITY = 60, 70
_THUMBNAIL_HEIGHT_PX = 96


class SetupRequests:
    """The handler of the Camera screen's requests. Use it from one thread."""

    def __init__(self, vision: Vision) -> None:
        self._vision = vision
        self._advice: list[Advice] = []
        self._advised_s = -math.inf

    def answer(self, what: str, params: Json, language: str = ENGLISH) -> Json:
        translator = Translator(language, shell=False)
        try:
            if what == "view":
                if params.get("checking") == "1":
                    self._vision.check_view()
                return {"ok": True, **self._view(translator)}
            if what == "deck":
                return {"ok": True, **self._deck(_rulebook(params))}
            if what == "hand":
                return {"ok": True, **self._hand(_rulebook(params), params.get("picture"))}
            self._teach(params, language)
        except Refusal as error:
            return dict(failure_json(UsageError.code, translator.say(error.message)))
        except LauncherError as error:
            return dict(failure_json(error.code, translator.say(error.message)))
        except OSError as error:
            return dict(failure_json(CameraError.code, f"The deck cannot be used: {error}"))
        return {"ok": True}

    def progress(self, language: str) -> Json:
        """The health and the state of teaching, without the picture and the advice on it."""
        vision, teacher = self._vision, self._vision.teacher
        teaching = _teaching(teacher, Translator(language, shell=False)) if teacher else None
        return {"health": vision.health, "detail": vision.detail, "teaching": teaching}

    def _view(self, translator: Translator) -> Json:
        picture = self._vision.picture
        if picture is None:
            self._advice, self._advised_s = [], -math.inf
        elif time.monotonic() - self._advised_s >= _ADVICE_EVERY_S:
            self._advice, self._advised_s = advise(picture), time.monotonic()
        return {
            **self.progress(translator.language),
            "decks_version": self._vision.decks_version,
            "picture": None if picture is None else _data_url(encode_jpeg(picture, _LIVE_QUALITY)),
            "advice": [
                {"code": advice.value, "text": translator.say(Message(f"camera.advice.{advice}"))}
                for advice in self._advice
            ],
        }

    def _deck(self, book: Rulebook) -> Json:
        deck = load_deck(deck_path(self._vision.home, book))
        return {
            "lessons": [_lesson(lesson, _thumbnail(lesson.crop)) for lesson in deck.lessons],
            "missing": [str(card) for card in cards_to_teach(deck, book)],
            "left_out": sorted(deck.left_out & book.face.keys()),
            "many_pictures": has_many_pictures(book),
        }

    def _hand(self, book: Rulebook, encoded: Any) -> Json:
        try:
            data = base64.b64decode(encoded, validate=True)
        except (TypeError, ValueError):
            raise UsageError("`picture` must be a picture in base64") from None
        picture = decode_picture(data, "The photograph", PHOTO_SIDE_PX)
        hand = read_hand(Reader(load_deck(deck_path(self._vision.home, book)), book), picture)
        cards = [
            {
                "card": reading.card and str(reading.card),
                "guesses": [str(guess) for guess in reading.guesses],
                "corners": (reading.quad / picture.shape[1::-1]).round(4).tolist(),
            }
            for reading in hand.readings
            if reading.quad is not None
        ]
        return {"cards": cards, "hidden": hand.hidden, "points": points(hand, book)}

    def _teach(self, params: Json, language: str) -> None:
        match params:
            case {"do": "start", "card": str(card)}:
                book = _rulebook(params)
                self._vision.teach(book, read_card(book, card, language)[0])
            case {"do": "start"} if params.get("card") is None:
                self._vision.teach(_rulebook(params))
            case {"do": "skip"}:
                self._vision.skip()
            case {"do": "stop"}:
                self._vision.stop_teaching()
            case {"do": "remove", "lesson": int(lesson)} if not isinstance(lesson, bool):
                self._vision.remove(_rulebook(params), lesson)
            case _:
                raise UsageError("`do` is start, skip, stop, or remove with a `lesson` number")


def _rulebook(params: Json) -> Rulebook:
    game, edition = params.get("game"), params.get("edition")
    if not isinstance(game, str) or not isinstance(edition, str | None):
        raise UsageError("Name a `game`, such as extreme, and if need be its `edition`")
    book = find_rulebook(game, edition)
    if not book.deck:
        raise UsageError(f"{book.name} has no cards to teach")
    return book


def _teaching(teacher: Teacher, translator: Translator) -> Json:
    wanted, last = teacher.wanted, teacher.last
    return {
        "game": teacher.book.name,
        "edition": teacher.book.edition,
        "text": translator.say(teacher.prompt.message),
        "card": str(wanted) if wanted else None,
        "left": teacher.cards_left,
        "any_picture": teacher.wants_any_picture,
        "last": _lesson(last, last.jpeg) if last else None,
    }


def _lesson(lesson: Lesson, jpeg: bytes) -> Json:
    return {"id": lesson.id, "card": str(lesson.card), "picture": _data_url(jpeg)}


def _thumbnail(crop: Picture) -> bytes:
    return encode_jpeg(scaled(crop, _THUMBNAIL_HEIGHT_PX / len(crop)), _THUMBNAIL_QUALITY)


def _data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
