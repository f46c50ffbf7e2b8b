// Adding up a loser's hand by tapping its cards, or typing its points. Each phone can do a
// different hand.

import { card } from "../cards.js";
import { does, send, sends } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, keepDraft } from "../drafts.js";
import { sameEntry, sameRound } from "../expected.js";
import { icon } from "../icons.js";
import { nameTag, shortName } from "../names.js";
import { everyoneIn } from "../phrases.js";
import { recall, remember } from "../prefs.js";
import { countsHands, entryOf, update } from "../store.js";
import { t } from "../words.js";
import { asksForTwoHits } from "./casual.js";
import { askToConfirm } from "./questions.js";

const CHOSEN = "hand chosen";
const DIGITS = [..."1234567890"];
const MOST_DIGITS = 4;
const NAME_EM = 8;

export const chooseHand = (state, player) => keepDraft(CHOSEN, player, sameRound(state));
const hasLeft = (state, player) => Object.hasOwn(state.absent, player);

/** Whose hand this phone is scoring. */
export function handBeingScored({ can, entered, phase }) {
  if (phase !== "score") return undefined;
  if (can.score.includes(draftOf(CHOSEN))) return draftOf(CHOSEN);
  return can.score.find((name) => entryOf(entered, name) === null) ?? can.score[0];
}

/** The keys tapped so far for that hand: the names of faces, or digits. */
function tally(state, book) {
  const [player, byPoints] = [handBeingScored(state), recall("by-points", false)];
  const draft = `${byPoints ? "points" : "cards"} of ${player}`;
  const keys = draftOf(draft) ?? [];
  const pointsOf = (key) => book.faces.find(({ name }) => name === key).points;
  const points = byPoints
    ? Number(keys.join(""))
    : keys.reduce((sum, key) => sum + pointsOf(key), 0);
  const held = countsHands(state, book) ? entryOf(state.hands, player) : null;
  const setKeys = (tapped) => {
    chooseHand(state, player);
    keepDraft(draft, tapped, sameRound(state));
  };
  return { player, byPoints, draft, keys, points, held, setKeys };
}

export function scoringPanel(state, book) {
  const hand = tally(state, book);
  const adds = (key) => ({
    ...does(`${hand.draft} ${key}`, () => hand.setKeys([...hand.keys, key])),
    "data-repeats": true,
  });
  const faceKey = (face) => {
    const times = hand.keys.filter((key) => key === face.name).length || null;
    const props = { ...adds(face.name), "aria-label": face.title, "data-times": times };
    return card("button", book, { face }, props);
  };
  const digitKey = (digit) =>
    h(
      "button.button.digit",
      { ...adds(digit), disabled: hand.keys.length >= MOST_DIGITS },
      digit,
    );
  return h(
    "div.panel.scoring",
    { key: "scoring", class: hand.byPoints && "by-points" },
    leavers(state, hand),
    progress(state, hand),
    h(
      "div.cards",
      { role: "group", "aria-label": t("page.score.keys", { player: hand.player }) },
      hand.byPoints ? DIGITS.map(digitKey) : book.faces.map(faceKey),
      lastKey(state, hand),
    ),
    h("div.sum", null, modeSwitch(hand), eraser(hand), enterButton(state, hand)),
  );
}

/** Whoever left during the scoring has no seat to tap, so their hand is chosen here. */
function leavers(state, { player }) {
  const choice = (name) => {
    const entered = entryOf(state.entered, name);
    return h(
      "button.button",
      { ...does(`hand ${name}`, () => chooseHand(state, name)), "aria-pressed": name === player },
      nameTag(name, everyoneIn(state), NAME_EM),
      " ",
      h("span.detail", null, entered === null ? t("page.players.away") : `✓ ${entered}`),
    );
  };
  const names = state.can.score.filter((name) => hasLeft(state, name));
  return names.length > 0 && h("div.leavers", null, names.map(choice));
}

/** A leaver may have taken their cards away, and anybody else may still be due a hit. */
function lastKey(state, { player }) {
  const key = (props, label) => h("button.button.key-card", props, label);
  if (!hasLeft(state, player)) {
    return state.can.hit.length > 0 && key(asksForTwoHits(state), t("page.score.late-hit"));
  }
  const skips = sends(["score", player, 0], sameEntry(state, "entered", player));
  return entryOf(state.entered, player) === null && key(skips, t("page.score.skip"));
}

function progress(state, { player, byPoints, keys, held }) {
  const tapped = held
    ? t("page.score.so-far", { tapped: keys.length, count: held })
    : t("cards", { count: keys.length });
  const hint = byPoints ? t("page.score.type") : keys.length || held ? tapped : t("page.score.tap");
  return h(
    "output.progress",
    null,
    nameTag(player, everyoneIn(state), NAME_EM),
    " ",
    h("span", null, hint),
  );
}

function modeSwitch({ byPoints }) {
  const onclick = () => {
    remember("by-points", !byPoints);
    update();
  };
  return h(
    "button.button.mode",
    { onclick },
    byPoints ? t("page.score.by-cards") : t("page.score.by-points"),
  );
}

function eraser({ keys, setKeys }) {
  const onclick = () => setKeys(keys.slice(0, -1));
  const props = {
    onclick,
    "aria-label": t("page.score.erase"),
    disabled: !keys.length,
    "data-repeats": true,
  };
  return h("button.icon-button", props, icon("erase"));
}

function enterButton(state, { player, byPoints, draft, keys, points, held }) {
  const expected = sameEntry(state, "entered", player);
  const enter = async () => {
    if (!(await send(["score", player, points], expected))) return;
    dropDraft(draft);
    if (draftOf(CHOSEN) === player) dropDraft(CHOSEN);
  };
  const before = entryOf(state.entered, player);
  const isMiscounted = !byPoints && held && held !== keys.length;
  const doubts = [
    before !== null && t("page.score.entered", { player, points: t("points", { count: before }) }),
    isMiscounted && t("page.score.miscounted", { player, count: held, tapped: keys.length }),
  ].filter(Boolean);
  const yes =
    before === null ? t("page.score.anyway", { points }) : t("page.score.replace", { points });
  const askFirst = () => askToConfirm(doubts.join(" "), expected, yes, enter);
  return h(
    "button.button.primary.enter",
    { ...does(`score ${player}`, doubts.length ? askFirst : enter), disabled: !keys.length },
    h("b", null, t("page.score.enter", { points })),
    " ",
    h(
      "span.name",
      null,
      t("page.score.for", { player: shortName(player, everyoneIn(state), NAME_EM) }),
    ),
  );
}
