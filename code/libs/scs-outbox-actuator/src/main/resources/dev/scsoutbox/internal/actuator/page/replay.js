// A replay is counted, confirmed, and then sent a part at a time. One that is cut off can go on.
import { ask, field } from "./actions.js";
import { post } from "./api.js";
import { element, paragraph } from "./dom.js";
import { exact, number, plural, zone } from "./format.js";

// Goes through a span from where the totals have got to, and keeps them up to date.
async function walk(request, totals, onProgress) {
  do {
    const part = await post("/replay", { ...request, after: totals.after });
    Object.assign(totals, { after: part.after, taken: totals.taken + part.matched - part.skipped, skipped: totals.skipped + part.skipped });
    onProgress(totals.taken);
  } while (totals.after);
  return totals;
}

const start = () => ({ after: null, taken: 0, skipped: 0 });
const leftOut = ({ skipped }) => skipped ? ` Left out, because their ids are pending or dead: ${number(skipped)}.` : "";

function send(request, expected, totals) {
  return async (values, progress) => {
    try {
      await walk({ ...request, dryRun: false }, totals, (taken) => progress(`${number(taken)} of ${number(expected)} replayed…`));
      return `${plural(totals.taken, "message")} for ${request.destination} went to the back of the outbox.${leftOut(totals)}`;
    } catch (error) {
      const outcome = `The replay to ${request.destination} stopped after ${number(totals.taken)} of ${plural(expected, "message")}. ${error.message}`;
      return {
        outcome,
        content: [element("p", { class: "bad" }, outcome), paragraph("Going on repeats the part that was under way, which has at most 10,000.")],
        verb: "Go on",
        run: send(request, expected, totals),
      };
    }
  };
}

async function count({ destination, from, to, newIds }, progress) {
  const request = { destination, from: new Date(from).toISOString(), to: new Date(to).toISOString(), newIds: Boolean(newIds) };
  const totals = await walk({ ...request, dryRun: true }, start(), (taken) => progress(`${number(taken)} counted…`));
  return {
    content: [
      paragraph(`${plural(totals.taken, "message")} for ${destination} would be replayed, with ${request.newIds ? "new" : "their old"} ids.${leftOut(totals)}`),
      paragraph(`They were captured from ${exact(request.from)} until ${exact(request.to)}.`),
    ],
    verb: "Replay",
    run: totals.taken ? send(request, totals.taken, start()) : null,
  };
}

export function replay() {
  const time = (name) => element("input", { name, type: "datetime-local", step: 1, required: "" });
  return ask("Replay from the archive", {
    content: [
      field("Destination", element("select", { name: "destination", required: "" }, new Option("Choose one", ""),
        ...[...document.querySelectorAll("#known option")].map((known) => new Option(known.value, known.value)))),
      field(`Captured from, in ${zone}`, time("from")),
      field(`Until, in ${zone}`, time("to")),
      element("label", {}, element("input", { name: "newIds", type: "checkbox" }), "Give them new ids, so that consumers process them again"),
    ],
    verb: "Count",
    run: count,
  });
}
