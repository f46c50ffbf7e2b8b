"""The kinds of question that the table can be asked, and what a press does to each.

On the buttons, a press always means "next", "no" or "one more", and a hold means "this one".
"""

from dataclasses import dataclass, replace
from typing import ClassVar

from rules.refusal import Refusal, refusal
from rules.wording import Message, WordList, Words

BIG_BUTTON = 0
HOLD_S = 1.0
_MOST_COUNTED_IN_ONES = 20  # A wider range is counted in tens and then in ones.


@dataclass(frozen=True)
class Option:
    """A possible answer. `button` is the seat button that picks it at once."""

    value: str | int
    label: Words
    button: int | None = None


YES, NO = Option("yes", Message("ask.yes")), Option("no", Message("ask.no"))


@dataclass(frozen=True)
class Answer:
    """The answer to a question, and the words in which it is read back."""

    value: str | int | tuple[str | int, ...]
    label: Words


_YES_ANSWER = Answer(YES.value, YES.label)


@dataclass(frozen=True)
class Question:
    """A question at one moment. Pressing or typing returns either its next state or its answer."""

    message: Words
    kind: ClassVar[str]  # The API calls the question this.

    @property
    def options(self) -> tuple[Option, ...]:
        return ()

    @property
    def offered(self) -> str | int | None:
        """The answer that holding a button would give now."""
        return None

    def in_full(self) -> Message:
        """The question, and how to answer it."""
        raise NotImplementedError

    def for_phones(self) -> Message:
        """The question, and how to answer it at a table with no buttons."""
        return Message("ask.on-a-phone", question=self.message)

    def in_brief(self) -> Message:
        """The short form that is said after each press."""
        return self.in_full()

    def pressed(self, button: int) -> "Question | Answer":
        return self

    def held(self, button: int) -> "Question | Answer":
        return self

    def typed(self, text: str) -> "Question | Answer":
        return _as_answer(self._find(text, self.options))

    def _find(self, text: str, options: tuple[Option, ...]) -> Option:
        for fold in (str, str.casefold):
            for option in options:
                if fold(str(option.value)) == fold(text):
                    return option
        raise _bad_answer(text, WordList(option.value for option in options))


@dataclass(frozen=True)
class Which(Question):
    """A choice among several options, which are offered one after another."""

    among: tuple[Option, ...]
    place: int = 0

    kind = "which"

    @property
    def options(self) -> tuple[Option, ...]:
        return self.among

    @property
    def offered(self) -> str | int:
        return self.among[self.place].value

    def in_full(self) -> Message:
        if self.place == 0 and all(option.button for option in self.among):
            return Message("ask.who", question=self.message)
        return Message("ask.which", question=self.message, option=self.among[self.place].label)

    def in_brief(self) -> Message:
        return Message("ask.which.next", option=self.among[self.place].label)

    def pressed(self, button: int) -> Question | Answer:
        return self._seat_answer(button) or replace(self, place=(self.place + 1) % len(self.among))

    def held(self, button: int) -> Question | Answer:
        return self._seat_answer(button) or _as_answer(self.among[self.place])

    def _seat_answer(self, button: int) -> Answer | None:
        return next((_as_answer(option) for option in self.among if option.button == button), None)


class Who(Which):
    """A choice of one player."""

    kind = "who"


@dataclass(frozen=True)
class WhoElse(Question):
    """A choice of several seats. Each presses its own button, and holding the big one ends it."""

    among: tuple[Option, ...]
    chosen: tuple[Option, ...] = ()

    DONE = Option("done", Message("ask.who-else.done"))

    kind = "who"

    @property
    def options(self) -> tuple[Option, ...]:
        return (*(option for option in self.among if option not in self.chosen), self.DONE)

    @property
    def offered(self) -> str | int:
        return self.DONE.value

    def in_full(self) -> Message:
        if not self.chosen:
            return Message("ask.who-else", question=self.message)
        return Message("ask.who-else.so-far", players=self._names())

    def pressed(self, button: int) -> Question | Answer:
        return self._with(next((o for o in self.among if o.button == button), None))

    def held(self, button: int) -> Question | Answer:
        return self._with(self.DONE) if button == BIG_BUTTON else self.pressed(button)

    def typed(self, text: str) -> Question | Answer:
        return self._with(self._find(text, (*self.among, self.DONE)))

    def _with(self, added: Option | None) -> Question | Answer:
        if added is self.DONE:
            return Answer(tuple(option.value for option in self.chosen), self._names())
        return replace(self, chosen=tuple(o for o in self.among if o is added or o in self.chosen))

    def _names(self) -> WordList:
        return WordList((option.label for option in self.chosen), "and")


