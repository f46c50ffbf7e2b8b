// The table's settings, which every phone and the voice share.

import { send } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, setDraft } from "../drafts.js";
import { icon } from "../icons.js";
import { languageNames, t } from "../words.js";
import { group, option, textInput } from "./fields.js";

const DRINK = "drink word";
const USUAL_DRINK = "drink"; // which each language has its own word for
const LONGEST_DRINK = 20;

function choices(name, chosen, labels) {
  return labels.map(([value, label]) => {
    const onchange = () => send(["settings", `--${name}`, value]);
    return option({ type: "radio", name, checked: value === chosen, onchange }, label);
  });
}

function following({ follow }) {
  const onchange = () => send(["settings", "--follow", follow ? "off" : "on"]);
  return option({ type: "checkbox", checked: follow, onchange }, t("page.settings.follow"));
}

function drinkWord({ drink }) {
  const value = draftOf(DRINK) ?? (drink === USUAL_DRINK ? "" : drink);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await send(["settings", `--drink=${value.trim() || USUAL_DRINK}`])) dropDraft(DRINK);
  };
  const input = textInput({
    value,
    maxlength: LONGEST_DRINK,
    autocapitalize: "none",
    placeholder: t("drink.usual", { count: 1 }),
    oninput: ({ target }) => setDraft(DRINK, target.value, {}),
  });
  return h(
    "form.box.form",
    { onsubmit },
    h("label.field", null, t("page.settings.drink"), input),
    h("button.button", { disabled: draftOf(DRINK) === undefined }, t("page.settings.save")),
  );
}

function view(state) {
  const { settings, angle } = state;
  const { language, odds_offered } = settings;
  const odds = (!state.winner && state.odds) || settings.odds; // a game's own are the ones in force
  const oddsNames = odds_offered.map((name) => [name, t(`odds.${name}`)]);
  return [
    group(
      t("page.settings.language"),
      "form",
      choices("language", language, Object.entries(languageNames())),
    ),
    oddsNames.length > 0 &&
      group(t("page.settings.odds"), "form", choices("odds", odds, oddsNames)),
    angle !== null && following(settings),
    drinkWord(settings),
    h("a.button", { href: "#voice" }, icon("speech"), t("page.voice.title")),
  ];
}

export const settingsScreen = {
  title: () => t("page.settings.title"),
  open: () => dropDraft(DRINK),
  view,
};
