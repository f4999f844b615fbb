// Calls the endpoint, for the outbox that the reader has chosen.
import { byId } from "./dom.js";

const { endpoint, writable, csrfHeader, csrfToken } = document.body.dataset;
const READ_TIMEOUT = 10000;
const WRITE_TIMEOUT = 300000;

export const isExposed = Boolean(endpoint);
export const isWritable = writable === "true";

// It is empty where the application has only one.
export const outbox = () => byId("outbox").value;

export const get = (path, query = {}) => call("GET", path + queryOf(query));
export const post = (path, body) => call("POST", path, JSON.stringify(given(body)));
export const remove = (path) => call("DELETE", path + queryOf({}));

function given(values) {
  return Object.fromEntries(Object.entries({ ...values, outbox: outbox() }).filter(([, value]) => (value ?? "") !== ""));
}

function queryOf(values) {
  return `?${new URLSearchParams(given(values))}`;
}

async function call(method, path, body) {
  const send = (token) => fetch(endpoint + path, {
    method,
    body,
    signal: AbortSignal.timeout(method === "GET" ? READ_TIMEOUT : WRITE_TIMEOUT),
    headers: { Accept: "application/json", ...(body && { "Content-Type": "application/json" }), ...(csrfHeader && { [csrfHeader]: token }) },
  }).catch(() => {
    throw new Error(method === "GET" ? "The application did not answer." : "The application did not answer, so this may or may not have been done.");
  });
  let response = await send(csrfToken);
  // Spring Security's set-up for single-page applications wants the cookie's value instead.
  const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/);
  if (response.status === 403 && cookie) {
    response = await send(cookie[1]);
  }
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer) {
    throw new Error(answer?.error ?? (response.redirected ? "You are signed out. Reload the page." : `The endpoint answered ${response.status}.`));
  }
  return answer;
}
