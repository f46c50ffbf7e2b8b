// A game whose cards the Launcher does not know: dealing, drawing, and the way to the points.

import { does, send } from "../commands.js";
import { h } from "../dom.js";
import { sameHand, sameRound } from "../expected.js";
import { icon } from "../icons.js";
import { withUnaddedPoints } from "../screens/points.js";
import { goTo, notify, store } from "../store.js";
import { listed, t } from "../words.js";
import { dealTile, tile } from "./casual.js";
import { askOneOf, askPlayer } from "./questions.js";

const SEVERAL = [2, 3, 4, 5];

export function dealerPanel(state) {
  const round = sameRound(state);
  const askHowMany = (player) => {
    const options = SEVERAL.map((value) => ({ value, shown: value }));
    const draw = (cards) => send(["draw", player, "--cards", cards], sameHand(store.state, player));
    askOneOf("numbers", t("page.ask.draw-how-many", { player }), round, options, draw);
  };
  const askWho = () => askPlayer(t("page.ask.draw"), round, ({ can }) => can.draw, askHowMany);
  const unadded = withUnaddedPoints(state);
  const toPoints = does("points", () => goTo("points"));
  return h(
    "div.moves",
    { key: "dealer" },
    tile(does("several", askWho), icon("card"), t("page.dealer.several")),
    tile(toPoints, icon(unadded.length ? "warning" : "chart"), t("page.points.title")),
    unadded.length ? pointsFirst(unadded) : dealTile(state),
  );
}

/** The next hand would empty the boxes, so Deal leads to the points that still wait in them. */
function pointsFirst(players) {
  const show = () => {
    goTo("points");
    notify(t("page.points.unadded", { names: listed(players) }));
  };
  return tile(does("points first", show), icon("discard-all"), t("page.deal.title"));
}
