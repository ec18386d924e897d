// The table's pages change in place, and take answers from the keyboard. They work without this.
"use strict";
(() => {

const POLL = 400; // ms
const SETTLE = 300; // ms in which a tap or an Enter still belongs to the last answer
const table = () => document.getElementById("table");
const shown = (node) => node.getClientRects().length && !node.closest("details:not([open]) > :not(summary)");
const find = (selector, within = table()) => [...within.querySelectorAll(selector)].find(shown);
const isField = (node) => node.matches("textarea, select, input:not([type=radio], [type=checkbox])");

// Makes a node like a fresh one, and so keeps the focus, the scrolling and all that is typed.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  if (old.matches("[data-src]")) return; // a code that is being shown
  if (old.matches("form.order")) return old.setAttribute("action", fresh.getAttribute("action"));
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const key = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;
  const spare = [...old.childNodes];
  let at = 0;
  for (const child of [...fresh.childNodes]) {
    // White space would pair with any later white space, and drop what lies between.
    const isText = child.nodeType === Node.TEXT_NODE;
    const twin = spare.findIndex((one, n) => (isText ? n === at : n >= at) && key(one) === key(child));
    if (twin < 0) {
      old.insertBefore(child, spare[at] ?? null);
      continue;
    }
    for (const gone of spare.slice(at, twin)) gone.remove();
    morph(spare[twin], child);
    at = twin + 1;
  }
  for (const gone of spare.slice(at)) gone.remove();
}

function nextAnswer() {
  return find("[data-answer]:not(summary)") ?? find("[data-answer]");
}

function focusNext(scroll) {
  const next = nextAnswer();
  next?.focus({ preventScroll: true });
  if (!scroll) return;
  for (const around of ["#play", ".ask"]) next?.closest(around)?.scrollIntoView({ block: "nearest" });
}

// The second of two quick taps must not land on a key that has just come under the finger.
function settle() {
  const keys = document.getElementById("play");
  keys?.classList.add("settling");
  setTimeout(() => keys?.classList.remove("settling"), SETTLE);
}

const NOTICES = "main > .notice:not([id])";
const dropNotices = () => document.querySelectorAll(NOTICES).forEach((one) => one.remove());
const alertOf = (textContent) =>
  Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent });

function show(html, isOwn) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const [before, fresh] = [nextAnswer(), page.getElementById("table")];
  if (fresh) {
    morph(table(), fresh);
    morph(document.querySelector("header"), page.querySelector("header"));
    htmx.process(table());
    htmx.trigger(table(), "htmx:load", { elt: table() });
    restoreDrafts();
  }
  const moved = nextAnswer() !== before;
  if (isOwn || moved) dropNotices();
  if (isOwn && fresh) table().before(...page.querySelectorAll(NOTICES));
  if (isOwn && !fresh) table().before(alertOf((page.querySelector("main p") ?? page.body).textContent));
  if (moved) {
    settle();
    if (before === undefined && nextAnswer()) navigator.vibrate?.(80);
  }
  const busyElsewhere = isField(document.activeElement) || document.activeElement.closest(".ask");
  if (isOwn || (moved && !busyElsewhere)) focusNext(isOwn || !before);
}

function sayOffline(is) {
  document.getElementById("offline")?.remove();
  const words = "The server doesn't answer. What you typed is kept; send it again in a moment.";
  if (is) table().after(Object.assign(alertOf(words), { id: "offline" }));
}

// Sending. The server refuses what has been answered, so sending again is always safe.
let [sending, sent, answeredAt, typedAhead] = [false, 0, 0, ""];

async function send(form, button) {
  const [address, body] = [form.getAttribute("action"), new URLSearchParams(new FormData(form, button))];
  [sending, typedAhead] = [true, ""];
  sent += 1;
  document.body.ariaBusy = true;
  try {
    const response = await fetch(address, { method: "POST", body, signal: AbortSignal.timeout(30_000) });
    const html = await response.text();
    sayOffline(false);
    if (response.ok) {
      dropDraft(form);
      form.closest("#modifier")?.removeAttribute("open");
      history.replaceState(null, "", response.url);
    } else if (form.matches(".order") && response.status === 422) {
      form.classList.remove("order"); // so that its warning comes in
    }
    show(html, true);
    document.querySelector("main > [role=alert]:not([id]), .unwise")?.scrollIntoView({ block: "nearest" });
    const box = find("[data-die]");
    if (response.ok && box && !box.value) box.value = typedAhead;
  } catch {
    sayOffline(true);
  } finally {
    sending = document.body.ariaBusy = false;
  }
}

