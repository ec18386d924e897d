// Comforts only: every page and form works without this file.
"use strict";

const all = (selector) => document.querySelectorAll(selector);

function unfold(box) {
  for (let fold = box; (fold = fold.parentElement.closest("details:not(.hand-over)")); ) fold.open = true;
}
// The browser can't point to a mistake in a box that is folded away.
document.addEventListener("invalid", ({ target }) => unfold(target), true);

// A private link keeps its secret after the #, which browsers send to no server.
function useKey() {
  const form = document.getElementById("key");
  if (form && location.hash.length > 1) {
    form.elements.link.value = location.hash;
    history.replaceState(null, "", location.pathname);
    form.submit();
  }
}
useKey();
addEventListener("hashchange", useKey);

const localTime = new Intl.DateTimeFormat(undefined, {
  weekday: "short", day: "numeric", month: "short",
  hour: "numeric", minute: "2-digit", timeZoneName: "short",
});

htmx.onLoad(() => {
  for (const time of all("time")) time.textContent = localTime.format(new Date(time.dateTime));
  for (const button of all("[data-copy]")) button.hidden = false;
  for (const box of all("[data-own-zone]")) box.value ||= localTime.resolvedOptions().timeZone;
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const box = document.getElementById(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(box.value);
    button.dataset.label ||= button.textContent;
    button.textContent = `${button.dataset.label} ✓`;
  } catch {
    // Over plain HTTP there is no clipboard, so leave the text ready to copy.
    box.hidden = false;
    box.select();
  }
});

// When play moves on the page reloads, unless that would lose something typed or shown once.
let keep = "posted" in document.body.dataset;
let stale = false;
document.addEventListener("input", () => { keep = true; });
document.addEventListener("submit", () => { keep = true; });
document.addEventListener("news", () => {
  stale = true;
  if (keep) document.getElementById("news").hidden = false;
  else location.reload();
});

// An order is sealed in place. If that fails it goes as a plain form, whose answer says why.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (!target.matches("form")) return;
  const cutOff = !detail.xhr.status;
  document.getElementById("cut-off").hidden = !cutOff;
  if (cutOff) return;
  if (!detail.successful) return target.submit();
  if (stale || "posted" in document.body.dataset) location.replace(document.querySelector("#news a").href);
  document.body.animate({ pointerEvents: ["none", "none"] }, 500); // the page has moved under the finger
  keep = false;
  target.elements.once.value = crypto.getRandomValues(new Uint32Array(3)).join("");
  htmx.trigger(target, "sealed");
});

// A form is sent once, however often it is pressed while the answer is on its way.
const PATIENCE = 20_000; // ms; a download or a stopped request leaves the page as it is
let sent = new WeakMap();
addEventListener("pageshow", () => { sent = new WeakMap(); });
document.addEventListener("input", ({ target }) => sent.delete(target.form));
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (Date.now() - sent.get(form) < PATIENCE) event.preventDefault();
  else sent.set(form, Date.now());
});

// "Seal it anyway" is for the order that was warned of, so it goes when that is changed.
document.addEventListener("input", () => document.getElementById("unwise")?.remove());

// A basket always ends in one empty row.
function tidyBasket(basket) {
  const empty = (row) => row && !row.querySelector("select").value;
  const last = basket.lastElementChild;
  if (!empty(last)) basket.appendChild(last.cloneNode(true)).querySelector("select").value = "";
  while (empty(basket.lastElementChild.previousElementSibling)) basket.lastElementChild.remove();
}
htmx.onLoad(() => all("[data-basket]").forEach(tidyBasket));
document.addEventListener("change", ({ target }) => {
  const basket = target.closest("[data-basket]");
  if (basket) tidyBasket(basket);
});

// So does a table of house rules. A new entry's key is one + longer than the last.
document.addEventListener("input", ({ target }) => {
  const entry = target.closest("[data-new]");
  if (!entry || entry.nextElementSibling) return;
  entry.insertAdjacentHTML("afterend", entry.outerHTML); // without what was typed
  const [next, key] = [entry.nextElementSibling, entry.dataset.new];
  for (const box of next.querySelectorAll("[name]")) box.name = box.name.replace(key, () => `${key}+`);
  next.dataset.new += "+";
  next.open = false;
  next.firstElementChild.textContent = "Add another";
});

// The bracket opens at the round being played, and the tabs at this page's.
const inView = new WeakSet();
htmx.onLoad(() => {
  for (const now of all(":is(.bracket, .tabs) > [aria-current]")) {
    const row = now.parentElement;
    if (!inView.has(now)) row.scrollLeft = now.offsetLeft + now.offsetWidth - row.clientWidth;
    inView.add(now);
  }
});

// A match is told a step at a time, from its beginning. Without this script it shows whole.
const replay = document.getElementById("replay");
if (replay) {
  const last = all(".passage").length - 1;
  const [back, next, whole] = all("[data-replay]");
  let step = 0;
  const show = (to, alone) => {
    step = to;
    for (const part of all("[data-step]")) {
      part.hidden = (alone || "alone" in part.dataset) && Number(part.dataset.step) !== step;
    }
    const curtain = replay.querySelector(".curtain");
    curtain?.setAttribute("x", Number(curtain.dataset.from) + step * curtain.dataset.stride);
    back.disabled = !step;
    next.disabled = step === last;
    whole.textContent = alone ? "Show all" : "Replay";
    whole.onclick = () => go(alone ? last : 0, !alone);
  };
  const go = (to, alone) => {
    show(to, alone);
    keep = true;
    replay.scrollIntoView();
  };
  back.onclick = () => go(step - 1, true);
  next.onclick = () => go(step + 1, true);
  next.parentElement.hidden = false;
  show(0, true);
}

// The list of those who are late stays open while it is brought up to date.
let lateOpen = false;
document.addEventListener("htmx:beforeSwap", () => { lateOpen = document.querySelector(".late")?.open; });
document.addEventListener("htmx:afterSwap", () => {
  document.querySelector(".late")?.toggleAttribute("open", Boolean(lateOpen));
});
