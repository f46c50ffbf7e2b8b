// Whatever can be claimed or must be done besides playing a card, shown only while it applies.

import { tapSends } from "../commands.js";
import { h } from "../dom.js";
import { isHeld } from "../store.js";
import { dealtTo } from "../words.js";

export function calls(state, book) {
  const { can } = state;
  const chip = (kind, label, detail, ...words) =>
    h(
      "button.chip",
      { class: kind, key: words.join(" "), onclick: tapSends(...words) },
      h("b", null, label),
      " ",
      h("bdi.name", null, detail),
    );
  const flows = !isHeld(state);
  const keep = state.phase === "drawn" ? "Keep it" : "Keep all";
  const refereed = book.refereed && [
    flows && can.keep && chip("go", keep, state.turn, "keep"),
    can.uno.map((name) => chip("call", `${book.call}!`, name, "uno", name)),
    can.catch.map((name) => chip("catch", "Catch", name, "catch", name)),
    flows && can["own-up"].map((name) => chip("ask", "Own up", name, "own-up", name)),
    flows && can.deal && chip("go", "Deal", dealtTo(state), "deal"),
  ];
  const reload = flows && state.reload && chip("ask", "Reload", "then tap", "reload");
  return h("div.calls", null, refereed, reload);
}
