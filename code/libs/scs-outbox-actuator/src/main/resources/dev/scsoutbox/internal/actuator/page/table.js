// A table with a filter and pages, whose rows stay where they are while the reader is at work in any list.
import { changed } from "./actions.js";
import { byId, element, paragraph, say, show } from "./dom.js";

export const PAGE = 100;

// How long a row that has gone stays, to show what an action did to it.
const OUTCOME = 8000;

let pointed = null;
document.addEventListener("pointerover", (event) => {
  pointed = event.target;
});
document.documentElement.addEventListener("pointerleave", () => {
  pointed = null;
});

const rowInUse = () => [pointed, document.querySelector(":focus-visible")].map((node) => node?.closest("tbody tr")).find((row) => row?.isConnected);

// Runs a change of the page, and scrolls so that the row in use hasn't moved on the screen.
export function keepingPlace(change) {
  const row = rowInUse();
  const before = row?.getBoundingClientRect().top;
  change();
  const moved = row?.isConnected ? row.getBoundingClientRect().top - before : 0;
  if (moved) {
    // A short page has no room to scroll.
    document.body.style.minHeight = `${window.scrollY + moved + window.innerHeight}px`;
    window.scrollBy(0, moved);
  }
}

export class Table {
  // The columns are functions by title. The filter is a control, whose value narrows the list.
  constructor(id, { key, empty, columns, actions, filter }) {
    Object.assign(this, { key, columns, actions, filter });
    this.rows = new Map();
    this.cursors = [];
    this.lastKey = "";
    this.body = element("tbody", {});
    this.table = element("table", { hidden: "" },
      element("thead", {}, element("tr", {}, ...[...Object.keys(columns), ...(actions ? ["Actions"] : [])].map((title) => element("th", {}, title)))),
      this.body);
    this.empty = () => filter.value || this.cursors.length ? "Nothing matches." : empty;
    this.note = paragraph();
    this.previous = this.turner("Previous", () => this.cursors.pop());
    this.next = this.turner("Next", () => this.cursors.push(this.lastKey));
    filter.addEventListener(filter.options ? "change" : "input", () => this.reset());
    byId(id).firstElementChild.append(element("div", { class: "actions" }, this.previous, this.next, filter));
    byId(id).append(element("div", { class: "card" }, this.table, this.note));
  }

  // Which part to show. An answer to an earlier query must be dropped.
  query() {
    return { destination: this.filter.value, after: this.cursors[this.cursors.length - 1] ?? "", limit: PAGE + 1 };
  }

  reset() {
    this.cursors = [];
    this.clear();
  }

  // Takes one item more than a page, if there is a next one.
  render(listed, context) {
    const items = new Map(listed.slice(0, PAGE).map((item) => [item[this.key], item]));
    const frozen = Boolean(rowInUse() || document.querySelector("dialog"));
    this.rows.forEach((row, key) => items.has(key) || this.retire(row, key, frozen));
    let above = null;
    items.forEach((item, key) => {
      const row = this.rows.get(key) ?? this.add(key, frozen ? this.body.lastChild : above);
      row.className = "";
      this.expireOutcome(row);
      Object.values(this.columns).forEach((cell, index) => show(row.cells[index].firstChild, cell(item, context)));
      if (this.actions) show(row.querySelector(".actions"), ...this.actions(item, context));
      above = row;
      this.lastKey = key;
    });
    this.table.hidden = !this.rows.size;
    show(this.note, this.rows.size ? "" : this.empty());
    this.previous.hidden = !this.cursors.length;
    this.next.hidden = listed.length <= PAGE;
  }

  add(key, above) {
    const row = element("tr", {},
      ...Object.keys(this.columns).map((title) => element("td", { "data-title": title }, element("div", {}))),
      this.actions && element("td", {}, element("div", { class: "actions" }), element("p", { class: "outcome", role: "status" })));
    this.body.insertBefore(row, above ? above.nextSibling : this.body.firstChild);
    this.rows.set(key, row);
    return row;
  }

  retire(row, key, frozen) {
    // A busy list would otherwise grow for as long as the pointer rests on it.
    const kept = frozen && (this.rows.size <= 2 * PAGE || row === rowInUse());
    if (kept || Date.now() - row.querySelector(".outcome")?.dataset.at < OUTCOME) {
      row.className = "gone";
      row.querySelectorAll("button").forEach((each) => each.setAttribute("aria-disabled", true));
    } else {
      row.remove();
      this.rows.delete(key);
    }
  }

  // What was true after an action need not stay so.
  expireOutcome(row) {
    const outcome = row.querySelector(".outcome");
    if (Date.now() - outcome?.dataset.at > 4 * OUTCOME) say(outcome, "", "");
  }

  clear() {
    this.rows.clear();
    this.body.replaceChildren();
    this.next.hidden = true;
    changed();
  }

  turner(label, turn) {
    const node = element("button", { type: "button", hidden: "" }, label);
    node.onclick = () => {
      turn();
      this.clear();
    };
    return node;
  }
}
