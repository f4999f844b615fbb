// Values reach the document only as text nodes, never as markup.
const { endpoint, writable, csrfHeader, csrfToken } = document.body.dataset;
const PERIOD = 2000;
const SAMPLES = 150;
const LISTED = 100;
const samples = [];
const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

const number = (value) => value.toLocaleString("en");
const badge = (tone, text) => element("span", `badge ${tone}`, text);
const text = (value) => element("span", "text", value);
const twoLines = (first, second) => element("div", "", first, second && element("small", "", second));
const secondsUntil = (time) => (Date.parse(time) - Date.now()) / 1000;
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${Math.max(0, Math.floor(seconds / size))} ${unit}`;
}

function notify(tone, message) {
  Object.assign(byId("notice"), { className: tone, textContent: message, hidden: !message });
}

async function call(method, path, body) {
  const outbox = byId("outbox").value;
  const query = outbox && !body ? `${path.includes("?") ? "&" : "?"}outbox=${encodeURIComponent(outbox)}` : "";
  const send = (token) => fetch(endpoint + path + query, {
    method,
    headers: { Accept: "application/json", ...(body && { "Content-Type": "application/json" }), ...(csrfHeader && { [csrfHeader]: token }) },
    body: body && JSON.stringify({ ...body, ...(outbox && { outbox }) }),
  });
  let response = await send(csrfToken);
  // Spring Security's set-up for single-page applications wants the cookie's value instead.
  const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/);
  if (response.status === 403 && cookie) {
    response = await send(cookie[1]);
  }
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer) {
    throw new Error(answer?.error ?? `The endpoint answered ${response.status}.`);
  }
  return answer;
}

// Resolves to the button that closed the dialog, and its fields.
function ask(id) {
  const dialog = byId(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () =>
    resolve({ choice: dialog.returnValue, ...Object.fromEntries(new FormData(dialog.firstElementChild)) }), { once: true }));
}

// The action resolves to what the user should be told.
function button(label, action, className = "") {
  if (writable !== "true") {
    return null;
  }
  const node = element("button", className, label);
  node.onclick = () => action().then((message) => notify("good", message ?? ""), (error) => notify("bad", error.message)).then(refresh);
  return node;
}

const post = (action, body, done) => async () => done((await call("POST", `/${action}`, body)).count);
const actions = (...buttons) => element("div", "actions", ...buttons);

async function park(id) {
  const { choice, reason } = await ask("park");
  return choice ? post("park", { id, reason }, () => "The message is parked.")() : null;
}

async function discard(id) {
  if ((await ask("delete")).choice) {
    await call("DELETE", `/dead-letters/${encodeURIComponent(id)}`);
    return "The dead letter is deleted.";
  }
}

async function replay() {
  const { choice, destination, from, to, newIds } = await ask("replay");
  if (choice) {
    const dryRun = choice === "count";
    let total = 0;
    let after;
    do {
      const result = await call("POST", "/replay", { destination, from: new Date(from), to: new Date(to), newIds: Boolean(newIds), dryRun, after });
      total += dryRun ? result.matched : result.replayed;
      after = result.after ?? undefined;
    } while (after);
    return `${plural(total, "message")} ${dryRun ? "would be replayed" : "replayed"}.`;
  }
}

// Replaces only the children that have changed, so that a button keeps its focus and a click isn't lost.
function patch(old, next) {
  const sameShape = old.nodeName === next.nodeName && old.childElementCount && old.childNodes.length === next.childNodes.length
    && old.dataset.key === next.dataset.key;
  if (sameShape) {
    [...next.childNodes].forEach((child, index) => patch(old.childNodes[index], child));
  } else if (!old.isEqualNode(next)) {
    old.replaceWith(next);
  }
}

function show(id, node) {
  byId(id).firstChild ? patch(byId(id).firstChild, node) : byId(id).append(node);
}

function table(id, items, key, empty, columns) {
  const row = (item) => {
    const node = element("tr", "", ...Object.values(columns).map((cell) => element("td", "", cell(item))));
    node.dataset.key = item[key];
    return node;
  };
  const head = element("tr", "", ...Object.keys(columns).map((title) => element("th", "", title)));
  const note = items.length === LISTED && id !== "destinations" && element("caption", "quiet", `The first ${LISTED}`);
  show(id, items.length ? element("table", "", note, element("thead", "", head), element("tbody", "", ...items.map(row))) : element("p", "", empty));
}

function chart(id, values, format) {
  const svg = byId(id);
  const { width, height } = svg.getBoundingClientRect();
  const top = Math.max(1, ...values);
  const floor = height - 16;
  const series = values.length > 1 ? values : [values[0], values[0]];
  const points = series.map((value, index) => `${index * width / (series.length - 1)},${floor - value / top * (floor - 4)}`).join(" ");
  const shape = (tag, attributes, label = "") => {
    const node = document.createElementNS(svg.namespaceURI, tag);
    Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
    node.textContent = label;
    return node;
  };
  svg.replaceChildren(
    shape("polygon", { class: "area", points: `0,${floor} ${points} ${width},${floor}` }),
    shape("polyline", { class: "line", points }),
    shape("text", { x: 0, y: height }, `last ${duration((Date.now() - samples[0].time) / 1000)}`),
    shape("text", { x: width, y: height, "text-anchor": "end" }, `peak ${format(Math.max(...values))}`));
}

function stateOf(destination) {
  if (destination.paused) return ["warn", "Paused"];
  if (destination.unreachableSince) return ["bad", `Unreachable for ${duration(-secondsUntil(destination.unreachableSince))}`];
  return destination.heldGroups ? ["bad", "Held"] : ["good", "Flowing"];
}

function render(status, held, dead) {
  const destinations = status.destinations;
  const heldGroups = destinations.reduce((sum, each) => sum + each.heldGroups, 0);
  const oldest = Math.max(0, ...destinations.map((each) => each.oldestAgeSeconds));
  samples.push({ time: Date.now(), pending: status.pending, oldest });
  samples.splice(0, samples.length - SAMPLES);

  const [tone, verdict] = status.allPaused ? ["warn", "Paused"]
    : heldGroups ? ["bad", `${plural(heldGroups, "group")} held`]
    : destinations.some((each) => each.paused) ? ["warn", "Partly paused"]
    : ["good", status.pending ? "Flowing" : "All published"];
  Object.assign(byId("verdict"), { className: `badge ${tone}`, textContent: verdict });
  byId("holder").textContent = [status.lockHolder && `Published by ${status.lockHolder}`, writable !== "true" && "Read-only"].filter(Boolean).join(" · ");
  byId("pending").value = (destinations.some((each) => each.more) ? "≈ " : "") + number(status.pending);
  byId("oldest").value = status.pending ? duration(oldest) : "–";
  Object.assign(byId("held-count"), { value: number(heldGroups), className: heldGroups ? "bad" : "" });
  Object.assign(byId("dead-count"), { value: number(status.deadLetters), className: status.deadLetters ? "warn" : "" });
  chart("pending-chart", samples.map((sample) => sample.pending), number);
  chart("oldest-chart", samples.map((sample) => sample.oldest), duration);

  const toggle = (destination, paused, suffix = "") => paused
    ? button(`Resume${suffix}`, post("resume", { destination }, () => "Resumed."))
    : button(`Pause${suffix}`, post("pause", { destination }, () => "Paused on every instance."));
  show("global", actions(button("Replay…", replay), toggle("*", status.allPaused, " all")));

  table("destinations", destinations, "name", "Nothing is waiting.", {
    Destination: (each) => text(each.name),
    State: (each) => badge(...stateOf(each)),
    Pending: (each) => number(each.pending) + (each.more ? "+" : ""),
    Oldest: (each) => each.pending ? duration(each.oldestAgeSeconds) : "–",
    "Held groups": (each) => each.heldGroups ? number(each.heldGroups) : "–",
    "": (each) => actions(
      each.heldGroups && button("Retry all", post("retry", { destination: each.name }, (count) => `${plural(count, "group")} will be tried now.`)),
      !status.allPaused && toggle(each.name, each.paused)),
  });
  const message = (each) => twoLines(element("code", "", each.id), each.traceId && `trace ${each.traceId}`);
  const route = (each) => twoLines(text(each.destination), each.binding !== each.destination && `via ${each.binding}`);
  const error = (each) => each.errorClass.includes(" ") ? `Needs ${each.errorClass}` : each.errorClass.split(".").pop();
  table("held", held, "id", "No group is held.", {
    Message: message,
    Destination: route,
    Cause: (each) => twoLines(error(each), each.reason + (each.attempts ? `, ${plural(each.attempts, "attempt")}` : "")),
    "Next attempt": (each) => secondsUntil(each.nextAttempt) >= 1 ? `in ${duration(secondsUntil(each.nextAttempt))}` : "now",
    "": (each) => actions(button("Retry", post("retry", { id: each.id }, () => "It will be tried now.")), button("Park…", () => park(each.id))),
  });
  table("dead", dead, "id", "There are no dead letters.", {
    Message: message,
    Destination: route,
    Reason: (each) => twoLines(text(each.reason), `${error(each)}, parked ${duration(-secondsUntil(each.parkedAt))} ago`),
    "": (each) => actions(
      button("Requeue", post("requeue", { id: each.id }, () => "The message is back in the outbox.")),
      button("Requeue all", post("requeue", { destination: each.destination }, (count) => `${plural(count, "message")} requeued.`)),
      button("Delete…", () => discard(each.id), "danger")),
  });
}

// With one outbox there is nothing to choose, and no request names it.
function offer(outboxes) {
  const choice = byId("outbox");
  const chosen = choice.value;
  const named = outboxes.length > 1 || !outboxes.every((each) => each.name === "default");
  const next = element("select", "", ...(named ? outboxes : []).map((each) => new Option(each.name + (each.problem ? " (in trouble)" : ""), each.name)));
  if (next.textContent !== choice.textContent) {
    choice.replaceChildren(...next.children);
    choice.value = outboxes.some((each) => each.name === chosen) ? chosen : outboxes[0]?.name;
  }
  choice.hidden = outboxes.length < 2;
  choice.onchange = () => {
    samples.length = 0;
    document.querySelectorAll(".card").forEach((card) => card.replaceChildren());
    refresh();
  };
}

let offline = false;

async function refresh() {
  try {
    offer(await call("GET", "/outboxes"));
    const outbox = byId("outbox").value;
    const answers = await Promise.all(["", `/held?limit=${LISTED}`, `/dead-letters?limit=${LISTED}`].map((path) => call("GET", path)));
    if (outbox === byId("outbox").value) {
      render(...answers);
    }
    if (offline) {
      notify("", "");
    }
    offline = false;
  } catch (error) {
    offline = true;
    Object.assign(byId("verdict"), { className: "badge bad", textContent: "No answer" });
    notify("bad", `The figures are out of date. ${error.message}`);
  }
}

async function poll() {
  if (!document.hidden) {
    await refresh();
  }
  setTimeout(poll, PERIOD);
}

endpoint ? poll() : notify("bad", "This page needs the endpoint outbox. Add it to management.endpoints.web.exposure.include.");
