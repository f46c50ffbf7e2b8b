// Plain scores: a number for each player, to add or to take off. Number pads have no minus key.

import { does, send } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, keepDraft } from "../drafts.js";
import { holds, sameGame } from "../expected.js";
import { icon } from "../icons.js";
import { nameTag } from "../names.js";
import { notify, playersOf, store } from "../store.js";
import { listed, t } from "../words.js";
import { numberInput, signedNumber } from "./fields.js";

const NAME_EM = 7;

// The round's mark would not do, because it also moves when a hand's first points are added.
const sameHandOfCards = (state) => ({ ...sameGame(state), round: state.round });
const draftFor = (player) => `points for ${player}`;
const typedFor = (player) => draftOf(draftFor(player)) ?? "";

/** The players for whom this phone has typed points, and neither added nor taken them off. */
export const withUnaddedPoints = (state) => playersOf(state).filter((one) => typedFor(one).trim());

/** What to say if the next hand, which empties the boxes, was dealt from somewhere else. */
export function pointsLeftBehind(next) {
  const { state } = store;
  if (!state || holds(sameHandOfCards(state), next)) return null;
  const lost = withUnaddedPoints(state).map((player) => `${player} ${typedFor(player).trim()}`);
  return lost.length > 0 && t("page.points.left-behind", { points: listed(lost) });
}

function view(state, book) {
  if (state.paused) return h("p.hint", null, state.prompt);
  if (!book || !state.can.draw.length) return h("p.hint", null, t("page.no-game"));
  return h(
    "div.box.form",
    null,
    playersOf(state).map((player) => row(state, player)),
  );
}

function row(state, player) {
  const typed = typedFor(player);
  const points = signedNumber(typed);
  // The number is for this hand only. If another phone enters it first, it must not count twice.
  const expected = { ...sameHandOfCards(state), scores: { [player]: state.scores[player] } };
  const score = async (change) => {
    if (await send(["score", player, change], expected)) dropDraft(draftFor(player));
  };
  const key = (change, picture, label) => {
    const props = { ...does(label, () => score(change)), "aria-label": label };
    return h("button.button", { ...props, disabled: points === null }, icon(picture));
  };
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter") return;
    if (points === null && typed.trim()) return notify(t("page.player.bad-points"));
    target.closest(".points-row").nextElementSibling?.querySelector("input").focus();
    if (points !== null) score(points);
  };
  const box = numberInput({
    "aria-label": t("page.points.for", { player }),
    enterkeyhint: "enter",
    value: typed,
    oninput: (event) => keepDraft(draftFor(player), event.target.value, expected),
    onkeydown,
  });
  return h(
    "div.points-row",
    { key: player },
    nameTag(player, playersOf(state), NAME_EM),
    h("output", null, t("points", { count: state.scores[player] })),
    box,
    key(-Math.abs(points), "minus", t("page.points.take", { player })),
    key(points, "plus", t("page.points.add", { player })),
  );
}

export const pointsScreen = { title: () => t("page.points.title"), parent: "", view };
