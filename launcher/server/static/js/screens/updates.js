// The screen that adds the camera and the natural voice, installs an update and goes back from one.
// Only the installed service can do these.

import { h } from "../dom.js";
import { t } from "../messages.js";
import { update } from "../store.js";
import { cancelConfirmation, confirmButton, fieldset, option } from "./fields.js";
import { button, changeSetup, watchSetup, withSetup } from "./setup-status.js";

const CAMERA_SOURCES = ["phone", "usb", "pi"];
const UNDER_WAY = ["waiting", "running", "rebooting"];
let pickedSource = null;

const ask = (task, more) => () => changeSetup("root", { task, ...more });

/** Draws one task. Its controls are hidden while any task is under way. */
function section(root, task, text, controls) {
  const { state } = root.progress[task] ?? {};
  const isBusy = Object.values(root.progress).some((one) => UNDER_WAY.includes(one.state));
  const outcome = UNDER_WAY.includes(state) ? "under-way" : state;
  return h(
    "section.box.form",
    { "data-task": task },
    h("h3", t(`updates.${task}`)),
    h("p", text),
    h("p.setup-outcome", { role: "status" }, outcome && t(`updates.${outcome}`)),
    !isBusy && controls,
  );
}

function camera(root) {
  const source = pickedSource ?? root.camera ?? "phone";
  const sourceOption = (name) => {
    const onchange = () => {
      pickedSource = name;
      update();
    };
    const input = { type: "radio", name: "source", checked: source === name, onchange };
    return option(input, t(`updates.source.${name}`));
  };
  const text = root.camera ? t("page.updates.add-camera.added") : t("page.updates.add-camera.text");
  return section(root, "add-camera", text, [
    fieldset(t("page.updates.source"), "form", CAMERA_SOURCES.map(sourceOption)),
    source === root.camera
      ? h("a.button", { href: "#camera" }, t("page.updates.open-camera"))
      : button(t("page.updates.add-camera.start"), ask("add-camera", { source }), "primary"),
  ]);
}

function voice(root) {
  if (root.has_voice) return section(root, "add-voice", t("page.updates.add-voice.added"));
  const add = button(t("page.updates.add-voice.start"), ask("add-voice"));
  return section(root, "add-voice", t("page.updates.add-voice.text"), add);
}

function release(root) {
  if (!root.can_update) return section(root, "update", t("page.updates.update.by-card"));
  const [label, yes] = [t("page.updates.update.start"), t("page.updates.update.yes")];
  const start = confirmButton(label, yes, {}, ask("update"));
  return section(root, "update", t("page.updates.update.text"), start);
}

function wayBack(root) {
  const version = root.previous_version;
  const [label, yes] = [t("page.updates.go-back.start"), t("page.updates.go-back.yes")];
  const start = confirmButton(label, yes, {}, ask("go-back"));
  return version && section(root, "go-back", t("page.updates.go-back.text", { version }), start);
}

export const updatesScreen = {
  title: () => t("page.updates.title"),
  open: () => {
    cancelConfirmation();
    watchSetup();
  },
  view: () =>
    withSetup(({ root }) =>
      root
        ? [camera(root), voice(root), release(root), wayBack(root)]
        : h("p", t("page.updates.not-installed")),
    ),
};
