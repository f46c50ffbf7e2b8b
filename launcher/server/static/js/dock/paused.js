// A game that is paused because only one player is left: the ways to go on.

import { sends } from "../commands.js";
import { h } from "../dom.js";
import { sameGame } from "../expected.js";
import { nameTag } from "../names.js";
import { everyoneIn } from "../phrases.js";
import { t } from "../words.js";

const NAME_EM = 7;

export function pausedPanel(state) {
  const comeBack = (name) =>
    h(
      "button.button.primary",
      sends(["join", name], sameGame(state)),
      t("page.player.return"),
      " ",
      nameTag(name, everyoneIn(state), NAME_EM),
    );
  return h(
    "div.panel",
    { key: "paused" },
    h("div.returns", null, Object.keys(state.absent).map(comeBack)),
    h(
      "div.options",
      null,
      h("a.button", { href: "#players" }, t("page.players.newcomer")),
      h("a.button", { href: "#new" }, t("page.new.title")),
    ),
  );
}
