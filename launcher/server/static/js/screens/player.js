// One player's screen, for correcting their cards, points and name, limiting hits, and leaving.

import { actionProps, commandProps, send } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, setDraft } from "../drafts.js";
import { sameEntry, sameGame } from "../expected.js";
import { t } from "../messages.js";
import { parseOneName, shortName } from "../names.js";
import { everyoneIn, keepsPoints } from "../phrases.js";
import { countsHands, entryOf, goTo, hasLeft, notify, store } from "../store.js";
import {
  cancelConfirmation,
  confirmButton,
  MAX_NAME_LENGTH,
  numberInput,
  option,
  signedNumber,
  stepper,
  textInput,
} from "./fields.js";

const TITLE_EM = 12;
const edited = new Set(); // These are the keys of the drafts begun on this visit.
let player = "";

/** The name is in the address, so that a reload and the browser's Back show the same person. */
const addressOf = (name) => `player?${new URLSearchParams({ name })}`;

export const showPlayer = (name) => goTo(addressOf(name));

/** Drops unsaved edits from an earlier visit, so that they are not mistaken for the real values. */
function open(parameters) {
  player = parameters.get("name") ?? "";
  if (!player) location.replace("#players");
  edited.forEach((draft) => dropDraft(draft));
  edited.clear();
  cancelConfirmation();
}

function view(state, book) {
  if (!everyoneIn(state).includes(player)) return h("p.hint", t("page.player.gone"));
  if (hasLeft(state, player)) return onABreak(state);
  const leave = () => send(["leave", player], sameGame(state));
  const counted = countsHands(state, book) && player !== state.went_out && !state.winner;
  return [
    h(
      "div.box.form",
      counted && cardsRow(state),
      keepsPoints(state) && pointsRow(state),
      nameRow(state),
      state.exact && !book.draws_exactly && gentleRows(state),
    ),
    counted && state.estimated && h("p.hint", t("page.player.estimates")),
    !state.winner && [
      h("p.hint", t("page.player.keeps-points")),
      confirmButton(t("page.player.leave"), t("page.player.leave-yes"), sameGame(state), leave),
    ],
  ];
}

function onABreak(state) {
  return [
    h("p", t("page.players.away")),
    !state.winner &&
      h(
        "button.button.primary",
        commandProps(["join", player], sameGame(state)),
        t("page.player.return"),
      ),
    h("div.box.form", keepsPoints(state) && pointsRow(state), nameRow(state)),
  ];
}

/**
 * Draws an editable value with a Save button. The edit is dropped if the real value changes.
 * `editor(shown, edit)` draws the field, and `save(edited)` resolves to whether saving worked.
 */
function editRow(label, value, expected, editor, save) {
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
    ...actionProps(draft),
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
  return editRow(label, state.hands[player], expected, editor, save);
}

function pointsRow(state) {
  const totals = hasLeft(state, player) ? "absent" : "scores";
  const [label, expected] = [t("page.player.points"), sameEntry(state, totals, player)];
  const save = (typed) =>
    signedNumber(typed) === null
      ? notify(t("page.player.bad-points"))
      : send(["points", player, signedNumber(typed)], expected);
  // With no target a total may be negative, and a number pad has no minus key.
  const editor = typedInto(state.target ? numberInput : textInput, { "aria-label": label });
  return editRow(label, String(state[totals][player]), expected, editor, save);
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
    most && editRow(label, most, expected, editor, save),
  ];
}

function nameRow(state) {
  const [label, expected] = [t("page.player.name"), sameGame(state)];
  const save = async (typed) => {
    const { name, error } = parseOneName(typed);
    if (error) return notify(error);
    const others = everyoneIn(state).filter((other) => other !== player);
    const result = await send(["rename", player, name], expected);
    if (!result) return false;
    // The daemon may have tidied the name.
    player = everyoneIn(result.state).find((one) => !others.includes(one));
    if (store.screen === "player") history.replaceState(null, "", `#${addressOf(player)}`);
    return true;
  };
  const editor = typedInto(textInput, { "aria-label": label, maxlength: MAX_NAME_LENGTH });
  return editRow(label, player, expected, editor, save);
}

export const playerScreen = {
  title: () => shortName(player, [], TITLE_EM) || t("page.players.title"),
  parent: "players",
  open,
  view,
};
