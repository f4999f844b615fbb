// Values reach the document only as text and attributes, never as markup.
export const byId = (id) => document.getElementById(id);

export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children.filter(Boolean));
  return node;
}

export const lines = (first, ...others) => element("div", {}, first, ...others.map((line) => line && element("small", {}, line)));
export const paragraph = (...children) => element("p", {}, ...children);
export const code = (text) => element("code", {}, text);

// Makes a node's children like these, and keeps each node that it can. So focus, a selection and an open disclosure survive a refresh.
export function show(parent, ...children) {
  const wanted = children.filter(Boolean).map((child) => typeof child === "string" ? new Text(child) : child);
  wanted.forEach((next, index) => {
    const present = parent.childNodes[index];
    if (!present) {
      parent.append(next);
    } else if (present.nodeName !== next.nodeName || present.dataset?.role !== next.dataset?.role) {
      present.replaceWith(next);
    } else if (present instanceof Text) {
      if (present.data !== next.data) present.data = next.data;
    } else {
      next.getAttributeNames().forEach((name) => present.setAttribute(name, next.getAttribute(name)));
      present.onclick = next.onclick;
      show(present, ...next.childNodes);
    }
  });
  [...parent.childNodes].slice(wanted.length).forEach((extra) => extra.remove());
}

export function say(node, tone, message) {
  node.className = `outcome ${tone}`;
  node.textContent = message;
}