@dataclass(frozen=True)
class HowMany(Question):
    """A number that is counted up by presses, and starts again after `most`."""

    least: int
    most: int
    tens: int = 0
    ones: int = 0
    tens_done: bool = False

    kind = "how-many"

    @property
    def offered(self) -> int:
        return 10 * self.tens + self.ones if self._in_two_steps else self.least + self.ones

    @property
    def _in_two_steps(self) -> bool:
        return self.most - self.least > _MOST_COUNTED_IN_ONES

    @property
    def _at_tens(self) -> bool:
        return self._in_two_steps and not self.tens_done

    def in_full(self) -> Message:
        if self._at_tens:
            return Message("ask.how-many.tens", question=self.message, number=self.offered)
        return Message("ask.how-many", question=self.message, number=self.offered)

    def in_brief(self) -> Message:
        if self.tens_done and not self.ones:
            return Message("ask.how-many.ones", number=self.offered)
        return Message("ask.how-many.next", number=self.offered)

    def pressed(self, button: int) -> Question | Answer:
        if self._at_tens:
            return replace(self, tens=(self.tens + 1) % (self.most // 10 + 1))
        begins_again = self.offered >= self.most or (self.tens_done and self.ones == 9)
        return replace(self, ones=0 if begins_again else self.ones + 1)

    def held(self, button: int) -> Question | Answer:
        if self._at_tens:
            return replace(self, tens_done=True)
        number = max(self.least, self.offered)
        return Answer(number, number)

    def typed(self, text: str) -> Question | Answer:
        if not (text.isdecimal() and len(text) < 10 and self.least <= int(text) <= self.most):
            raise _bad_answer(text, Message("span", first=self.least, last=self.most))
        return Answer(int(text), int(text))


class YesNo(Question):
    """A question to which a hold says yes, and a press says no."""

    kind = "yes-no"

    @property
    def options(self) -> tuple[Option, ...]:
        return YES, NO

    @property
    def offered(self) -> str | int:
        return YES.value

    def in_full(self) -> Message:
        return Message("ask.yes-no", question=self.message)

    def pressed(self, button: int) -> Question | Answer:
        return _as_answer(NO)

    def held(self, button: int) -> Question | Answer:
        return _as_answer(YES)


@dataclass(frozen=True)
class ChanceToCancel(Question):
    """A notice of something that goes ahead, with `answer`, unless a button is touched in time."""

    answer: Answer = _YES_ANSWER

    kind = "cancel"

    def in_full(self) -> Message:
        return Message("ask.cancel", question=self.message)

    def for_phones(self) -> Message:
        return Message("ask.cancel.on-a-phone", question=self.message)

    def typed(self, text: str) -> Question | Answer:
        self._find(text, (YES,))
        return self.answer


class HoldToCancel(ChanceToCancel):
    """A chance to cancel that needs a hold, for moments when people press out of habit."""

    def in_full(self) -> Message:
        return Message("ask.cancel.by-hold", question=self.message)


@dataclass(frozen=True)
class OpenQuestion:
    """The question that the table is being asked. Its `id` is never used again."""

    id: int
    question: Question
    words: Message  # These include how to answer it at this table.


def _as_answer(option: Option) -> Answer:
    return Answer(option.value, option.label)


def _bad_answer(text: str, choices: Words) -> Refusal:
    return refusal("bad-answer", text=text[:40], choices=choices)
