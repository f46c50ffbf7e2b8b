// The points screen of the game `dealer`. Each player has a box with buttons to add and to
// subtract, because a phone's number pad has no minus key.

import { actionProps, send } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, setStoredDraft } from "../drafts.js";
import { matchesState, sameGame } from "../expected.js";
import { icon } from "../icons.js";
import { formatList, t } from "../messages.js";
import { nameTag } from "../names.js";
import { notify, playersOf, store } from "../store.js";
import { numberInput, signedNumber } from "./fields.js";

const NAME_EM = 7;

// `sameRound` cannot be used here, because it also changes when a hand's first points are added.
const sameDealtHand = (state) => ({ ...sameGame(state), round: state.round });
const draftFor = (player) => `points for ${player}`;
const typedFor = (player) => draftOf(draftFor(player)) ?? "";

/** Returns the players whose points were typed on this phone, but not yet added or subtracted. */
export const withUnaddedPoints = (state) => playersOf(state).filter((one) => typedFor(one).trim());

/** Returns a notice if another phone dealt the next hand, which clears the points typed here. */
export function lostPointsMessage(next) {
  const { state } = store;
  if (!state || matchesState(sameDealtHand(state), next)) return null;
  const lost = withUnaddedPoints(state).map((player) => `${player} ${typedFor(player).trim()}`);
  return lost.length > 0 && t("page.points.left-behind", { points: formatList(lost) });
}

function view(state, book) {
  if (state.paused) return h("p.hint", state.prompt);
  if (!book || !state.can.draw.length) return h("p.hint", t("page.no-game"));
  return h(
    "div.box.form",
    playersOf(state).map((player) => row(state, player)),
  );
}

function row(state, player) {
  const typed = typedFor(player);
  const points = signedNumber(typed);
  // The number is for this hand only. If another phone enters it first, it must not count twice.
  const expected = { ...sameDealtHand(state), scores: { [player]: state.scores[player] } };
  const score = async (change) => {
    if (await send(["score", player, change], expected)) dropDraft(draftFor(player));
  };
  const key = (change, picture, label) => {
    const props = { ...actionProps(label, () => score(change)), "aria-label": label };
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
    oninput: (event) => setStoredDraft(draftFor(player), event.target.value, expected),
    onkeydown,
  });
  return h(
    "div.points-row",
    { key: player },
    nameTag(player, playersOf(state), NAME_EM),
    h("output", t("points", { count: state.scores[player] })),
    box,
    key(-Math.abs(points), "minus", t("page.points.take", { player })),
    key(points, "plus", t("page.points.add", { player })),
  );
}

export const pointsScreen = { title: () => t("page.points.title"), parent: "", view };
