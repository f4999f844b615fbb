// Buttons and dialogs that do one thing for each press, and say what came of it where it was asked for.
import { isWritable, outbox } from "./api.js";
import { byId, element, paragraph, say, show } from "./dom.js";

// A press this soon after an action was meant for what the page showed before it.
const SETTLE = 500;

// The second click of a double click would meet whatever the first has put under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}, true);

const busy = new WeakSet();

export function changed() {
  document.dispatchEvent(new Event("changed"));
}

// The action resolves to what the reader should be told, if anything.
export function button(label, action, { danger = false, role = label } = {}) {
  const node = element("button", { type: "button", class: danger ? "danger" : "", "data-role": role, "aria-disabled": false }, label);
  node.onclick = async (event) => {
    const pressed = event.currentTarget;
    const place = pressed.closest("td")?.querySelector(".outcome") ?? byId("notice");
    if (busy.has(pressed) || pressed.getAttribute("aria-disabled") === "true") return;
    busy.add(pressed);
    try {
      say(place, "", await action() ?? "");
    } catch (error) {
      say(place, "bad", error.message);
    }
    place.dataset.at = Date.now();
    changed();
    setTimeout(() => busy.delete(pressed), SETTLE);
  };
  return isWritable ? node : null;
}

export const field = (label, control) => element("label", {}, label, control);

// Asks until a step is done or the reader cancels. A step is { content, verb, danger, run }. Its run gets the form's values and a way
// to show progress, and resolves to the next step or to the outcome's text. If it fails, the dialog stays and says why.
export function ask(title, first) {
  const content = element("div", { class: "fields" });
  const outcome = element("p", { role: "alert" });
  const confirm = element("button", {});
  const cancel = element("button", { type: "button" }, "Cancel");
  const form = element("form", { method: "dialog", autocomplete: "off" },
    element("h2", { id: "question" }, title),
    element("p", { class: "stale-note" }, byId("stale").textContent),
    outbox() && paragraph(`In the outbox ${outbox()}.`),
    content, outcome, element("div", { class: "actions" }, cancel, confirm));
  const dialog = element("dialog", { "aria-labelledby": "question" }, form);
  let step = first;
  let running = false;
  let result = null;

  const present = () => {
    content.replaceChildren(...step.content);
    confirm.className = step.danger ? "danger" : "primary";
    confirm.hidden = !step.run;
    show(confirm, step.verb);
    show(cancel, step.run && !step.outcome ? "Cancel" : "Close");
    result = step.outcome ?? null;
    (content.querySelector("input, select") ?? cancel).focus();
  };
  const setRunning = (on) => {
    running = on;
    [confirm, cancel].forEach((each) => each.setAttribute("aria-disabled", on));
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (running || !step.run) return;
    setRunning(true);
    try {
      say(outcome, "", "Working…");
      const next = await step.run(Object.fromEntries(new FormData(form)), (progress) => say(outcome, "", progress));
      say(outcome, "", "");
      if (typeof next === "string") {
        result = next;
        dialog.close();
      } else {
        step = next;
        present();
      }
    } catch (error) {
      say(outcome, "bad", error.message);
    }
    setRunning(false);
  };
  cancel.onclick = () => running || dialog.close();
  dialog.oncancel = (event) => running && event.preventDefault();
  document.body.append(dialog);
  dialog.showModal();
  present();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(result);
    };
  });
}
