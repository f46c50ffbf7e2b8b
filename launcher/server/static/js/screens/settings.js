// The settings screens: the table's shared settings, the voice, and this phone's language.

import { send } from "../commands.js";
import { connect } from "../connection.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { chooseLanguage, chosenLanguage, hasMessage, languageNames, t } from "../messages.js";
import { canSpeak, setSpeaksHere, speaksHere, unlockSpeech } from "../speech.js";
import { update } from "../store.js";
import { fieldset, option, stepper, textInput } from "./fields.js";

// Every other key of `state.settings` gets a checkbox or a text box, so that a new live setting
// needs no change here.
const HAVE_OWN_CONTROLS = ["language", "odds", "odds_offered", "follow", "drink"];
const USUAL_DRINK = "drink"; // Each language has its own word for this default.
const MAX_DRINK_LENGTH = 20;
const edits = new Map(); // This holds the text that is typed but not saved, by the setting's key.

const saveTableSetting = (key, value) =>
  send(["settings", `--${key.replaceAll("_", "-")}=${value}`]);
const labelOf = (key) => (hasMessage(`page.settings.${key}`) ? t(`page.settings.${key}`) : key);

function radioSetting(key, chosen, choices) {
  const radio = ([value, label]) => {
    const onchange = () => saveTableSetting(key, value);
    return option({ type: "radio", name: key, checked: value === chosen, onchange }, label);
  };
  return fieldset(labelOf(key), "form", choices.map(radio));
}

function checkboxSetting(key, checked) {
  const onchange = () => saveTableSetting(key, checked ? "off" : "on");
  return option({ type: "checkbox", checked, onchange }, labelOf(key));
}

/** Draws a text box with a Save button. An empty box stands for `usual`. */
function textSetting(key, saved, props = {}, usual = "") {
  const value = edits.get(key) ?? (saved === usual ? "" : String(saved ?? ""));
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await saveTableSetting(key, value.trim() || usual)) edits.delete(key);
    update();
  };
  const oninput = ({ target }) => {
    edits.set(key, target.value);
    update();
  };
  return h(
    "form.box.form",
    { key, onsubmit },
    h("label.field", labelOf(key), textInput({ autocapitalize: "none", ...props, value, oninput })),
    h("button.button", { disabled: !edits.has(key) }, t("page.settings.save")),
  );
}

function plainSetting([key, value]) {
  return typeof value === "boolean" ? checkboxSetting(key, value) : textSetting(key, value);
}

function settingsView(state) {
  const { settings, angle } = state;
  const { language, odds_offered } = settings;
  const odds = (!state.winner && state.odds) || settings.odds; // A game's own odds come first.
  const oddsNames = odds_offered.map((name) => [name, t(`odds.${name}`)]);
  const drinkProps = { maxlength: MAX_DRINK_LENGTH, placeholder: t("drink.usual", { count: 1 }) };
  const others = Object.entries(settings).filter(([key]) => !HAVE_OWN_CONTROLS.includes(key));
  return [
    radioSetting("language", language, Object.entries(languageNames())),
    oddsNames.length > 0 && radioSetting("odds", odds, oddsNames),
    angle !== null && checkboxSetting("follow", settings.follow),
    textSetting("drink", settings.drink, drinkProps, USUAL_DRINK),
    others.map(plainSetting),
    h("a.button", { href: "#voice" }, icon("speech"), t("page.voice.title")),
  ];
}

export const settingsScreen = {
  title: () => t("page.settings.title"),
  open: () => edits.clear(),
  view: settingsView,
};

const VOLUME_STEP = 10;
const MAX_VOLUME = 100;

function voiceView({ sound }) {
  const level = (name, title, detail) => {
    const onchange = () => send(["sound", "--level", name]);
    const input = { type: "radio", name: "level", checked: name === sound.level, onchange };
    return option(input, title, detail);
  };
  const onChange = (nudged) => {
    const volume = sound.volume + VOLUME_STEP * (nudged - sound.volume);
    send(["sound", "--volume", Math.max(0, Math.min(volume, MAX_VOLUME))]);
  };
  const label = t("page.voice.volume");
  return [
    sound.problem && !speaksHere() && h("p.voice-problem", { role: "alert" }, sound.problem),
    fieldset(
      t("page.voice.level"),
      "form",
      level("caller", t("page.voice.caller"), t("page.voice.caller.text")),
      level("quiet", t("page.voice.quiet"), t("page.voice.quiet.text")),
      level("off", t("page.voice.off")),
    ),
    h(
      "div.counter",
      h("b", label),
      stepper(sound.volume, { label, least: 0, most: MAX_VOLUME, onChange }),
    ),
    canSpeak() && fieldset(t("page.voice.this-screen"), "form", speakHereOption()),
  ];
}

/** Draws the switch that makes this browser speak the voice's lines. */
export function speakHereOption() {
  const onchange = () => {
    setSpeaksHere(!speaksHere());
    unlockSpeech();
    connect();
  };
  const input = { type: "checkbox", checked: speaksHere(), onchange };
  return canSpeak() && option(input, t("page.voice.here"), t("page.voice.here.text"));
}

export const voiceScreen = { title: () => t("page.voice.title"), view: voiceView };

function languageView() {
  const choice = ([language, name]) => {
    const onchange = () => {
      chooseLanguage(language);
      connect();
    };
    const checked = language === chosenLanguage();
    return option({ type: "radio", name: "language", checked, onchange }, name);
  };
  const choices = [["", t("page.language.automatic")], ...Object.entries(languageNames())];
  return fieldset(t("page.language.this-phone"), "form", choices.map(choice));
}

export const languageScreen = { title: () => t("page.language.title"), view: languageView };
