// The scoring panel, where a hand is added up by tapping its cards, typing its points or taking a
// photograph. Several phones can score different hands at once.

import { card } from "../cards.js";
import { actionProps, commandProps, send } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, setStoredDraft } from "../drafts.js";
import { sameEntry, sameRound } from "../expected.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { nameTag, shortName } from "../names.js";
import { PHOTO, photoInput } from "../photo.js";
import { everyoneIn } from "../phrases.js";
import { ownSeat } from "../own-seat.js";
import { loadSetting, saveSetting } from "../storage.js";
import { countsHands, entryOf, goTo, hasLeft, update } from "../store.js";
import { askToConfirm } from "./questions.js";
import { twoHitsProps } from "./tiles.js";

const CHOSEN_HAND = "hand chosen";
const DIGITS = [..."1234567890"];
const MAX_DIGITS = 4;
const NAME_EM = 8;

export const chooseHand = (state, player) => setStoredDraft(CHOSEN_HAND, player, sameRound(state));

/** Returns the player whose hand this phone is scoring. */
export function handBeingScored(state) {
  const { can, entered, phase } = state;
  if (phase !== "score") return undefined;
  if (can.score.includes(draftOf(CHOSEN_HAND))) return draftOf(CHOSEN_HAND);
  const unscored = can.score.filter((name) => entryOf(entered, name) === null);
  // A phone that holds a seat begins with its own player's hand.
  return unscored.find((name) => name === ownSeat(state)?.name) ?? unscored[0] ?? can.score[0];
}

/** Returns how many cards the player should hold, or null if that is not known. */
export const heldBy = (state, book, player) =>
  countsHands(state, book) ? entryOf(state.hands, player) : null;

/** Returns the entry in progress for that hand. Its `keys` are names of faces, or digits. */
function handEntry(state, book) {
  const [player, byPoints] = [handBeingScored(state), loadSetting("by-points", false)];
  const draft = `${byPoints ? "points" : "cards"} of ${player}`;
  const keys = draftOf(draft) ?? [];
  const pointsOf = (key) => book.faces.find(({ name }) => name === key).points;
  const points = byPoints
    ? Number(keys.join(""))
    : keys.reduce((sum, key) => sum + pointsOf(key), 0);
  const held = heldBy(state, book, player);
  const setKeys = (tapped) => {
    chooseHand(state, player);
    setStoredDraft(draft, tapped, sameRound(state));
  };
  return { player, byPoints, draft, keys, points, held, setKeys };
}

export function scoringPanel(state, book) {
  const hand = handEntry(state, book);
  const adds = (key) => ({
    ...actionProps(`${hand.draft} ${key}`, () => hand.setKeys([...hand.keys, key])),
    "data-repeats": true,
  });
  const faceKey = (face) => {
    const times = hand.keys.filter((key) => key === face.name).length || null;
    const props = { ...adds(face.name), "aria-label": face.title, "data-times": times };
    return card("button", book, { face }, props);
  };
  const digitKey = (digit) =>
    h("button.button.digit", { ...adds(digit), disabled: hand.keys.length >= MAX_DIGITS }, digit);
  return h(
    "div.panel.scoring",
    { key: "scoring", class: hand.byPoints && "by-points" },
    absentPlayerButtons(state, hand),
    progress(state, hand),
    h(
      "div.cards",
      { role: "group", "aria-label": t("page.score.keys", { player: hand.player }) },
      hand.byPoints ? DIGITS.map(digitKey) : book.faces.map(faceKey),
      state.has_daemon && photoKey(state, hand),
      extraKey(state, hand),
    ),
    h("div.score-entry", modeSwitch(hand), eraseButton(hand), enterButton(state, hand)),
  );
}

