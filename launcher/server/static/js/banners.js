// Banners, notices, the table's open question and the stop alarm. They appear above every screen.

import { actionProps, commandProps, send } from "./commands.js";
import { fixButtonProps } from "./dock/fix.js";
import { h } from "./dom.js";
import { sameUndo } from "./expected.js";
import { icon } from "./icons.js";
import { formatList, t } from "./messages.js";
import { groupedByAmount } from "./phrases.js";
import { speechNeedsTap, unlockSpeech } from "./speech.js";
import { cancelStopRetries } from "./stop.js";
import { store, update } from "./store.js";

export function connectionBanner() {
  return h(
    "div.connection-banner",
    { role: "alert" },
    store.connection === "offline" && t("page.connection.offline"),
    store.connection === "locked-out" && t("page.connection.locked-out"),
  );
}

export function bannerLink(screen, picture, text) {
  return h("a.banner-link", { href: `#${screen}` }, icon(picture), h("span", text), icon("onward"));
}

/** Asks for the tap that a browser needs after each reload before it will speak. */
export function speechBanner() {
  const props = actionProps("speak", unlockSpeech);
  return speechNeedsTap() && h("button.banner-link", props, icon("speech"), t("page.voice.tap"));
}

/** Shows a fault while another screen hides the fault panel, and links back to the table. */
export function faultBanner({ fault, advice }) {
  return fault && h("div.fault-banner", { role: "alert" }, bannerLink("", "warning", advice));
}

/** Tells players which cards to put back, and which hands to return, after an undo. */
export function putBackBanner(state) {
  const putBack = ([names, count]) => {
    const cards = t("cards", { count });
    if (names.length === state.seats.length) return t("page.put-back.all", { cards });
    return names.length > 1
      ? t("page.put-back.each", { names: formatList(names), cards })
      : t("page.put-back.one", { player: names[0], cards });
  };
  const giveBack = ([giver, receiver]) => t("page.put-back.pass", { giver, receiver });
  const passes = formatList(Object.entries(state.give_back).map(giveBack));
  const names = Object.keys(state.put_back);
  const tasks = [
    ...(state.counted
      ? groupedByAmount(state.put_back).map(putBack)
      : [names.length > 0 && t("page.put-back.guessed", { names: formatList(names) })]),
    passes && t("page.put-back.hands", { passes }),
  ].filter(Boolean);
  return (
    tasks.length > 0 &&
    h(
      "div.put-back",
      h("p", { role: "alert", tabindex: 0 }, tasks.join(" ")),
      h("button.button", commandProps(["done"], sameUndo(state)), t("page.put-back.done")),
    )
  );
}

export function notices(state) {
  const { text, code } = store.notice ?? {};
  const fix = fixButtonProps(state, code);
  return h(
    "div.notices",
    { role: "alert" },
    text &&
      h(
        "div.notice",
        actionProps("notice", () => update({ notice: null })),
        h("p", text),
        fix && h("button.button", fix, t("page.fix.title")),
      ),
  );
}

export function stopAlarm() {
  return (
    store.stopUnanswered &&
    h(
      "div.stop-alarm",
      { role: "alert" },
      icon("warning"),
      h("h2", t("page.stop.alarm")),
      h("p", t("page.stop.trying")),
      h("button.button", { onclick: cancelStopRetries }, t("page.stop.dismiss")),
    )
  );
}

const MAX_NUMBER_BUTTONS = 12; // A wider range of numbers gets a text box.

/** Draws the question that the Launcher asks everybody. It overlays the page, so nothing moves. */
export function tableQuestion({ question }) {
  return h(
    "div.table-question-layer",
    { "aria-live": "polite" },
    question && tableQuestionPanel(question),
  );
}

function tableQuestionPanel(question) {
  const { id, text, least, most, offered } = question;
  const answer = (value) => ["answer", "--question", id, "--", value];
  const option = ({ value, text: label }) =>
    h(
      "button.button",
      { ...commandProps(answer(value)), class: value === offered && "primary" },
      label,
    );
  const isTyped = least !== null && most - least >= MAX_NUMBER_BUTTONS;
  return h(
    "section.table-question",
    { key: id, "data-meaning": "question", "aria-label": t("page.asked.title") },
    h("p", text),
    h(
      "div.answers",
      isTyped ? numberField(question, answer) : answerOptions(question).map(option),
      h("button.button", commandProps(["answer", "--question", id, "--cancel"]), t("page.cancel")),
    ),
  );
}

function answerOptions({ options, least, most }) {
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
    h("button.button.primary", t("page.asked.answer")),
  );
}
