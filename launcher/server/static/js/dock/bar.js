// The bottom bar, on every screen: the menu, Undo, the big button and Stop.

import { tapSends } from "../commands.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { stop } from "../stop.js";
import { goTo, isHeld, nextPlayer, store } from "../store.js";
import { counted, debtOf } from "../words.js";

export function bar(state) {
  const stopAndShow = () => {
    stop();
    if (store.screen !== "tv") goTo(""); // where Resume is
  };
  return h(
    "nav.bar",
    { "aria-label": "Always in reach" },
    h("a.key", { href: "#menu" }, icon("menu"), "Menu"),
    h(
      "button.key",
      {
        disabled: !state.undo,
        title: state.undo && `Undo: ${state.undo}`,
        onclick: tapSends("undo"),
      },
      icon("undo"),
      "Undo",
    ),
    store.screen ? h("a.button.back", { href: "#" }, "Back to the table") : bigButton(state),
    h("button.key.stop", { onclick: stopAndShow }, icon("stop"), "Stop"),
  );
}

function bigButton(state) {
  const debt = debtOf(state);
  const moves = state.can.press && !state.fault;
  const throwsHeld = isHeld(state) && state.fault !== "stopped" && !state.by_hand;
  const ready = (moves || throwsHeld) && !state.busy;
  const takesAll = moves && debt && debt.unit !== "hit";
  const player = moves && (debt?.player ?? presser(state) ?? state.facing);
  return h(
    "button.big-button",
    { "aria-disabled": !ready, onclick: ready ? tapSends("press") : null },
    h("b", null, takesAll ? `Take ${counted(debt.amount, debt.noun)}` : "Press"),
    " ",
    player && h("bdi.name", null, player),
  );
}

/** After a draw, a press says that the card was kept, and is the next player's. */
function presser(state) {
  return state.phase === "drawn" ? nextPlayer(state) : state.turn;
}
