// This phone as the table's camera. It posts frames for as long as the page is in view, whichever
// screen is open. It uses no WebSocket, because iOS refuses those with a self-signed certificate.

import { apiUrl } from "./connection.js";
import { toJpeg } from "./jpeg.js";
import { t } from "./messages.js";
import { newIdempotencyKey } from "./post.js";
import { sleep } from "./requests.js";
import { notify, store, update } from "./store.js";

const FRAME = { maxSidePx: 640, maxBytes: 256 * 1024 };
const FRAME_MS = 100;
const RETRY_MS = 500;
const TIMEOUT_MS = 3000;
const CAMERA = { facingMode: "environment", width: 640, height: 480, frameRate: 15 };
const STORAGE_KEY = "launcher-camera";
// After these refusals, sending more frames cannot help.
const FINAL_CODES = ["camera-taken", "no-camera-extra", "no-token"];

/** `name` is null unless this phone is the camera. `problem` is a sentence, or null. */
export const phoneCamera = { name: null, stream: null, problem: null };

// Safari draws frames only from a video that is in the document.
const video = Object.assign(document.createElement("video"), {
  className: "camera-feed",
  muted: true,
  playsInline: true,
});

function change(changes) {
  if (Object.entries(changes).every(([key, value]) => phoneCamera[key] === value)) return;
  Object.assign(phoneCamera, changes);
  update();
}

/** Makes this phone the camera, in place of any other. */
export function startPhoneCamera() {
  keepSending(newIdempotencyKey(), { takesOver: true });
}

/** Goes on after the page was reloaded, unless another phone has become the camera. */
export function resumePhoneCamera() {
  const name = withStorage((storage) => storage.getItem(STORAGE_KEY));
  if (name) keepSending(name, { takesOver: false });
}

export function stopPhoneCamera(problem = null) {
  withStorage((storage) => storage.removeItem(STORAGE_KEY));
  closeStream(phoneCamera.stream);
  video.remove();
  change({ name: null, stream: null, problem });
  if (problem && store.screen !== "camera") notify(problem);
}

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // The browser may forbid storage.
  }
}

const closeStream = (stream) => stream?.getTracks().forEach((track) => track.stop());

async function keepSending(name, { takesOver }) {
  withStorage((storage) => storage.setItem(STORAGE_KEY, name));
  change({ name, problem: null });
  while (phoneCamera.name === name) {
    const nextFrame = sleep(FRAME_MS);
    const isSent = (await hasLivePicture(name)) && (await sendFrame(name, takesOver));
    takesOver &&= !isSent;
    await (isSent ? nextFrame : sleep(RETRY_MS));
  }
  // This follows the last frame, which would otherwise make this phone the camera again.
  fetch(apiUrl("/api/camera/phone", { phone: name }), { method: "DELETE" }).catch(() => {});
}

/** A frozen picture is never sent, so that the daemon notices and tells the players. */
async function hasLivePicture(name) {
  if (document.hidden) return false;
  if (!phoneCamera.stream?.active) await openCamera(name); // A phone closes it when it sleeps.
  if (phoneCamera.name !== name) return false;
  if (video.paused) await Promise.race([video.play().catch(() => {}), sleep(TIMEOUT_MS)]);
  const track = phoneCamera.stream?.getVideoTracks()[0];
  return track && !track.muted && !video.paused && video.videoWidth > 0;
}

async function openCamera(name) {
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: CAMERA });
    if (phoneCamera.name !== name) return closeStream(stream);
    video.srcObject = stream;
    document.body.append(video);
    change({ stream });
  } catch (error) {
    const isDenied = error.name === "NotAllowedError";
    if (phoneCamera.name !== name) return;
    stopPhoneCamera(isDenied ? t("page.phone.denied") : t("page.phone.no-device"));
  }
}

/** Sends one frame, and waits for the answer, so that Stop always finds a free connection. */
async function sendFrame(name, takesOver) {
  const address = apiUrl("/api/camera/frame", { phone: name, take: Number(takesOver) });
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), TIMEOUT_MS);
  try {
    const body = await toJpeg(video, FRAME);
    const response = await fetch(address, { method: "POST", body, signal: request.signal });
    const { ok, error } = await response.json();
    if (phoneCamera.name !== name) return ok;
    if (FINAL_CODES.includes(error?.code)) stopPhoneCamera(error.message);
    else if (error?.code !== "too-fast") change({ problem: error?.message ?? null });
    return ok;
  } catch {
    return false; // The page already shows that it is offline.
  } finally {
    clearTimeout(timer);
  }
}
