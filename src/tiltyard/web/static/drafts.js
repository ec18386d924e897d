// What is typed into a form stays in its tab until the server has taken it.
// It goes as soon as the browser gains or forgets a link, so the next user of a device finds none.
"use strict";

const boxesOf = (form) => [...form.querySelectorAll("[name]:not(button, [type=hidden], [type=file], [type=url])")];

function readBoxes(form) {
  const values = {};
  for (const box of boxesOf(form)) {
    values[box.name] ??= [];
    if (!box.value && box.closest("[data-basket]")) continue; // only a filled row brings the next
    if (box.checked || !box.matches("[type=radio], [type=checkbox]")) values[box.name].push(box.value);
  }
  return values;
}

// Says whether that changed anything. A basket gains rows while it is being filled.
function fillBoxes(form, name, values) {
  let changed = false;
  for (let at = 0, box; (box = form.querySelectorAll(`[name="${CSS.escape(name)}"]`)[at]); at++) {
    const value = values[at] ?? "";
    if (box.matches("[type=radio], [type=checkbox]")) {
      const on = values.includes(box.value);
      if (on === box.checked || (!on && box.type === "radio")) continue;
      box.checked = on;
    } else if (box.value === value || (box.options && ![...box.options].some((one) => one.value === value))) continue;
    else box.value = value;
    changed = true;
    unfold(box);
    for (const kind of ["input", "change"]) box.dispatchEvent(new Event(kind, { bubbles: true }));
  }
  return changed;
}

document.addEventListener("DOMContentLoaded", () => {
  const page = document.body.dataset;
  const stored = JSON.parse(sessionStorage.getItem("drafts"));
  // Each draft has its form's `group`, the boxes as they `were` and are `now`, and `once` if sent.
  const kept = stored?.holder === page.holder ? stored : { holder: page.holder, drafts: {} };
  const store = () => sessionStorage.setItem("drafts", JSON.stringify(kept));
  const drop = (group) => {
    for (const [key, draft] of Object.entries(kept.drafts)) if (draft.group === group) delete kept.drafts[key];
  };
  for (const draft of Object.values(kept.drafts)) if (page.done && draft.once === page.done) drop(draft.group);
  const carried = kept.carried ?? {};
  delete kept.carried;
  store();

  // An answer to a form takes its page's own address, so that a reload or Back sends nothing.
  if (page.address) history.replaceState(null, "", page.address);

  const same = (one = [], other = []) => JSON.stringify(one) === JSON.stringify(other);

  function keep(form) {
    const action = form.getAttribute("action");
    const about = [...form.querySelectorAll("[type=hidden]:not([name=csrf_token], [name=once])")];
    const key = JSON.stringify([action, form.dataset.draft, boxesOf(form)[0]?.name, about.map((box) => box.value)]);
    const group = form.dataset.draft ? action + form.dataset.draft : key;
    const draft = kept.drafts[key];
    const shown = readBoxes(form);
    // A form that was refused, or holds what was taken back, shows what the server has not kept.
    const refused = "posted" in page && draft?.once === form.elements.once.value;
    const unsaved = refused || "unsaved" in form.dataset;
    let were = refused ? draft.were : unsaved ? {} : shown;
    const save = (once = kept.drafts[key]?.once) => {
      kept.drafts[key] = { group, were, now: readBoxes(form), once };
      store();
    };

    // Only what was changed comes back, and only where the page has not changed too.
    const typed = Object.entries(draft?.now ?? {}).filter(([name, now]) =>
      !same(now, draft.were[name]) && same(were[name], draft.were[name] ?? were[name]));
    const back = [...(unsaved ? [] : typed), ...Object.entries(carried).filter(([name]) => name in shown)];
    if (back.filter(([name, values]) => fillBoxes(form, name, values)).length) {
      // It may have arrived after all, and then must not act again.
      if (draft?.once) form.elements.once.value = draft.once;
      const notice = document.getElementById("draft").content.firstElementChild.cloneNode(true);
      notice.querySelector("button").onclick = () => {
        for (const [name, values] of Object.entries(shown)) fillBoxes(form, name, values);
        for (const added of [notice, ...form.querySelectorAll("[data-new] + [data-new]")]) added.remove();
        save();
      };
      form.prepend(notice);
      save();
    } else if (unsaved) save();
    if (refused) for (const box of boxesOf(form)) if (!same(shown[box.name], were[box.name])) unfold(box);

    form.addEventListener("input", () => save());
    form.addEventListener("change", () => save());
    form.addEventListener("submit", () => save(form.elements.once.value));
    form.addEventListener("sealed", () => {
      were = readBoxes(form);
      form.querySelector(".draft")?.remove();
      drop(group);
      store();
    });
    return () => boxesOf(form).filter((box) => "carry" in box.dataset && !same([box.value], were[box.name]));
  }

  const forms = [...all("form[method=post]")].filter((form) => "drafts" in page || form.querySelector("[data-carry]"));
  const toCarry = forms.map(keep);

  // What was typed under one game's tab goes along to another's.
  document.querySelector("nav[aria-label=Game]")?.addEventListener("click", ({ target }) => {
    if (!target.closest("a")) return;
    kept.carried = Object.fromEntries(toCarry.flatMap((boxes) => boxes()).map((box) => [box.name, [box.value]]));
    store();
  });
});

// A page that the browser kept in memory may be older than the drafts, or be another user's.
addEventListener("pageshow", ({ persisted }) => persisted && "drafts" in document.body.dataset && location.reload());
