// One person: their cards, points, name and hits, and taking a break.

import { does, send, sends } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, setDraft } from "../drafts.js";
import { sameEntry, sameGame } from "../expected.js";
import { namesIn, objectionTo, shortName } from "../names.js";
import { everyoneIn, keepsPoints } from "../phrases.js";
import { countsHands, entryOf, goTo, notify, store } from "../store.js";
import { t } from "../words.js";
import {
  askingFirst,
  LONGEST_NAME,
  numberInput,
  option,
  signedNumber,
  stepper,
  stopAsking,
  textInput,
} from "./fields.js";

const TITLE_EM = 12;
const edited = new Set(); // the drafts of corrections that were begun on this visit
let player = "";

/** The name is in the address, so that a reload and the browser's Back show the same person. */
const addressOf = (name) => `player?${new URLSearchParams({ name })}`;

export const showPlayer = (name) => goTo(addressOf(name));

/** A correction that was left unsaved must not pass for the real value on a later visit. */
function open(parameters) {
  player = parameters.get("name") ?? "";
  if (!player) location.replace("#players");
  edited.forEach((draft) => dropDraft(draft));
  edited.clear();
  stopAsking();
}

function view(state, book) {
  if (!everyoneIn(state).includes(player)) return h("p.hint", null, t("page.player.gone"));
  if (Object.hasOwn(state.absent, player)) return onABreak(state);
  const leave = () => send(["leave", player], sameGame(state));
  const counted = countsHands(state, book) && player !== state.went_out && !state.winner;
  return [
    h(
      "div.box.form",
      null,
      counted && cardsRow(state),
      keepsPoints(state) && pointsRow(state),
      nameRow(state),
      state.exact && !book.draws_exactly && gentleRows(state),
    ),
    counted && state.estimated && h("p.hint", null, t("page.player.estimates")),
    !state.winner && [
      h("p.hint", null, t("page.player.keeps-points")),
      askingFirst(t("page.player.leave"), t("page.player.leave-yes"), sameGame(state), leave),
    ],
  ];
}

function onABreak(state) {
  return [
    h("p", null, t("page.players.away")),
    !state.winner &&
      h("button.button.primary", sends(["join", player], sameGame(state)), t("page.player.return")),
    h("div.box.form", null, keepsPoints(state) && pointsRow(state), nameRow(state)),
  ];
}

/**
 * A value, and Save. The edit is dropped if the real value changes meanwhile.
 * `editor(shown, edit)` draws the field, and `save(edited)` resolves to whether that worked.
 */
function correction(label, value, expected, editor, save) {
  const draft = `${label} of ${player}`;
  const shown = draftOf(draft) ?? value;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await save(shown)) dropDraft(draft);
  };
  const edit = (changed) => {
    edited.add(draft);
    setDraft(draft, changed, expected);
  };
  const props = {
    ...does(draft),
    disabled: shown === value,
    "aria-label": t("page.player.save-what", { what: label }),
  };
  return h(
    "form.correction",
    { key: label, onsubmit },
    h("b", { "aria-hidden": true }, label),
    editor(shown, edit),
    h("button.button.primary", props, t("page.player.save")),
  );
}

const typedInto = (input, props) => (value, edit) =>
  input({ ...props, value, oninput: (event) => edit(event.target.value) });

function cardsRow(state) {
  const [label, expected] = [t("page.player.cards"), sameEntry(state, "hands", player)];
  const editor = (cards, onChange) => stepper(cards, { label, least: 1, onChange });
  const save = (cards) => send(["count", player, cards], expected);
  return correction(label, state.hands[player], expected, editor, save);
}

function pointsRow(state) {
  const totals = Object.hasOwn(state.absent, player) ? "absent" : "scores";
  const [label, expected] = [t("page.player.points"), sameEntry(state, totals, player)];
  const save = (typed) =>
    signedNumber(typed) === null
      ? notify(t("page.player.bad-points"))
      : send(["points", player, signedNumber(typed)], expected);
  // With no target a total may be negative, and a number pad has no minus key.
  const editor = typedInto(state.target ? numberInput : textInput, { "aria-label": label });
  return correction(label, String(state[totals][player]), expected, editor, save);
}

function gentleRows(state) {
  const most = entryOf(state.gentle, player);
  const [label, expected] = [t("page.gentle.most"), sameGame(state)];
  const onchange = () => send(["gentle", player, ...(most ? ["--off"] : [])], expected);
  const editor = (cards, onChange) => stepper(cards, { label, least: 1, onChange });
  const save = (cards) => send(["gentle", player, "--most", cards], expected);
  const input = { type: "checkbox", checked: Boolean(most), onchange };
  return [
    option(input, t("page.gentle.title"), t("page.gentle.text")),
    most && correction(label, most, expected, editor, save),
  ];
}

function nameRow(state) {
  const [label, expected] = [t("page.player.name"), sameGame(state)];
  const save = async (typed) => {
    const [name = "", ...more] = namesIn(typed);
    const objection = more.length ? t("page.names.one-only") : objectionTo(name);
    if (objection) return notify(objection);
    const others = everyoneIn(state).filter((other) => other !== player);
    const result = await send(["rename", player, name], expected);
    if (!result) return false;
    // The daemon may have tidied the name.
    player = everyoneIn(result.state).find((one) => !others.includes(one));
    if (store.screen === "player") history.replaceState(null, "", `#${addressOf(player)}`);
    return true;
  };
  const editor = typedInto(textInput, { "aria-label": label, maxlength: LONGEST_NAME });
  return correction(label, player, expected, editor, save);
}

export const playerScreen = {
  title: () => shortName(player, [], TITLE_EM) || t("page.players.title"),
  parent: "players",
  open,
  view,
};
