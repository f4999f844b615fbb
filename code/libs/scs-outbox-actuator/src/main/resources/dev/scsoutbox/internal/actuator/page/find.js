// Answers what became of a message, and erases a key's. A key only ever travels in a request's body.
import { ask, changed } from "./actions.js";
import { get, isWritable, post } from "./api.js";
import { byId, code, element, lines, paragraph } from "./dom.js";
import { clock, exact, number, plural } from "./format.js";

function waiting({ id, waiting: { paused, behind } }) {
  const pause = paused ? " Its destination is paused." : "";
  if (!behind) return `Pending.${pause}`;
  return `${behind.id === id ? "Held" : `Held behind message ${behind.id}`} since ${exact(behind.heldSince)}. ${behind.advice.cause}${pause}`;
}

const FATES = {
  scheduled: ({ dueAt }) => `Scheduled for ${exact(dueAt)}.`,
  pending: waiting,
  dead: ({ deadLetter }) => `Dead: parked at ${exact(deadLetter.parkedAt)}. Reason: ${deadLetter.reason}`,
  archived: ({ published }) => `Published at ${exact(published.at)}${published.offset === null ? "" : `, to partition ${published.partition} at offset ${published.offset}`}.`,
};

const describe = (each) => lines(paragraph(FATES[each.state](each)), element("span", {}, code(each.id), ` for ${each.destination}, captured at ${exact(each.capturedAt)}`));

let latest = 0;

export function forgetFound() {
  latest++;
  byId("found").replaceChildren();
}

// Shows the nodes that the search resolves to, unless another has begun since.
async function answer(search) {
  const turn = ++latest;
  byId("found").replaceChildren(paragraph("Looking…"));
  const nodes = await search().catch((error) => [element("p", { class: "bad" }, error.message)]);
  if (turn === latest) byId("found").replaceChildren(...nodes.filter(Boolean), element("p", { class: "quiet" }, `As of ${clock(Date.now())}`));
}

async function byKey(key) {
  const { messages, more, archiveEnabled } = await post("/find", key);
  return [
    ...messages.map(describe),
    !messages.length && paragraph(`No message of ${key.destination} that is kept has exactly this key.`),
    more && paragraph("There are more. At most 100 are shown in each state."),
    !archiveEnabled && paragraph("There is no archive, so published messages can't be found."),
  ];
}

async function erase(key) {
  const summary = ({ archived, dead }) => `${plural(archived, "archived message")} and ${plural(dead, "dead letter")} of ${key.destination}`;
  const rest = ({ unpublished }) => unpublished ? ` Those that are still to be published stay: ${number(unpublished)}.` : "";
  const counted = await post("/erase", { ...key, dryRun: true });
  const outcome = await ask("Erase this key's messages?", {
    content: [paragraph(`${summary(counted)} have the key that you entered. Erasing them can't be undone.${rest(counted)}`)],
    verb: "Erase",
    danger: true,
    run: async () => {
      const erased = await post("/erase", { ...key, dryRun: false });
      return `Erased ${summary(erased)}.${rest(erased)}`;
    },
  });
  changed();
  return [outcome && paragraph(outcome)];
}

export function offerSearch() {
  const values = (form) => Object.fromEntries(new FormData(byId(form)));
  const on = (form, search) => byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    answer(() => search(values(form)));
  });
  on("by-id", async ({ id }) => [describe(await get(`/messages/${encodeURIComponent(id.trim())}`))]);
  on("by-key", byKey);
  byId("erase").onclick = () => byId("by-key").reportValidity() && answer(() => erase(values("by-key")));
  byId("by-key").hidden = !isWritable;
}
