// Views are plain descriptions, patched into the page so that focus and a tap in progress survive
// each update. Strings only ever become text nodes: nothing here can parse HTML.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked"]);
const described = new WeakMap();

/**
 * `h("button.big.red", {onclick}, "Hit")`. `vars` sets CSS variables, a new `key` starts afresh,
 * and `afterRender` is called once the whole page is patched, when sizes can be measured.
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, props?.class].flat().filter(Boolean).join(" ");
  return { tag, props: { ...props, class: className || null }, children };
}

export function render(parent, children) {
  // What is left out keeps its place as empty text, so that its siblings do not shift.
  const wanted = children.flat(Infinity).map((child) => (child || child === 0 ? child : ""));
  wanted.forEach((child, place) => {
    const old = parent.childNodes[place];
    const node = child.tag ? element(parent, old, child) : text(old, String(child));
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function text(old, words) {
  if (old?.nodeType !== Node.TEXT_NODE) return document.createTextNode(words);
  if (old.data !== words) old.data = words;
  return old;
}

function element(parent, old, { tag, props, children }) {
  const reusable = old?.localName === tag && described.get(old).key === props.key;
  const namespace = tag === "svg" ? SVG : parent.namespaceURI;
  const node = reusable ? old : document.createElementNS(namespace, tag);
  const before = described.get(node) ?? {};
  render(node, children);
  for (const name of Object.keys({ ...before, ...props })) {
    setProperty(node, name, props[name], before[name]);
  }
  described.set(node, props);
  return node;
}

function setProperty(node, name, value, before) {
  if (name === "key") return;
  if (name === "afterRender") {
    if (value) queueMicrotask(value);
  } else if (name === "vars") {
    for (const variable of Object.keys({ ...before, ...value })) {
      node.style.setProperty(`--${variable}`, value?.[variable] ?? "");
    }
  } else if (name.startsWith("on")) {
    // A handler that happened to return false would cancel its event.
    node[name] = value ? (event) => void value(event) : null;
  } else if (LIVE_PROPERTIES.has(name)) {
    if (node[name] !== (value ?? "")) node[name] = value ?? "";
  } else if (value !== before) {
    if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
    else if (value == null || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
}
