// Builds elements. Text goes in only as text nodes, so that no name or comment can become markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    // The content security policy forbids the attribute.
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(Infinity).filter(Boolean);

/** `el("p.quiet", {title: "…"}, "text", child)`. Children that are false or empty are left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  if (tag === "button") node.type = "button";
  return filled(node, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces what a container holds. The focus, and open <details>, go by `data-key`. */
export function fill(container, ...children) {
  const keyed = (selector) => [...container.querySelectorAll(`${selector}[data-key]`)];
  const focused = container.contains(document.activeElement) && document.activeElement.dataset.key;
  const open = keyed("details[open] > summary").map((node) => node.dataset.key);
  container.replaceChildren(...present(children));
  for (const node of keyed("")) {
    if (open.includes(node.dataset.key)) node.parentElement.open = true;
    if (node.dataset.key === focused) node.focus({ preventScroll: true });
  }
}

/** A list of terms and what is said of them. Those with nothing to say are left out. */
export function facts(...rows) {
  const said = rows.filter(([, ...content]) => present(content).length);
  return el(
    "dl.facts",
    {},
    said.map(([term, ...content]) => [el("dt", {}, term), el("dd", {}, content)]),
  );
}

export const button = (label, onclick, kind = "") =>
  el(`button.${kind}`, { onclick, "data-key": label }, label);

/** Shows how far long work has come, in a container that has a label and a <progress>. */
export function showProgress(container, progress) {
  const bar = container.querySelector("progress");
  container.hidden = !progress;
  container.querySelector("span").textContent = progress && `${progress.label}…`;
  if (progress?.share) bar.value = progress.share;
  else bar.removeAttribute("value");
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
