// What the lists show, and what can be done to their rows.
import { ask, button, field } from "./actions.js";
import { post, remove } from "./api.js";
import { code, element, lines, paragraph } from "./dom.js";
import { duration, exact, number, relative, stateOf } from "./format.js";
import { Table } from "./table.js";

const change = async (action, body) => (await post(`/${action}`, body)).message;
const naming = (each) => paragraph("Message ", code(each.id), ` for ${each.destination}.`);
const message = (each) => lines(code(each.id), `for ${each.destination}`, each.binding !== each.destination && `via ${each.binding}`, each.traceId && `trace ${each.traceId}`);
const choice = (list) => element("select", { class: "destination", "aria-label": `Destination of the ${list}` });
const disclosure = (title, ...children) => element("details", {}, element("summary", {}, title), ...children);

export const pauseButton = (destination, paused, suffix = "") =>
  button((paused ? "Resume" : "Pause") + suffix, () => change(paused ? "resume" : "pause", { destination }), { role: "pause" });

const release = (destination) => ask(`Release ${destination}?`, {
  content: [paragraph(`All that is pending for ${destination} goes out under the publisher's present settings, which may differ from those that it was sent with.`)],
  verb: "Release",
  run: () => change("release", { destination }),
});

const park = (each) => ask("Park this message?", {
  content: [
    naming(each),
    paragraph("It becomes a dead letter. The messages behind it go on, and overtake it."),
    field("Reason", element("input", { name: "reason", required: "", maxlength: 1000 })),
  ],
  verb: "Park",
  run: ({ reason }) => change("park", { id: each.id, reason }),
});

const requeue = (each) => ask("Requeue this dead letter?", {
  content: [naming(each), paragraph("It goes to the back of the outbox, with its id.")],
  verb: "Requeue",
  run: () => change("requeue", { id: each.id }),
});

const requeueAll = (destination) => ask(`Requeue all dead letters of ${destination}?`, {
  content: [paragraph(`Every dead letter of ${destination} goes to the back of the outbox, also those that this page doesn't show. Other destinations' stay.`)],
  verb: "Requeue all",
  run: () => change("requeue", { destination }),
});

const discard = (each) => ask("Delete this dead letter?", {
  content: [naming(each), paragraph("It will never be published. This can't be undone.")],
  verb: "Delete",
  danger: true,
  run: async () => (await remove(`/dead-letters/${encodeURIComponent(each.id)}`)).message,
});

function state(each, verdict) {
  const [tone, words] = stateOf(verdict.states[each.name]);
  return lines(element("span", { class: `badge ${tone}` }, words),
    { all: "with all others", property: "by a property" }[each.pausedBy],
    each.unreachableSince && `since ${exact(each.unreachableSince)}`,
    verdict.status.fencing[each.name]);
}

export const destinations = new Table("destinations", {
  key: "name",
  empty: "No destination is known yet.",
  filter: element("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the destinations by name" }),
  columns: {
    Destination: (each) => each.name,
    State: state,
    "Per second": (each, verdict) => verdict.status.cdc ? "–" : number(each.ratePerSecond < 10 ? each.ratePerSecond : Math.round(each.ratePerSecond)),
    Pending: (each) => number(each.pending) + (each.more ? "+" : ""),
    Oldest: (each) => each.pending ? duration(each.oldestAgeSeconds) : "–",
  },
  actions: (each, verdict) => verdict.status.cdc ? [] : [
    pauseButton(each.name, each.pausedBy === "operator"),
    each.heldGroups && button("Retry all", () => change("retry", { destination: each.name })),
  ],
});

export const held = new Table("held", {
  key: "id",
  empty: "No group is held.",
  filter: choice("held groups"),
  columns: {
    Message: message,
    Cause: (each) => element("div", {}, each.advice.cause, element("small", {}, each.advice.cure),
      disclosure(`Runbook: ${each.reason}`, paragraph(each.advice.runbook), paragraph(code(each.errorClass)),
        paragraph(`Held since ${exact(each.heldSince)}. Attempts that count: ${each.attempts}. The next is due at ${exact(each.nextAttempt)}.`))),
    Since: (each, verdict) => lines(relative(each.heldSince),
      verdict.states[each.destination] === "paused" ? "not tried while paused" : element("span", {}, "next attempt due ", relative(each.nextAttempt))),
  },
  actions: (each) => [
    button("Retry", () => change("retry", { id: each.id })),
    button("Park…", () => park(each)),
    (each.reason === "incompatible" || each.errorClass.endsWith("NoSuchPartition")) && button("Release…", () => release(each.destination)),
  ],
});

export const dead = new Table("dead", {
  key: "id",
  empty: "There are no dead letters.",
  filter: choice("dead letters"),
  columns: {
    Message: message,
    Reason: (each) => lines(each.reason, each.errorClass.includes(" ") ? `Needs ${each.errorClass}` : each.errorClass.split(/[.$]/).pop()),
    Parked: (each) => lines(relative(each.parkedAt), exact(each.parkedAt)),
  },
  actions: (each) => [
    button("Requeue…", () => requeue(each)),
    button("Requeue all…", () => requeueAll(each.destination)),
    button("Delete…", () => discard(each), { danger: true }),
  ],
});

export const scheduled = new Table("scheduled", {
  key: "id",
  empty: "No message is scheduled.",
  filter: choice("scheduled messages"),
  columns: {
    Message: message,
    Due: (each) => lines(relative(each.dueAt), exact(each.dueAt)),
    Scheduled: (each) => relative(each.capturedAt),
  },
});
