// Keeps the page up to date, and says so when it can't.
import { button } from "./actions.js";
import { get, isExposed, isWritable, outbox } from "./api.js";
import { chart } from "./chart.js";
import { byId, say, show } from "./dom.js";
import { forgetFound, offerSearch } from "./find.js";
import { clock, duration, number, setStoreTime, stateOf } from "./format.js";
import { dead, destinations, held, pauseButton, scheduled } from "./lists.js";
import { replay } from "./replay.js";
import { keepingPlace } from "./table.js";

const PERIOD = 1500;
const STALE_AFTER = 4000;
const CHARTED = 300000;
const NOTICE = 30000;

let samples = [];
let verdict = null;
let answeredAt = null;
let trouble = "";
let begun = 0;
let shown = 0;

function offer(select, options) {
  const wanted = options.map(([label, value]) => new Option(label, value));
  const { value } = select;
  if (wanted.length !== select.options.length || wanted.some((option, index) => !option.isEqualNode(select.options[index]))) {
    select.replaceChildren(...wanted);
    if (options.some((option) => option[1] === value)) select.value = value;
  }
}

// With one outbox there is nothing to choose, and no request names it.
function offerOutboxes(all) {
  const named = Boolean(outbox()) || all.some((each) => each.name !== "default");
  const options = all.map((each) => [each.name + (each.problem ? " (in trouble)" : ""), each.name]);
  // The choice must never change by itself, or an open dialog would act on another outbox.
  if (outbox() && !all.some((each) => each.name === outbox())) options.push([`${outbox()} (not open)`, outbox()]);
  offer(byId("outbox"), named ? options : []);
  byId("outbox").hidden = !named;
  document.title = named ? `Outbox ${outbox()}` : "Outbox";
}

function showVerdict() {
  const stale = Boolean(trouble) || Date.now() - (answeredAt ?? performance.timeOrigin) > STALE_AFTER;
  const known = verdict && (!stale || verdict.state === "unreadable");
  const [tone, words] = known ? stateOf(verdict.state) : stale ? ["bad", "No answer"] : ["quiet", "Loading"];
  byId("verdict").className = `badge ${known && verdict.problem ? "bad" : tone}`;
  show(byId("verdict"), words);
  document.body.classList.toggle("stale", stale);
  const since = answeredAt ? `Everything here is out of date: the last answer came at ${clock(answeredAt)}.` : "There has been no answer yet.";
  keepingPlace(() => {
    document.querySelectorAll(".stale-note").forEach((note) => show(note, stale && `${since} ${trouble}`));
    if (Date.now() - byId("notice").dataset.at > NOTICE) say(byId("notice"), "", "");
  });
}

function showCharts() {
  if (samples.length) {
    chart(byId("pending-chart"), samples, (sample) => sample.pending, number);
    chart(byId("oldest-chart"), samples, (sample) => sample.oldest, duration);
  }
}

function showFigures({ description, status }) {
  const all = status.destinations;
  const oldest = Math.max(0, ...all.map((each) => each.oldestAgeSeconds));
  samples = [...samples.filter((sample) => sample.time > Date.now() - CHARTED), { time: Date.now(), pending: status.pending, oldest }];
  const publisher = status.cdc ? `CDC's slot ${status.cdc.name} is ${status.cdc.state}` : status.publisher && `Published by ${status.publisher}`;
  show(byId("description"), description);
  show(byId("publisher"), [publisher || "No instance is publishing at the moment", !isWritable && "Read-only"].filter(Boolean).join(" · "));
  show(byId("pending"), (all.some((each) => each.more) ? "≈ " : "") + number(status.pending));
  show(byId("oldest"), status.pending ? duration(oldest) : "–");
  show(byId("held-count"), number(all.reduce((sum, each) => sum + each.heldGroups, 0)));
  show(byId("dead-count"), number(status.deadLetters));
  show(byId("scheduled-count"), status.scheduled && number(status.scheduled));
  showCharts();
  show(byId("global"), ...(status.cdc || status.otherOwner ? [] : [button("Replay…", replay), pauseButton("*", status.allPaused, " all")]));
}

function showDestinations({ status }) {
  const { destination: filter, after } = destinations.query();
  const names = status.destinations.map((each) => [each.name, each.name]);
  offer(byId("known"), names);
  document.querySelectorAll("select.destination").forEach((select) => offer(select, [["All destinations", ""], ...names]));
  destinations.render(status.destinations.filter((each) => each.name > after && each.name.toLowerCase().includes(filter.trim().toLowerCase())), verdict);
}

async function refresh() {
  const turn = ++begun;
  try {
    const all = await get("/outboxes");
    offerOutboxes(all);
    const summary = all.find((each) => each.name === outbox()) ?? all[0];
    if (!summary?.status) {
      verdict = summary;
      throw new Error(summary?.description ?? "The application has no outbox at the moment.");
    }
    const lists = [[held, "/held"], [dead, "/dead-letters"], [scheduled, "/scheduled"]];
    const [latest, ...items] = await Promise.all([get("/state"), ...lists.map(([table, path]) => get(path, table.query()))]);
    if (turn > shown) {
      [shown, verdict, answeredAt, trouble] = [turn, latest, Date.now(), ""];
      setStoreTime(latest.status.time);
      keepingPlace(() => {
        showFigures(latest);
        showDestinations(latest);
        lists.forEach(([table], index) => table.render(items[index], latest));
      });
    }
  } catch (error) {
    if (turn > shown) trouble = error.message;
  }
  showVerdict();
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, PERIOD);
}

// Answers that were asked for before a change would undo it on the screen.
document.addEventListener("changed", () => {
  shown = begun;
  refresh();
});

byId("outbox").onchange = () => {
  [samples, verdict, answeredAt] = [[], null, null];
  document.querySelectorAll(".figure").forEach((figure) => show(figure, "–"));
  document.querySelectorAll("svg, #description, #scheduled-count, #publisher, #notice, #global").forEach((node) => show(node));
  forgetFound();
  [destinations, held, dead, scheduled].forEach((table) => table.reset());
};

if (isExposed) {
  offerSearch();
  window.addEventListener("resize", showCharts);
  poll();
  setInterval(showVerdict, 250);
} else {
  say(byId("notice"), "bad", "This page needs the endpoint outbox. Add it to management.endpoints.web.exposure.include.");
}
