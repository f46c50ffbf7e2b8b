// Play with no referee: only hits, and who went out.

import { send, takeTap } from "../commands.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { dealtTo } from "../words.js";
import { askPlayer, askToConfirm } from "./questions.js";

export function askForTwoHits(can) {
  askPlayer("Two hits for whom?", can.hit, (name) => send(["hit", name, "--times", 2]));
}

export function casualPanel(state, book) {
  const { can } = state;
  const tile = (picture, label, ask) =>
    h("button.tile", { onclick: () => takeTap() && ask() }, picture, label);
  const about = (title, verb) => () => askPlayer(title, can[verb], (name) => send([verb, name]));
  const deal = () => askToConfirm(`Deal ${dealtTo(state)}?`, "Yes, deal", () => send(["deal"]));
  return h(
    "div.tiles.moves",
    { key: "casual" },
    tile(h("b", null, "+2"), "Two hits", () => askForTwoHits(can)),
    tile(icon("shout"), "Catch", about(`Who forgot to call ${book.call}?`, "catch")),
    tile(icon("flag"), "Went out", about("Who went out?", "out")),
    can.deal && tile(icon("discard-all"), "Deal", deal),
  );
}
