// Form controls that several screens share.

import { actionProps } from "../commands.js";
import { h } from "../dom.js";
import { draftOf, dropDraft, setDraft } from "../drafts.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";

const CONFIRMING = "asking first";
export const MIN_PLAYERS = 2;
export const MAX_PLAYERS = 10;
export const MAX_NAME_LENGTH = 40;

export function fieldset(legend, kind, ...children) {
  return h("fieldset", { key: legend }, h("legend", legend), h("div", { class: kind }, children));
}

/** Draws a radio button or checkbox as a tile. */
export function option(input, title, detail) {
  return h(
    "label.option",
    h("input", input),
    h("span", h("bdi", title), detail && h("small", detail)),
  );
}

export function textInput(props) {
  const plain = { autocomplete: "off", autocapitalize: "words", spellcheck: "false" };
  return h("input", { type: "text", ...plain, ...props });
}

/** Draws a text box for a number. With `type="number"`, a typing mistake would read as empty. */
export const numberInput = (props) => textInput({ inputmode: "numeric", ...props });

export const wholeNumber = (text) => (/^\s*\d{1,6}\s*$/.test(text) ? Number(text) : null);

export const signedNumber = (text) =>
  /^\s*[-+\u2212]?\d{1,6}\s*$/.test(text) ? Number(text.replace("\u2212", "-")) : null;

export function stepper(value, { label, least, most = Infinity, onChange }) {
  const step = (by, picture, name) =>
    h(
      "button.icon-button",
      {
        type: "button",
        "aria-label": name,
        "data-repeats": true,
        disabled: value + by < least || value + by > most,
        onclick: () => onChange(value + by),
      },
      icon(picture),
    );
  return h(
    "div.stepper",
    step(-1, "minus", t("page.fewer", { what: label })),
    h("output", { "aria-label": label }, value),
    step(1, "plus", t("page.more", { what: label })),
  );
}

export const cancelConfirmation = () => dropDraft(CONFIRMING);

/** Draws a button that asks for confirmation. Cancel takes its place, and Yes appears beside it. */
export function confirmButton(label, yes, expected, act) {
  const isAsking = draftOf(CONFIRMING) === yes;
  const toggle = () => setDraft(CONFIRMING, isAsking ? null : yes, expected);
  const agree = () => {
    cancelConfirmation();
    act();
  };
  return h(
    "div.pair",
    h("button.button", actionProps(label, toggle), isAsking ? t("page.cancel") : label),
    isAsking ? h("button.button.danger", actionProps(yes, agree), yes) : h("span"),
  );
}
