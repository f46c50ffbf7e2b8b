"""What people must do by hand: jobs that a build cannot do, and returning cards after an undo."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from launcher.config.settings import Settings
from launcher.machine.jobs import Job, Task
from launcher.table import events
from rules.common_moves import HitSeat, Move, Press
from rules.events import BaseEvent, HandScored, Played, Renamed, RoundStarted, Started


def is_for_people(job: Job, settings: Settings) -> bool:
    """Whether a job is left to people, on a build where they draw cards themselves."""
    # With no sensor, only people can see when cards come.
    needs_person_to_watch = job.until_cards and not settings.counts_cards
    return needs_person_to_watch or not (job.cards_are_presses and settings.has_wires)


def merged(jobs: Sequence[Job]) -> list[Job]:
    """Merge jobs into one for each player and move. "Press until cards come" is one press."""
    cards = Counter[Job]()
    for job in jobs:
        cards[replace(job, cards=0, landed=0)] += job.cards
    return [
        replace(job, cards=1 if job.cards_are_presses and job.until_cards else total)
        for job, total in cards.items()
        if total
    ]


def instructions(jobs: Sequence[Job]) -> Iterator[BaseEvent]:
    """The events that ask for these jobs. Players with the same job share an event."""
    groups: dict[tuple[bool | None, int, bool], tuple[str, ...]] = {}
    for job in jobs:
        task = job.cards_are_presses, job.cards, job.until_cards
        groups[task] = groups.get(task, ()) + ((job.player,) if job.player else ())
    for (presses, amount, until_cards), players in groups.items():
        if presses:
            yield events.PressByHand(players, amount, until_cards)
        else:
            yield events.TakeByHand(players, amount)


def with_tasks(tasks: Sequence[Task], jobs: Iterable[Job]) -> tuple[Task, ...]:
    """Add these jobs to what people owe. Presses add up, and new draws replace earlier ones."""
    owed = list(tasks)
    jobs = list(jobs)
    if any(not job.cards_are_presses for job in jobs):
        owed = [task for task in owed if task.hits]
    for job in jobs:
        if job.player and job.cards_are_presses:
            task = Task(job.player, hits=job.cards, until_cards=job.until_cards)
            same = _plain_presses(owed, job.player)
            if same and not job.until_cards:
                owed[owed.index(same)] = replace(same, hits=same.hits + job.cards)
            else:
                owed.append(task)
        elif job.player:
            owed.append(Task(job.player, cards=job.cards))
    return tuple(owed)


def still_owed(
    tasks: Sequence[Task], move: Move, outcome: Iterable[object], *, refereed: bool
) -> tuple[Task, ...]:
    """What people still owe after a move with this outcome."""
    if not tasks:
        return ()
    owed = list(tasks)
    if isinstance(move, HitSeat) and not refereed:
        owed = []  # In casual play, a hit shows that a card has been played.
    elif isinstance(move, Press):
        owed = [task for task in owed if task.hits]
        if made := _plain_presses(owed, move.by):
            place = owed.index(made)
            owed[place : place + 1] = [replace(made, hits=made.hits - 1)] if made.hits > 1 else []
    for event in outcome:
        match event:
            case Played() | Started() | RoundStarted():
                owed = []
            case HandScored(player):
                owed = [task for task in owed if task.player != player]
            case Renamed(old, new):
                owed = [replace(task, player=new) if task.player == old else task for task in owed]
    return tuple(owed)


def reminders(tasks: Iterable[Task]) -> Iterator[BaseEvent]:
    """The instructions for what is still owed."""
    return instructions(
        [
            Job(
                "hit" if task.hits else "throw",
                task.hits or task.cards,
                task.player,
                until_cards=task.until_cards,
                cards_are_presses=task.hits > 0,
            )
            for task in tasks
        ]
    )


def _plain_presses(tasks: Iterable[Task], player: str | None) -> Task | None:
    return next((t for t in tasks if t.player == player and t.hits and not t.until_cards), None)


_PLAY_GOES_ON = (
    *(events.TasksDone, events.GameStarted, events.GameEnded, events.HitBegun, events.ThrowBegun),
    *(events.PressByHand, events.PressReported, events.TakeByHand),
    *(Played, Started, RoundStarted),
)


@dataclass(frozen=True)
class PendingCardReturns:
    """What undos have left to do: cards to put back by player, and hands to give back."""

    put_back: Mapping[str, int]
    give_back: Mapping[str, str]  # It maps each giver to the player who gets their hand.

    def after(self, event: BaseEvent) -> "PendingCardReturns":
        if isinstance(event, events.PutBack):
            cards = self.put_back.get(event.player, 0) + event.cards
            return replace(self, put_back={**self.put_back, event.player: cards})
        if isinstance(event, events.GivenBack):
            first, then = self.give_back, event.receivers
            ends = {g: then.get(first.get(g, g), first.get(g, g)) for g in {**first, **then}}
            return replace(self, give_back={g: to for g, to in ends.items() if g != to})
        if isinstance(event, Renamed):
            return self._renamed(event.old, event.player)
        if isinstance(event, events.Undone) and event.what.id == "undo.rename":
            return self._renamed(str(event.what.params["name"]), str(event.what.params["player"]))
        return PendingCardReturns({}, {}) if isinstance(event, _PLAY_GOES_ON) else self

    def _renamed(self, old: str, new: str) -> "PendingCardReturns":
        def name(player: str) -> str:
            return new if player == old else player

        return PendingCardReturns(
            {name(player): cards for player, cards in self.put_back.items()},
            {name(giver): name(receiver) for giver, receiver in self.give_back.items()},
        )
