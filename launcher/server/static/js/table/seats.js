// The players' seats around the table. What a tap on a seat does depends on the state of the game.

import { actionProps, commandProps } from "../commands.js";
import { chooseHand, handBeingScored } from "../dock/scoring.js";
import { h } from "../dom.js";
import { sameHand, sameRound } from "../expected.js";
import { icon } from "../icons.js";
import { formatDrinks, t } from "../messages.js";
import { shortName, widthEm } from "../names.js";
import { keepsPoints, pendingPenalty } from "../phrases.js";
import { showPlayer } from "../screens/player.js";
import { cardsReceived, countsHands, entryOf, lastEvent, playersOf, store } from "../store.js";

const SMALLEST_NAME_PX = 11;
const ROOM_FOR_TWO_FIGURES_PX = 92;
const BADGE_NAME_EM = { wide: 7, narrow: 3.9 };
const MAX_SEATS_WITH_GAPS = 6; // With more seats, a phone has no room for badges between them.

export function seats(state, book, { seat, places, unit }) {
  const players = playersOf(state);
  const scored = book && store.screen !== "tv" && handBeingScored(state);
  const isWide = seat.width >= ROOM_FOR_TWO_FIGURES_PX;
  const room = seat.width - 0.5 * unit;
  const view = ({ name, color }, place) => {
    const { verb, props, wanted } = seatAction(state, name);
    const { x, y } = places[place];
    const mark = badge(state, name, BADGE_NAME_EM[isWide ? "wide" : "narrow"]);
    const onTurn = name === (state.winner ?? state.owes?.player ?? state.turn ?? scored);
    const described = [name, ...spokenFacts(state, book, name), mark?.words]
      .filter(Boolean)
      .join(", ");
    const size = Math.max(
      SMALLEST_NAME_PX,
      0.66 * unit,
      Math.min(Math.max(12, 0.88 * unit), room / widthEm(name)),
    );
    return h(
      "button.seat",
      {
        ...props,
        class: [onTurn && "on-turn", wanted && "may-answer", y < 0 && "far"],
        "aria-label": `${verb}: ${described}`,
        "aria-current": onTurn || null,
        "data-player": color,
        vars: { x: `${x}px`, y: `${y}px`, "name-size": `${size}px` },
      },
      h("bdi.name", shortName(name, players, (room + 0.5) / size)),
      h("span.figures", figures(state, book, name, isWide)),
      mark && h("span.badge", { class: mark.kind, key: mark.kind }, mark.shown),
    );
  };
  return h(
    "div.seats",
    { class: !isWide && players.length > MAX_SEATS_WITH_GAPS && "tight" },
    state.seats.map(view),
  );
}

function seatAction(state, name) {
  const { question } = store;
  const { can } = state;
  if (store.screen === "tv")
    return { verb: t("page.seat.watch"), props: { "aria-disabled": true } };
  if (question) {
    const wanted = question.players?.(state).includes(name);
    const props = actionProps(`${question.title} ${name}`, () => wanted && question.answer(name));
    return { verb: t("page.seat.choose"), wanted, props: { ...props, "aria-disabled": !wanted } };
  }
  if (can.last.includes(name)) {
    return {
      verb: t("page.seat.last"),
      wanted: true,
      props: commandProps(["last", name], sameRound(state)),
    };
  }
  if (can.draw.includes(name)) {
    return {
      verb: t("page.seat.draw"),
      props: commandProps(["draw", name], sameHand(state, name)),
    };
  }
  if (can.score.includes(name)) {
    return {
      verb: t("page.seat.score"),
      props: actionProps(`hand ${name}`, () => chooseHand(state, name)),
    };
  }
  if (can.hit.includes(name)) {
    return { verb: t("page.seat.hit"), props: commandProps(["hit", name], sameHand(state, name)) };
  }
  return {
    verb: t("page.seat.edit"),
    props: actionProps(`player ${name}`, () => showPlayer(name)),
  };
}

function spokenFacts(state, book, name) {
  return [
    countsHands(state, book) && t("cards", { count: state.hands[name] }),
    keepsPoints(state) && t("points", { count: state.scores[name] }),
    book.has_drinks && formatDrinks(state, state.drinks[name]),
    entryOf(state.gentle, name) && t("terms.gentle", { count: state.gentle[name] }),
  ];
}

/** Draws a seat's card count, points and drinks. Each number has an icon or a unit beside it. */
function figures(state, book, name, isWide) {
  const [cards, isCounted] = [state.hands[name], countsHands(state, book)];
  const points = t("page.seat.points", { count: state.scores[name] });
  return [
    isCounted && h("b.hand", { class: cards === 1 && "last-card" }, h("i.card-back"), cards),
    keepsPoints(state) && (isWide || !isCounted) && h("span.points", points),
    book.has_drinks && h("span.drinks", icon("shot"), state.drinks[name]),
    entryOf(state.gentle, name) && h("span.drinks", icon("gentle")),
  ];
}

function badge(state, name, nameEm) {
  const textBadge = (kind, words) => ({ kind, shown: words, words });
  const penalty = pendingPenalty(state);
  const putBack = entryOf(state.put_back, name);
  const passed = lastEvent(state, "hands-passed")?.receivers ?? {};
  const receiver = entryOf(state.give_back, name) ?? entryOf(passed, name);
  const entered = entryOf(state.entered, name);
  const received = cardsReceived(state).get(name);
  if (putBack && state.counted)
    return textBadge("task", t("page.seat.put-back", { count: putBack }));
  if (receiver) {
    const shown = [icon("right"), shortName(receiver, playersOf(state), nameEm)];
    return { kind: "task", shown, words: t("page.seat.gives", { receiver }) };
  }
  if (name === state.winner)
    return { kind: "crown", shown: icon("crown"), words: t("page.seat.winner") };
  if (penalty?.player === name) return textBadge("debt", penalty.words);
  if (name === state.went_out) return textBadge("gold", t("page.seat.out"));
  if (state.phase === "score" && entered !== null) {
    return {
      kind: "entered",
      shown: `✓ ${entered}`,
      words: t("page.seat.entered", { points: entered }),
    };
  }
  if (received) return { kind: "got", shown: `+${received}` };
  if (received === 0 && !state.busy && !state.held)
    return { kind: "safe", shown: t("page.seat.missed") };
  return state.phase === "start" && name === state.dealer
    ? textBadge("plain", t("page.seat.dealer"))
    : null;
}
