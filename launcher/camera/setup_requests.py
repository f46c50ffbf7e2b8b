"""Answering the page's Camera screen, with the requests that docs/api.md lists."""

import base64
import math
import time
from enum import StrEnum
from typing import Any

import cv2
import numpy as np

from launcher.camera import CameraError
from launcher.camera.deck import Lesson, cards_to_teach, deck_path, load_deck
from launcher.camera.locating import lone_card
from launcher.camera.pictures import Picture, brightness, encode_jpeg, scaled, whiteness
from launcher.camera.quads import CROP_SIZE, Quad, flatten, sides_px, turned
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
_ADVICE_EVERY_S = 1.0  # Advice costs as much as reading a card.
_LIVE_QUALITY, _THUMBNAIL_QUALITY = 60, 70
_THUMBNAIL_HEIGHT_PX = 96
_LEAST_CARD_WIDTH_PX = 70


class Advice(StrEnum):
    """What may be wrong with the camera's view of one card on the mat."""

    TOO_DARK = "too-dark"
    TOO_BRIGHT = "too-bright"
    NO_CARD = "no-card"
    TOO_FAR = "too-far"
    TOO_CLOSE = "too-close"
    OFF_CENTER = "off-center"
    TILTED = "tilted"
    BLURRED = "blurred"
    GLARE = "glare"


def advise(picture: Picture) -> list[Advice]:
    """The problems with the view, most pressing first. A good view has none."""
    if (whiteness(picture) > 245).mean() > 0.4:
        return [Advice.TOO_BRIGHT]
    quad = lone_card(picture)
    if np.percentile(brightness(picture)[::4, ::4], 99.5) < (55 if quad is None else 90):
        return [Advice.TOO_DARK]
    if quad is None:
        return [Advice.NO_CARD]
    problems = _framing(picture, quad) | _print_quality(flatten(picture, quad, CROP_SIZE))
    return [advice for advice in Advice if problems.get(advice)]


def _framing(picture: Picture, quad: Quad) -> dict[Advice, bool]:
    (width, height), size = sides_px(quad), np.array(picture.shape[1::-1])
    sides = np.hypot(*(quad - turned(quad, 1)).T)
    return {
        Advice.TOO_FAR: width < _LEAST_CARD_WIDTH_PX,
        Advice.TOO_CLOSE: height > 0.55 * size.min(),  # There must be room to see a card arrive.
        Advice.OFF_CENTER: bool(np.abs(quad.mean(axis=0) / size - 0.5).max() > 0.2),
        Advice.TILTED: bool((sides / turned(sides)).max() > 1.15),
    }


def _print_quality(crop: Picture) -> dict[Advice, bool]:
    white = whiteness(crop)[6:-6, 6:-6]
    ink, paper = np.percentile(white, (5, 97))
    steps = cv2.morphologyEx(white, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    # Every part of a card has some ink, unless a reflection has washed it out.
    darkest_nearby = cv2.erode(white, np.ones((45, 45), np.uint8))
    return {
        Advice.TOO_BRIGHT: bool(ink > 170),
        Advice.BLURRED: bool(np.percentile(steps, 98) < 0.4 * (paper - ink)),
        Advice.GLARE: bool((darkest_nearby > (ink + paper) / 2).mean() > 0.01),
    }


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
