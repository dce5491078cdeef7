"use strict";
const byId = (id) => document.getElementById(id);

async function post(path, values) {
  const response = await fetch(path, { method: "POST", body: new URLSearchParams(values) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// fetch rejects with a TypeError when the server cannot be reached.
const explain = (error) => (error instanceof TypeError ? document.body.dataset.lost : error.message);

// EventSource cannot POST, so the stream of events is read here.
async function* serverEvents(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop();
    for (const event of events) yield JSON.parse(event.slice("data: ".length));
  }
}

function showProgress(kind, text) {
  byId("progress").append(Object.assign(document.createElement("li"), { className: kind, textContent: text }));
}

function showAnswer(form, { html, conversation }) {
  for (const id of ["hero", "hints", "problem"]) byId(id)?.remove();
  byId("progress").replaceChildren();
  if (!form.question) {
    byId("digest").innerHTML = html; // Escaped by the server's templates.
    return;
  }
  byId("turns").insertAdjacentHTML("beforeend", html); // Escaped by the server's templates.
  byId("turns").lastElementChild.scrollIntoView();
  Object.assign(form.question, { value: "", placeholder: form.dataset.followUp });
  if (conversation) {
    form.conversation.value = conversation;
    history.replaceState(null, "", `/c/${conversation}`);
    byId("language").back.value = location.pathname;
  }
}

// A question, or the digest with a model: both show progress, and can be stopped.
async function ask(form) {
  if (byId("send").hidden) return;
  const token = crypto.randomUUID();
  const setBusy = (busy) => {
    byId("send").hidden = busy;
    if (form.question) form.question.readOnly = busy;
    byId("stop").hidden = !busy;
  };
  byId("stop").onclick = () => post("/stop", { token });
  byId("progress").replaceChildren();
  setBusy(true);
  try {
    for await (const event of serverEvents(await post(form.action, [...new FormData(form), ["token", token]]))) {
      if (event.kind === "answer") showAnswer(form, event);
      else showProgress(event.kind, event.text);
      if (event.is_gone) form.conversation.value = "";
    }
  } catch (error) {
    showProgress("error", explain(error));
  }
  setBusy(false);
  form.question?.focus({ preventScroll: true });
}

async function submitInPlace(form, pressed) {
  const output = form.querySelector("output");
  try {
    output.textContent = await (await post(form.action, new FormData(form, pressed))).text();
    for (const button of form.querySelectorAll("[aria-pressed]")) button.setAttribute("aria-pressed", button === pressed);
  } catch (error) {
    output.textContent = explain(error);
  }
}

async function watchJob() {
  const { running, progress } = await (await fetch("/sources/progress")).json();
  byId("collecting").textContent = progress;
  if (running) setTimeout(watchJob, 700);
  else if (isBeingTypedIn()) byId("collecting").replaceChildren(Object.assign(document.createElement("a"), { href: "", textContent: "✓" }));
  else location.assign(byId("collecting").dataset.then);
}

const isBeingTypedIn = () => [...document.querySelectorAll("input")].some((input) => input.value !== input.defaultValue);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id === "ask" || "inline" in form.dataset) {
    event.preventDefault();
    if (form.id === "ask") ask(form);
    else submitInPlace(form, event.submitter);
  } else if (event.submitter?.dataset.confirm && !confirm(event.submitter.dataset.confirm)) event.preventDefault();
  else if ("busy" in form.dataset) setTimeout(() => (event.submitter.disabled = true));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && byId("stop")?.hidden === false) byId("stop").click();
  if (event.key === "/" && !event.target.matches("input, select, textarea")) {
    event.preventDefault();
    document.querySelector("#ask [name=question], [type=search]")?.focus();
  }
});

// The Back button may restore a page as it was left, with its button still disabled.
addEventListener("pageshow", (event) => event.persisted && document.querySelector("[data-busy]") && location.reload());

// The key is a cookie by now, and should not stay in the address bar or the history.
if (new URLSearchParams(location.search).has("key")) location.replace(location.pathname);

byId("example")?.addEventListener("click", (event) => {
  byId("ask").question.value = event.target.textContent;
  byId("ask").requestSubmit();
});

if (byId("collecting")) watchJob();