/** The hand is chosen first, since other phones may enter hands while this one takes a picture. */
function photoKey(state, { player }) {
  const props = { "aria-label": t("page.photo.label"), onclick: () => chooseHand(state, player) };
  const input = photoInput(state, player, props);
  return h("label.button.key-card", icon("camera"), t("page.photo.take"), input);
}

/** Whoever left during the scoring has no seat to tap, so their hand is chosen here. */
function absentPlayerButtons(state, { player }) {
  const choice = (name) => {
    const entered = entryOf(state.entered, name);
    return h(
      "button.button",
      {
        ...actionProps(`hand ${name}`, () => chooseHand(state, name)),
        "aria-pressed": name === player,
      },
      nameTag(name, everyoneIn(state), NAME_EM),
      " ",
      h("span.detail", entered === null ? t("page.players.away") : `✓ ${entered}`),
    );
  };
  const names = state.can.score.filter((name) => hasLeft(state, name));
  return names.length > 0 && h("div.absent-players", names.map(choice));
}

/**
 * Draws the key after the cards. A player who left may have taken their cards along, so their hand
 * can be skipped. Anybody else may still be owed hits from the round's last card.
 */
function extraKey(state, { player }) {
  const key = (props, label) => h("button.button.key-card", props, label);
  if (!hasLeft(state, player)) {
    return state.can.hit.length > 0 && key(twoHitsProps(state), t("page.score.late-hit"));
  }
  const skips = commandProps(["score", player, 0], sameEntry(state, "entered", player));
  return entryOf(state.entered, player) === null && key(skips, t("page.score.skip"));
}

function progress(state, { player, byPoints, keys, held }) {
  const tapped = held
    ? t("page.score.so-far", { tapped: keys.length, count: held })
    : t("cards", { count: keys.length });
  const hint = byPoints ? t("page.score.type") : keys.length || held ? tapped : t("page.score.tap");
  return h("output.progress", nameTag(player, everyoneIn(state), NAME_EM), " ", h("span", hint));
}

function modeSwitch({ byPoints }) {
  const onclick = () => {
    saveSetting("by-points", !byPoints);
    update();
  };
  return h(
    "button.button.mode",
    { onclick },
    byPoints ? t("page.score.by-cards") : t("page.score.by-points"),
  );
}

function eraseButton({ keys, setKeys }) {
  const onclick = () => setKeys(keys.slice(0, -1));
  const props = {
    onclick,
    "aria-label": t("page.score.erase"),
    disabled: !keys.length,
    "data-repeats": true,
  };
  return h("button.icon-button", props, icon("erase"));
}

export function enterButton(state, { player, byPoints, draft, keys, points, held }) {
  const expected = sameEntry(state, "entered", player);
  const enter = async () => {
    if (!(await send(["score", player, points], expected))) return;
    dropDraft(draft);
    if (draftOf(CHOSEN_HAND) === player) dropDraft(CHOSEN_HAND);
  };
  const before = entryOf(state.entered, player);
  const isMiscounted = !byPoints && held && held !== keys.length;
  const [count, tapped] = [held, keys.length];
  const warnings = [
    before !== null && t("page.score.entered", { player, points: t("points", { count: before }) }),
    isMiscounted &&
      (draft === PHOTO
        ? t("page.photo.miscounted", { player, count, tapped })
        : t("page.score.miscounted", { player, count, tapped })),
  ].filter(Boolean);
  const yes =
    before === null ? t("page.score.anyway", { points }) : t("page.score.replace", { points });
  const askFirst = () => {
    askToConfirm(warnings.join(" "), expected, yes, enter);
    goTo(""); // Questions are asked in the dock, which the photograph's screen hides.
  };
  return h(
    "button.button.primary.enter",
    {
      ...actionProps(`score ${player}`, warnings.length ? askFirst : enter),
      disabled: !keys.length,
    },
    h("b", t("page.score.enter", { points })),
    " ",
    h("span.name", t("page.score.for", { player: shortName(player, everyoneIn(state), NAME_EM) })),
  );
}
