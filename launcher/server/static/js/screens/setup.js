// The first run, which can be opened again from the menu. Its steps choose the build, show its
// wiring, test and calibrate it, and start a game.

import { commandProps, send } from "../commands.js";
import { get } from "../connection.js";
import { faultPanel } from "../dock/fault.js";
import { h } from "../dom.js";
import { t } from "../messages.js";
import { loadSetting, saveSetting } from "../storage.js";
import { goTo, notify, store, update } from "../store.js";
import { confirmButton, MAX_PLAYERS, MIN_PLAYERS, stepper } from "./fields.js";
import { button, changeSetup, isRunning, watchSetup, withSetup } from "./setup-status.js";
import { runningTask } from "./setup-task.js";
import { buildChooser, defaultChoice, wiring } from "./setup-wiring.js";

// The phone remembers the step and the choice, because wiring means switching the Launcher off.
const PLACE = "setup";
const place = () => loadSetting(PLACE, {});
let seats = 4;
let hasOffered = false;
let drawnStep = null;

function setPlace(changes) {
  saveSetting(PLACE, { ...place(), ...changes });
  update();
}

/** Opens the first run, once, if this Launcher is new. Call it with each state. */
export async function offerFirstRun(state) {
  if (hasOffered) return;
  hasOffered = true;
  if (store.screen || state.lineup || !state.has_daemon) return;
  const setup = await get("/api/setup").catch(() => null);
  if (setup?.first_run && !store.screen) goTo("setup");
}

function chosen(setup) {
  const { choice } = place();
  if (choice && setup.builds[choice.build]) return choice;
  const isNew = setup.first_run && setup.choice?.build === "no-wires" && setup.builds.recommended;
  return isNew ? defaultChoice("recommended") : setup.choice;
}

function isInForce(choice, setup) {
  const words = (one) => String(one && [one.build, [...one.parts].sort(), one.seats]);
  return words(choice) === words(setup.choice) && !setup.problem;
}

/** Returns the steps. Those after the wiring exist only once the daemon uses the chosen build. */
function stepsOf(setup) {
  const choice = chosen(setup);
  const build = setup.builds[choice?.build];
  return [
    Object.keys(setup.builds).length > 0 && "build",
    build?.parts.length > 0 && "wiring",
    ...(isInForce(choice, setup) || !build ? [...setup.tasks, "play"] : []),
  ].filter(Boolean);
}

function currentStep(setup) {
  const steps = stepsOf(setup);
  if (isRunning(setup.task)) return setup.task.name;
  return steps.includes(place().step) ? place().step : steps[0];
}

/** Moves on once the daemon has restarted with new settings, or a calibration changed none. */
function onStatus(setup, before) {
  if (!before) return;
  const wasSaving = before.restarting || setup.calibration !== before.calibration;
  const hasRestarted = wasSaving && setup.started !== before.started;
  const hasFinished = isRunning(before.task) && setup.task?.state === "done" && !setup.restarting;
  if (hasRestarted && !setup.problem) notify(t("page.setup.saved"));
  if (hasRestarted || hasFinished) goOn(setup);
}

function goOn(setup) {
  const steps = stepsOf(setup);
  const step = currentStep(setup);
  setPlace({ step: steps[steps.indexOf(step) + 1] ?? step });
}

async function useBuild(setup) {
  const choice = chosen(setup);
  if (!choice || isInForce(choice, setup)) return goOn(setup);
  setPlace({ choice, step: currentStep(setup) });
  await changeSetup("build", choice);
}

function buildStep(setup) {
  const hasWiring = stepsOf(setup).includes("wiring");
  const next = () => (hasWiring ? goOn(setup) : useBuild(setup));
  return [
    !setup.choice && h("p", t("page.setup.own-build")),
    buildChooser(setup.builds, chosen(setup), (choice) => setPlace({ choice })),
    button(t("page.setup.next"), next, "primary"),
  ];
}

