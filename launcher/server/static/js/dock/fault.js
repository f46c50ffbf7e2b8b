// A fault: what to do, and the button that does it.

import { takeTap, tapSends, workSimulator } from "../commands.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { isHeld, lastVerb } from "../store.js";
import { counted } from "../words.js";

const CLEAR_BY_THEMSELVES = ["lid-open", "card-in-slot", "disconnected"];

const button = (label, onclick, kind) =>
  h("button.button", { onclick, class: kind, key: label }, label);

export function faultPanel(state) {
  const { fault, held, sim, by_hand } = state;
  const resumes =
    fault === "stopped" || (!by_hand && (isHeld(state) || !CLEAR_BY_THEMSELVES.includes(fault)));
  const blocked = sim?.lid_open || sim?.sticking_out;
  const toReload = fault === "no-cards" && lastVerb(state) !== "reload";
  const turning = fault === "needs-turning"; // here a number would give the gamble away
  const shown = held > 0 && !turning;
  const unit = state.exact || by_hand ? "card" : "hit";
  const amount = counted(held, unit);
  const shares = Object.entries(state.held_for).map(
    ([player, cards]) => `${counted(cards, unit)} for ${player}`,
  );
  const resume = turning ? "It is turned: throw" : held ? `Resume: throw ${amount}` : "Resume";
  return h(
    "div.fault",
    null,
    h("p", { role: "alert" }, icon("warning"), state.advice),
    shown && shares.length > 0 && h("p.held", null, `Held: ${shares.join("; ")}.`),
    h(
      "div.cures",
      null,
      sim?.lid_open &&
        button("Close the lid", () => takeTap() && workSimulator("lid", "close"), "primary"),
      sim?.sticking_out &&
        button("Pull the card out", () => takeTap() && workSimulator("take"), "primary"),
      sim?.jammed && button("Clear the jam", () => takeTap() && workSimulator("clear")),
      toReload && button("The pile is back in the tray", tapSends("reload"), "primary"),
      resumes && !blocked && button(resume, tapSends("resume"), !toReload && "primary"),
      shown &&
        unit === "card" &&
        button("Drawn by hand", tapSends("resume", "--by-hand"), by_hand && "primary"),
      shown && button("Skip them", tapSends("resume", "--skip")),
    ),
  );
}
