// The script of the join page, where a phone with no token asks to be let in. The server has
// already translated the page.

const POLL_MS = 300;
// The request is stored, so that a reload does not start another.
const STORAGE_KEY = "launcher-asking";
const byId = (name) => document.getElementById(name);
const query = new URLSearchParams({ lang: document.documentElement.lang, plain: 1 });

async function post(path, body) {
  const response = await fetch(`${path}?${query}`, { method: "POST", body: JSON.stringify(body) });
  return response.json();
}

function show(request, error = "") {
  document.querySelector(".error").textContent = error;
  byId("before").hidden = Boolean(request);
  byId("asking").hidden = !request;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(request));
  } catch {} // The browser may forbid storage.
  if (!request) return;
  byId("code").textContent = request.code;
  byId("knock").hidden = !request.knock;
  byId("lid").hidden = request.knock !== "lid";
  byId("no-lid").hidden = request.knock !== "no-lid";
  showPressProgress(request.code, null);
  awaitAnswer(request);
}

/**
 * Shows how much of the code has been entered on the big button. `knocked` has one digit for each
 * hold so far, which is the number of presses after that hold. It is null until the opening hold is
 * complete.
 */
function showPressProgress(code, knocked) {
  const done = knocked ?? "";
  const isRight = (digit, place) =>
    place === done.length - 1 ? digit <= code[place] : digit === code[place];
  const isWrong = ![...done].every(isRight);
  const isAccepted = knocked !== null && !isWrong;
  byId("slipped").hidden = !isWrong;
  byId("opening").classList.toggle("done", isAccepted);
  document.querySelectorAll(".press-marks").forEach((row, place) => {
    const filled = isAccepted && place < done.length ? 1 + Number(done[place]) : 0;
    const mark = (_, n) =>
      Object.assign(document.createElement("i"), { className: n < filled ? "done" : "" });
    row.replaceChildren(...Array.from({ length: 1 + Number(code[place]) }, mark));
    row.parentNode.querySelector("b").textContent = `${code[place]}×`;
  });
}

async function awaitAnswer(request) {
  const answer = await post("/api/join/answer", { ticket: request.ticket }).catch(() => null);
  if (answer?.error?.code === "no-visitor") return show(null, answer.error.message);
  if (answer?.token) {
    show(null);
    return location.replace(`/?${new URLSearchParams({ token: answer.token })}`);
  }
  if (answer?.ok) showPressProgress(request.code, answer.knocked);
  setTimeout(awaitAnswer, POLL_MS, request);
}

byId("ask").onclick = async ({ target }) => {
  target.disabled = true;
  const answer = await post("/api/join", {}).catch(() => null);
  target.disabled = false;
  if (answer?.ok) show(answer);
  else show(null, answer?.error.message ?? target.dataset.offline);
};

try {
  const request = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  if (request) show(request);
} catch {} // The browser may forbid storage.