document.addEventListener("submit", (event) => {
  if (!table().contains(event.target)) return;
  event.preventDefault();
  if (!sending) send(event.target, event.submitter);
}, true);

let lostTouch = false;

async function poll() {
  const began = sent;
  try {
    if (sending || document.hidden) return;
    const response = await fetch(table().dataset.poll, { signal: AbortSignal.timeout(5000) });
    const html = await response.text();
    if (response.status === 200 && began === sent) show(html, false);
    if (lostTouch) sayOffline((lostTouch = false));
  } catch {
    sayOffline((lostTouch = true));
  } finally {
    setTimeout(poll, POLL);
  }
}

// What is typed outlasts a reload. A form's id names its question.
const draftKey = (form) => `table ${table().dataset.poll ? location.pathname : ""} ${form.getAttribute("id")}`;
const restored = new WeakSet();

const keepDraft = (form) => sessionStorage.setItem(draftKey(form), JSON.stringify(readBoxes(form)));

function dropDraft(form) {
  sessionStorage.removeItem(draftKey(form));
  form.reset();
}

function restoreDrafts() {
  for (const form of table().querySelectorAll("form[id]")) {
    if (restored.has(form)) continue;
    restored.add(form);
    const draft = JSON.parse(sessionStorage.getItem(draftKey(form))) ?? {};
    for (const [name, values] of Object.entries(draft)) fillBoxes(form, name, values);
  }
}

// Keys. A number acts at once, unless a longer one starts with it.
let number = "";

function typeNumber(keys, digit) {
  const buttons = keys.querySelectorAll("button");
  number += digit;
  if (digit && number * 10 <= buttons.length && number > 0) return;
  buttons[number - 1]?.click();
  [number, answeredAt] = ["", Date.now()];
}

function afterDie(box) {
  const next = [...box.form.querySelectorAll("[data-die]")].find((one) => !one.value);
  if (next) next.focus();
  else box.form.requestSubmit();
}

document.addEventListener("input", ({ target, inputType }) => {
  if (!table().contains(target) || !target.form) return;
  keepDraft(target.form);
  if (target.name !== "anyway") target.form.querySelector(".unwise")?.remove();
  const isWhole = target.matches("[data-die]") && target.validity.valid && target.value * 10 > target.max;
  if (isWhole && inputType === "insertText") {
    answeredAt = Date.now();
    afterDie(target);
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const [isDie, isDigit] = [target.matches("[data-die]"), /^[0-9]$/.test(key)];
  if (event.ctrlKey || event.metaKey || event.altKey || (isField(target) && !isDie)) return;
  const keys = find("[data-numbered]");
  const shortcut = /^[a-z]$/i.test(key) && find(`[data-key="${key.toLowerCase()}"]`);
  if (!(isDigit || shortcut || key === "Enter")) return;
  const isHabit = key === "Enter" && Date.now() - answeredAt < SETTLE && !(isDie && target.value);
  if (event.repeat || isHabit) {
    // A held key, or an Enter after a number that has acted.
  } else if (sending) {
    typedAhead += isDigit ? key : "";
  } else if (shortcut) {
    shortcut.click();
  } else if (keys && (isDigit || number)) {
    typeNumber(keys, isDigit ? key : "");
  } else if (isDie && key === "Enter" && target.validity.valid) {
    afterDie(target);
  } else {
    if (isDigit && !isDie) find("[data-die]")?.focus();
    return;
  }
  event.preventDefault();
});
document.addEventListener("focusin", () => { number = ""; });

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".hand-over")) {
    settle();
    if (target.open) focusNext(true);
    else dropNotices(); // a refusal quotes the order
  }
  const code = target.matches("[name=code]") && target.querySelector("[data-src]");
  if (code && target.open) code.src = `${code.dataset.src}&at=${Date.now()}`;
}, true);

restoreDrafts();
settle();
focusNext(false);
if (table().dataset.poll) poll();

})();
