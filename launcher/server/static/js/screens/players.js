// The players screen, for changing seats, adding a player and coming back from a break.

import { actionProps, commandProps, send } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, setDraft } from "../drafts.js";
import { sameChairs, sameGame } from "../expected.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { isSameName, nameTag, parseOneName } from "../names.js";
import { everyoneIn } from "../phrases.js";
import { colorOf, countsHands, hasLeft, notify, playersOf, update } from "../store.js";
import { chairPicture, placesOf } from "./chairs.js";
import { MAX_NAME_LENGTH, MAX_PLAYERS, textInput } from "./fields.js";
import { showPlayer } from "./player.js";

const MOVING = "chair being left";
const NAME_EM = 8;
let newcomer;

function open() {
  newcomer = { name: "", after: null };
}

function view(state, book) {
  if (!book) return h("p.hint", t("page.no-game"));
  const everyone = everyoneIn(state);
  const row = (name) =>
    h(
      "li",
      { "data-player": colorOf(state, name) },
      h(
        "button",
        actionProps(`player ${name}`, () => showPlayer(name)),
        nameTag(name, everyone, NAME_EM),
        " ",
        h("span.hint", playerSummary(state, book, name)),
        icon("onward"),
      ),
      hasLeft(state, name) && !state.winner && comeBack(state, name),
    );
  return [
    state.paused && h("p", state.prompt),
    h("ul.roster.box", everyone.map(row)),
    !state.winner && [seating(state), state.seats.length < MAX_PLAYERS && joinForm(state)],
  ];
}

function comeBack(state, player) {
  const props = {
    ...commandProps(["join", player], sameGame(state)),
    "aria-label": t("page.players.return", { player }),
  };
  return h("button.button.primary", props, t("page.player.return"));
}

function playerSummary(state, book, name) {
  if (hasLeft(state, name)) return t("page.players.away");
  if (countsHands(state, book)) return t("cards", { count: state.hands[name] });
  return state.tally && t("points", { count: state.scores[name] });
}

function seating(state) {
  const places = placesOf(state).map((place) => ({
    ...place,
    color: colorOf(state, place.player),
  }));
  const moving = draftOf(MOVING);
  const onTap = (place) => {
    const { player, number } = places[place];
    if (!moving) return setDraft(MOVING, player, sameChairs(state));
    dropDraft(MOVING);
    const where = player ? ["--with", player] : ["--chair", number];
    if (player !== moving) send(["move", moving, ...where], sameChairs(state));
  };
  const chosen = moving ? places.findIndex(({ player }) => player === moving) : null;
  const middle = moving ? t("page.chairs.tap-other") : t("page.chairs.tap-one");
  return chairPicture(places, { chosen, onTap, middle });
}

function joinForm(state) {
  const players = playersOf(state);
  const chosen = players.includes(newcomer.after) && newcomer.after;
  const after = chosen || players.at(-1);
  const onsubmit = async (event) => {
    event.preventDefault();
    const { name, error } = parseOneName(newcomer.name, players);
    if (error) return notify(error);
    // A player who is back from a break returns to their old place, unless another was picked.
    const isBack = Object.keys(state.absent).some((away) => isSameName(away, name));
    const where = isBack && !chosen ? [] : ["--after", after];
    const result = await send(["join", name, ...where], sameGame(state));
    if (!result) return;
    open();
    notify(result.say.join(" "));
  };
  const oninput = (event) => (newcomer.name = event.target.value);
  const onchange = (event) => {
    newcomer.after = event.target.value;
    update();
  };
  const neighbour = (name) => h("option", { value: name }, name);
  return h(
    "form.box.form",
    { onsubmit },
    h("h3", t("page.players.newcomer")),
    h(
      "label.field",
      t("page.player.name"),
      textInput({ value: newcomer.name, maxlength: MAX_NAME_LENGTH, oninput, required: true }),
    ),
    h(
      "label.field",
      t("page.players.left-of"),
      h("select", { value: after, onchange, required: true }, players.map(neighbour)),
    ),
    h("button.button.primary", t("page.players.join")),
  );
}

export const playersScreen = { title: () => t("page.players.title"), open, view };
