// The first run's steps for choosing a build and for showing its wires on the Pi's header.

import { h } from "../dom.js";
import { t } from "../messages.js";
import { fieldset, option, stepper } from "./fields.js";

const HEADER_PINS = 40;

export const defaultChoice = (build) => ({
  build,
  parts: build === "no-wires" ? [] : ["turntable"],
  seats: 0,
});

export function buildChooser(builds, choice, choose) {
  const buildOption = (name) =>
    option(
      {
        type: "radio",
        name: "build",
        checked: choice?.build === name,
        onchange: () => choose(defaultChoice(name)),
      },
      t(`setup.build.${name}`),
      t(`setup.build.${name}.text`),
    );
  const build = builds[choice?.build];
  return [
    fieldset(t("page.setup.which"), "form", Object.keys(builds).map(buildOption)),
    build?.parts.length > 0 && partChooser(build, choice, choose),
  ];
}

function partChooser(build, choice, choose) {
  const partOption = ({ name }) => {
    const others = choice.parts.filter((part) => part !== name);
    const onchange = ({ target }) =>
      choose({ ...choice, parts: target.checked ? [...others, name] : others });
    const checked = choice.parts.includes(name);
    return option({ type: "checkbox", checked, onchange }, t(`setup.part.${name}`));
  };
  const label = t("setup.part.seats");
  const onChange = (seats) => choose({ ...choice, seats });
  return fieldset(
    t("page.setup.fitted"),
    "form",
    build.parts.filter((part) => part.optional).map(partOption),
    h(
      "div.setup-count",
      h("span", label),
      stepper(choice.seats, { label, least: 0, most: build.seats.length, onChange }),
    ),
  );
}

/** Returns the fitted parts. Each has a name, and its wires as `[label, header pin, kind]`. */
function fittedParts(build, choice) {
  const wire = ([kind, pin]) => [t(`setup.wire.${kind}`), pin, kind];
  const parts = build.parts
    .filter(({ name, optional }) => !optional || choice.parts.includes(name))
    .map(({ name, wires }) => ({ name, wires: Object.entries(wires).map(wire) }));
  const seats = build.seats
    .slice(0, choice.seats)
    .map((pin, n) => [t("page.setup.seat", { seat: n + 1 }), pin, "signal"]);
  const ground = wire(["ground", build.seats_ground]);
  return seats.length ? [...parts, { name: "seats", wires: [...seats, ground] }] : parts;
}

export function wiring(build, choice) {
  const parts = fittedParts(build, choice);
  const pinMark = (pin, kind) => h("span.pin", { "data-wire": kind }, pin);
  const kinds = new Map(parts.flatMap(({ wires }) => wires.map(([, pin, kind]) => [pin, kind])));
  const pins = Array.from({ length: HEADER_PINS }, (_, n) => pinMark(n + 1, kinds.get(n + 1)));
  const partItem = ({ name, wires }) =>
    h(
      "li",
      h("h4", t(`setup.part.${name}`)),
      wires.map(([label, pin, kind]) => h("p.wire", pinMark(pin, kind), label)),
      h("p.hint", t(`setup.part.${name}.text`)),
    );
  return [
    h("p", t("page.setup.wiring.text")),
    h(
      "div.wiring",
      h("div.header", { role: "img", "aria-label": t("page.setup.wiring.header") }, pins),
      h("ul", parts.map(partItem)),
    ),
    h("p.setup-warning", t(`setup.wiring.${choice.build}`)),
  ];
}
