import { element } from "./dom.js";

// How far the store's clock is ahead of the browser's.
let skew = 0;

export const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
export const number = (value) => value.toLocaleString("en");
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const clock = (time) => new Date(time).toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit", second: "2-digit", timeZoneName: "short" });
export const exact = (time) => `${new Date(time).toLocaleDateString("sv")} ${clock(time)}`;

export function setStoreTime(time) {
  skew = Date.parse(time) - Date.now();
}

export function duration(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([length]) => seconds >= 2 * length) ?? [1, "s"];
  return `${Math.max(0, Math.floor(seconds / size))} ${unit}`;
}

// "5 min ago" or "in 5 s", with the exact time as its title.
export function relative(time) {
  const ahead = (Date.parse(time) - Date.now() - skew) / 1000;
  return element("time", { datetime: time, title: exact(time) }, ahead >= 1 ? `in ${duration(ahead)}` : `${duration(-ahead)} ago`);
}

const STATES = {
  unreadable: ["bad", "Can't be read"],
  disconnected: ["bad", "CDC is not streaming"],
  unattended: ["bad", "Nobody is publishing"],
  unreachable: ["bad", "Unreachable"],
  held: ["bad", "Held"],
  behind: ["warn", "Behind"],
  paused: ["warn", "Paused"],
  flowing: ["good", "Flowing"],
  empty: ["good", "Nothing pending"],
  foreign: ["quiet", "Another application's"],
};

// The tone and the words for a state that the server has worked out.
export const stateOf = (state) => STATES[state] ?? ["warn", state];
