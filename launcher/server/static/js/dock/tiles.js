// The dock's panels for games in which cards are not entered: casual play and the game `dealer`.

import { actionProps, send } from "../commands.js";
import { h } from "../dom.js";
import { sameDeal, sameHand, sameRound } from "../expected.js";
import { icon } from "../icons.js";
import { formatList, t } from "../messages.js";
import { dealtTo } from "../phrases.js";
import { withUnaddedPoints } from "../screens/points.js";
import { canDeal, goTo, notify, store } from "../store.js";
import { claimsOf, wentOutProps } from "./claims.js";
import { askOneOf, askPlayer, askToConfirm } from "./questions.js";

export function twoHitsProps(state) {
  const hit = (name) => send(["hit", name, "--times", 2], sameHand(store.state, name));
  const ask = () => askPlayer(t("page.ask.two-hits"), sameRound(state), ({ can }) => can.hit, hit);
  return actionProps("two hits", ask);
}

const tile = (props, picture, label) =>
  h("button.tile", { ...props, disabled: !props }, picture, label);

function dealTile(state) {
  const deal = () => send(["deal"], sameDeal(state));
  const askToDeal = () =>
    askToConfirm(
      t("page.ask.deal", { whom: dealtTo(state) }),
      sameDeal(state),
      t("page.deal.yes"),
      deal,
    );
  const props = state.can.deal && actionProps("deal?", askToDeal);
  return tile(props, icon("discard-all"), t("page.deal.title"));
}

export function casualPanel(state, book, me) {
  return h(
    "div.moves",
    { key: "casual" },
    tile(twoHitsProps(state), h("b", { "aria-hidden": true }, "+2"), t("page.casual.two-hits")),
    claimsOf(state, book, me).map(({ props, label }) => tile(props, icon("shout"), label)),
    tile(wentOutProps(state), icon("flag"), t("page.casual.out")),
    canDeal(state) && dealTile(state),
  );
}

const DRAW_AMOUNTS = [2, 3, 4, 5];

export function dealerPanel(state) {
  const round = sameRound(state);
  const askHowMany = (player) => {
    const options = DRAW_AMOUNTS.map((value) => ({ value, shown: value }));
    const draw = (cards) => send(["draw", player, "--cards", cards], sameHand(store.state, player));
    askOneOf("numbers", t("page.ask.draw-how-many", { player }), round, options, draw);
  };
  const askWho = () => askPlayer(t("page.ask.draw"), round, ({ can }) => can.draw, askHowMany);
  const unadded = withUnaddedPoints(state);
  const toPoints = actionProps("points", () => goTo("points"));
  return h(
    "div.moves",
    { key: "dealer" },
    tile(actionProps("several", askWho), icon("card"), t("page.dealer.several")),
    tile(toPoints, icon(unadded.length ? "warning" : "chart"), t("page.points.title")),
    unadded.length ? blockedDealTile(unadded) : dealTile(state),
  );
}

/** Dealing would clear points that were typed but not added, so this Deal tile leads to them. */
function blockedDealTile(players) {
  const show = () => {
    goTo("points");
    notify(t("page.points.unadded", { names: formatList(players) }));
  };
  return tile(actionProps("points first", show), icon("discard-all"), t("page.deal.title"));
}
