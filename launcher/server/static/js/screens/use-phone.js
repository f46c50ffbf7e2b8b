// The part of the Camera screen that makes this phone the camera. Over plain HTTP, it first leads
// to an address where the browser will open the camera.

import { mayFallAsleep } from "../awake.js";
import { actionProps } from "../commands.js";
import { apiUrl } from "../connection.js";
import { h } from "../dom.js";
import { t } from "../messages.js";
import { phoneCamera, startPhoneCamera, stopPhoneCamera } from "../phone-camera.js";
import { postJson } from "../post.js";
import { notify, store, update } from "../store.js";
import { speakHereOption } from "./settings.js";

let isWarning = false;
let isLeaving = false;

/** Runs as the screen opens. `use` is set when the page has just come to the secure address. */
export function openPhonePanel(parameters) {
  isWarning = false;
  if (!parameters.has("use")) return;
  history.replaceState(null, "", "#camera");
  if (isSecureContext) startPhoneCamera();
}

/** `offer` is the answer of `GET /api/camera/phone`, or null until it has come. */
export function phonePanel(offer, { hasPicture }) {
  const problem = phoneCamera.problem ?? offer?.error?.message;
  const invite = () => offer?.ok && invitation(offer, hasPicture);
  return h(
    "div.form.phone-camera",
    { key: "phone" },
    problem && h("p.error", { role: "alert" }, problem),
    offer?.error?.code === "no-camera" &&
      store.state.has_daemon &&
      h("a.button", { href: "#updates" }, t("page.updates.title")),
    phoneCamera.name ? whileCamera() : isWarning ? warning() : invite(),
  );
}

function invitation({ in_use }, hasPicture) {
  const use = isSecureContext ? startPhoneCamera : () => goToSecureAddress({ isWarned: false });
  const props = { ...actionProps("use phone", use), disabled: isLeaving };
  return [
    h("button.button", { ...props, class: !hasPicture && "primary" }, t("page.phone.use")),
    h("p.hint", in_use ? t("page.phone.instead") : t("page.phone.private")),
  ];
}

function warning() {
  const go = actionProps("continue", () => goToSecureAddress({ isWarned: true }));
  return h(
    "div.box.form",
    h("p", t("page.phone.warning")),
    h(
      "ul.steps",
      h("li", t("page.phone.warning.safari")),
      h("li", t("page.phone.warning.others")),
      h("li", t("page.phone.warning.allow")),
    ),
    h("button.button.primary", { ...go, disabled: isLeaving }, t("page.phone.continue")),
  );
}

/** The daemon's own computer is sent to `localhost`, which needs no certificate and no warning. */
async function goToSecureAddress({ isWarned }) {
  isLeaving = true;
  update();
  const answer = await postJson(apiUrl("/api/secure-address"), {}).catch(() => null);
  if (!answer?.ok) notify(answer?.error.message ?? t("page.tap.unanswered"));
  else if (answer.address.startsWith("https:") && !isWarned) isWarning = true;
  else location.assign(`${answer.address}#camera?use`);
  isLeaving = false;
  update();
}

function whileCamera() {
  const stop = actionProps("stop camera", () => stopPhoneCamera());
  return [
    h("p", t("page.phone.on")),
    mayFallAsleep() && h("p.error", t("page.phone.may-sleep")),
    speakHereOption(),
    h("button.button", stop, t("page.phone.stop")),
  ];
}

/** Draws this phone's own picture, which is smoother than the one that the daemon sends back. */
export function ownPicture() {
  const afterRender = () => {
    const preview = document.querySelector(".camera-frame video");
    if (!preview || preview.srcObject === phoneCamera.stream) return;
    Object.assign(preview, { muted: true, srcObject: phoneCamera.stream });
  };
  const props = { autoplay: true, playsinline: true, muted: true, afterRender };
  return h("video", { ...props, "aria-label": t("page.camera.live") });
}