function wiringStep(setup, state) {
  const choice = chosen(setup);
  return [
    wiring(setup.builds[choice.build], choice),
    setup.problem && h("p.setup-warning", { role: "alert" }, t("page.setup.no-hardware")),
    button(t("page.setup.wired"), () => useBuild(setup), "primary"),
    state.can_switch_off &&
      confirmButton(t("page.power.off"), t("page.power.off-yes"), {}, () => send(["switch-off"])),
  ];
}

function inputsStep(setup) {
  const done = async () => (await changeSetup("cancel")) && goOn(setup);
  if (!isRunning(setup.task)) return taskStep(setup, "inputs");
  return [runningTask(setup.task), button(t("page.setup.next"), done, "primary")];
}

const commandButton = (label, ...words) => h("button.button", commandProps(words), label);

function seatsStep(setup, state) {
  const label = t("page.setup.seats.count");
  const onChange = (count) => {
    seats = count;
    update();
  };
  return taskStep(setup, "seats", [
    commandButton(t("page.setup.seats.centre"), "aim", "--angle", Math.round(state.reach / 2) % 360),
    h(
      "div.setup-count",
      h("span", label),
      stepper(seats, { label, least: MIN_PLAYERS, most: MAX_PLAYERS, onChange }),
    ),
  ]);
}

function taskStep(setup, name, more) {
  const { task } = setup;
  if (isRunning(task)) return runningTask(task);
  const start = () => {
    setPlace({ step: name });
    changeSetup("task", { task: name, seats });
  };
  const error = task?.name === name && name !== "inputs" && task.error;
  return [
    h("p", t(`setup.step.${name}.text`)),
    more,
    error && h("p.setup-warning", { role: "alert" }, error),
    button(t("page.setup.start"), start, "primary"),
    button(t("page.setup.skip"), () => goOn(setup)),
  ];
}

function playStep(setup, state) {
  const finish = async () => {
    if (!(await changeSetup("finish"))) return;
    saveSetting(PLACE, {});
    goTo("new");
  };
  const quarterTurn = Math.round(state.angle + 90) % Math.min(360, Math.floor(state.reach));
  return [
    h("p", t("page.setup.play.text")),
    state.wiring !== "none" && [
      h("p.setup-warning", t("page.setup.play.warning")),
      h(
        "div.pair",
        commandButton(t("page.setup.play.throw"), "fire"),
        setup.tasks.includes("seats") &&
          commandButton(t("page.setup.play.turn"), "aim", "--angle", quarterTurn),
      ),
    ],
    setup.root && h("a.button", { href: "#updates" }, t("page.updates.title")),
    button(t("page.setup.play.start"), finish, "primary"),
  ];
}

const STEP_VIEWS = {
  build: buildStep,
  wiring: wiringStep,
  inputs: inputsStep,
  finger: (setup) => taskStep(setup, "finger"),
  seats: seatsStep,
  feed: (setup) => taskStep(setup, "feed"),
  play: playStep,
};

function stepLinks(setup, current) {
  const link = (step, n) => {
    const props = {
      "aria-label": t(`setup.step.${step}`),
      "aria-pressed": step === current,
      disabled: isRunning(setup.task) && step !== current,
      onclick: () => setPlace({ step }),
    };
    return h("button.button", props, n + 1);
  };
  const steps = stepsOf(setup);
  return steps.length > 1 && h("div.setup-steps", steps.map(link));
}

/** Otherwise a long step would open at its end, with its last button under the finger. */
function scrollUpForNew(step) {
  if (step !== drawnStep) document.querySelector(".sheet")?.scrollTo(0, 0);
  drawnStep = step;
}

function view(state) {
  return withSetup((setup) => {
    if (setup.restarting) return h("p.setup-wait", { role: "status" }, t("page.setup.restarting"));
    const step = currentStep(setup);
    return [
      stepLinks(setup, step),
      h("h3", { "data-step": step, afterRender: () => scrollUpForNew(step) }, t(`setup.step.${step}`)),
      state.fault && !state.fault_is_play && !isRunning(setup.task) && faultPanel(state),
      h("div.form.spaced.setup", { key: step }, STEP_VIEWS[step](setup, state)),
    ];
  });
}

export const setupScreen = {
  title: () => t("page.setup.title"),
  open: () => watchSetup(onStatus),
  view,
};
