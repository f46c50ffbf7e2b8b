// What a phone that holds a seat shows in place of the table: its player's own big button, the top
// card, and whether it is their turn.

import { actionProps, moveProps, send } from "../commands.js";
import { h } from "../dom.js";
import { sameSeatPress } from "../expected.js";
import { t } from "../messages.js";
import { nameTag } from "../names.js";
import { isOnTurn, leaveSeat } from "../own-seat.js";
import { pendingPenalty, pressLabel } from "../phrases.js";
import { bookOf, countsHands, isHeld, playersOf, store } from "../store.js";
import { pile } from "./table.js";

const NAME_EM = 7.5;

/** Whether somebody must be picked by tapping their seat, for which the table has to be shown. */
export const needsTable = (state) => Boolean(store.question?.players) || state.can.last.length > 0;

export function seatPanel(state, book, seat) {
  const onTurn = isOnTurn(state, seat.name);
  const cards = countsHands(state, book) && t("cards", { count: state.hands[seat.name] });
  return h(
    "section.seat-panel",
    { "aria-label": t("page.sit.mine"), class: onTurn && "on-turn", "data-player": seat.color },
    h("h2", nameTag(seat.name, playersOf(state), NAME_EM), " ", h("small", cards)),
    h("button.button", actionProps("leave seat", leaveSeat), t("page.sit.leave")),
    h("p.your-turn", { role: "status" }, onTurn && t("page.sit.your-turn")),
    h("div.seat-main", state.top && pile(state, book), seatButton(state, seat)),
  );
}

/** Draws the seat's big button. The daemon treats it exactly as a wired one. */
export function seatButton(state, { name, does }) {
  const [label, player] = describePush(state, name, does);
  const onclick = () => does && send(["push-button", name], sameSeatPress(state));
  return h(
    "button.big-button",
    { "aria-disabled": !does, "data-does": does, ...moveProps(`${label} ${player}`, onclick) },
    h("b", label),
    " ",
    nameTag(player, playersOf(state), NAME_EM),
  );
}

/** Returns the button's label, and the player whom pushing it would affect. */
function describePush(state, name, does) {
  const { call } = bookOf(state);
  if (does === "call") return [t("move.uno", { call }), name];
  if (does === "catch") return [t("move.catch"), state.catchable];
  if (does === "answer") return [t("page.asked.answer"), name];
  if (isHeld(state)) return [t("page.bar.throw"), Object.keys(state.held_for)[0] ?? name];
  const penalty = pendingPenalty(state);
  return [pressLabel(penalty?.player === name && penalty), name];
}
