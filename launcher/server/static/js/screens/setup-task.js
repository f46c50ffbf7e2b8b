// A task of the first run while it is under way: the test of the inputs, or a calibration's
// question. The daemon asks the same questions as `launcher calibrate`.

import { moveProps } from "../commands.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { numberInput } from "./fields.js";
import { button, changeSetup } from "./setup-status.js";

const NUDGES_DEG = [-15, -3, 3, 15];
let typed = {}; // This holds the text of the open question's box, by the question's id.

export function runningTask(task) {
  if (task.inputs) return [h("p", t("page.setup.inputs.how")), inputList(task.inputs)];
  const { question, note } = task;
  return [
    h(
      "div.box.form.setup-question",
      { "data-question": question?.name, "data-asked": question?.id, "aria-live": "polite" },
      h("p", question ? question.text : t("page.setup.moving")),
      note && h("p.hint", note),
    ),
    h("div.form.setup-answers", question && answers(question)),
    h("p.setup-warning", t("page.setup.may-move")),
    button(t("page.cancel"), () => changeSetup("cancel")),
  ];
}

function inputList(inputs) {
  const item = ({ name, seat, works }) => {
    const title = seat ? t("page.setup.seat", { seat }) : t(`setup.part.${name}`);
    const verdict = works ? t("page.setup.inputs.works") : t("page.setup.inputs.waiting");
    return h(
      "li",
      { "data-status": works ? "ok" : "skip" },
      h("h4", icon(works ? "tick" : "minus"), t("page.checkup.finding", { title, verdict })),
    );
  };
  return h("ul.findings", { "aria-live": "polite" }, inputs.map(item));
}

function answers({ id, name, kind, suggested }) {
  const send = (answer) => changeSetup("answer", { question: id, answer });
  const reply = (label, answer, more) =>
    h(
      "button.button",
      {
        ...moveProps(`${name} ${answer}`, () => send(answer)),
        class: answer === suggested && "primary",
        ...more,
      },
      label,
    );
  if (kind === "go") return reply(t("page.setup.go-on"), "");
  if (kind === "agree") return reply(t("page.setup.go-on"), "y");
  if (kind === "observe") {
    return h("div.pair", reply(t("page.setup.yes"), "y"), reply(t("page.setup.no"), "n"));
  }
  if (kind === "count") {
    const oninput = ({ target }) => (typed = { [id]: target.value });
    const box = numberInput({ value: typed[id] ?? suggested, oninput });
    return [
      h("label.field", t("page.setup.cards"), box),
      button(t("page.setup.go-on"), () => send(typed[id] ?? suggested), "primary"),
    ];
  }
  const nudge = (by) => {
    const degrees = Math.abs(by);
    const label =
      by > 0 ? t("page.aim.clockwise", { degrees }) : t("page.aim.anticlockwise", { degrees });
    const more = { "aria-label": label, "data-repeats": true };
    return reply(`${by > 0 ? "↻" : "↺"} ${degrees}°`, by > 0 ? `+${by}` : `${by}`, more);
  };
  return [h("div.pair.nudges", NUDGES_DEG.map(nudge)), reply(t("page.setup.faces-it"), "")];
}
