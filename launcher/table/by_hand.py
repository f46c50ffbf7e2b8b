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


def as_task(job: Job) -> Task:
    """A job as people do it. The task's player is empty if the job is for nobody."""
    if job.cards_are_presses:
        return Task(job.player or "", hits=job.cards, until_cards=job.until_cards)
    return Task(job.player or "", cards=job.cards)


def instructions(tasks: Iterable[Task]) -> Iterator[BaseEvent]:
    """The events that ask for these tasks. Players with the same task share an event."""
    groups: dict[Task, list[str]] = {}
    for task in tasks:
        groups.setdefault(replace(task, player=""), []).append(task.player)
    for task, names in groups.items():
        players = tuple(filter(None, names))
        if task.hits:
            yield events.PressByHand(players, task.hits, task.until_cards)
        else:
            yield events.TakeByHand(players, task.cards)


def with_tasks(earlier: Sequence[Task], added: Sequence[Task]) -> tuple[Task, ...]:
    """Add to what people owe. Presses add up, and new draws replace earlier ones."""
    has_draws = any(task.cards for task in added)
    owed = [task for task in earlier if task.hits or not has_draws]
    for task in added:
        same = _plain_presses(owed, task.player)
        if same and task.hits and not task.until_cards:
            owed[owed.index(same)] = replace(same, hits=same.hits + task.hits)
        elif task.player:
            owed.append(task)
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


def _plain_presses(tasks: Iterable[Task], player: str | None) -> Task | None:
    return next((t for t in tasks if t.player == player and t.hits and not t.until_cards), None)


# After any of these events, the cards are taken to have been returned.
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
