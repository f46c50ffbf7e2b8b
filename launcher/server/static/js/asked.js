// The question that the Launcher is asking the whole table, with an answer at one tap.
// It lies over the top of whichever screen is up, so that nothing beneath it moves.

import { send, sends } from "./commands.js";
import { h } from "./dom.js";
import { t } from "./words.js";

const MOST_KEYS = 12; // a wider range of numbers is typed

export function askedOfTheTable({ question }) {
  return h("div.asked-place", { "aria-live": "polite" }, question && panel(question));
}

function panel(question) {
  const { id, text, least, most, offered } = question;
  const answer = (value) => ["answer", "--question", id, "--", value];
  const option = ({ value, text: label }) =>
    h("button.button", { ...sends(answer(value)), class: value === offered && "primary" }, label);
  const isTyped = least !== null && most - least >= MOST_KEYS;
  return h(
    "section.asked",
    { key: id, "data-means": "question", "aria-label": t("page.asked.title") },
    h("p", null, text),
    h(
      "div.answers",
      null,
      isTyped ? numberField(question, answer) : optionsOf(question).map(option),
      h("button.button", sends(["answer", "--question", id, "--cancel"]), t("page.cancel")),
    ),
  );
}

function optionsOf({ options, least, most }) {
  if (least === null) return options;
  const key = (_, place) => ({ value: least + place, text: String(least + place) });
  return Array.from({ length: most - least + 1 }, key);
}

function numberField({ offered }, answer) {
  const onsubmit = (event) => {
    event.preventDefault();
    send(answer(event.target.elements.number.value.trim() || offered));
  };
  const field = { type: "text", name: "number", inputmode: "numeric", autocomplete: "off" };
  return h(
    "form",
    { onsubmit },
    h("input", { ...field, placeholder: String(offered), "aria-label": t("page.asked.number") }),
    h("button.button.primary", null, t("page.asked.answer")),
  );
}
