// A small virtual DOM. Views return plain objects, which are patched into the page so that focus
// and a tap in progress survive each update. Strings always become text nodes, and are never parsed
// as HTML.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked"]);
const currentProps = new WeakMap();

const isProps = (value) => value?.constructor === Object && !("tag" in value);

/**
 * Describes an element, as in `h("button.big.red", {onclick}, "Hit")` or `h("p", "Hello")`.
 * Three properties are special: `vars` sets CSS variables, a changed `key` replaces the element
 * instead of patching it, and `afterRender` is called once the whole page is patched, when sizes
 * can be measured.
 */
export function h(selector, ...rest) {
  const [props, ...children] = isProps(rest[0]) ? rest : [{}, ...rest];
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, props.class].flat().filter(Boolean).join(" ");
  return { tag, props: { ...props, class: className || null }, children };
}

export function render(parent, children) {
  // A falsy child becomes an empty text node, so that its siblings keep their positions.
  const wanted = children.flat(Infinity).map((child) => (child || child === 0 ? child : ""));
  wanted.forEach((child, place) => {
    const old = parent.childNodes[place];
    const node = child.tag ? patchElement(parent, old, child) : patchText(old, String(child));
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function patchText(old, words) {
  if (old?.nodeType !== Node.TEXT_NODE) return document.createTextNode(words);
  if (old.data !== words) old.data = words;
  return old;
}

function patchElement(parent, old, { tag, props, children }) {
  const reusable = old?.localName === tag && currentProps.get(old).key === props.key;
  const namespace = tag === "svg" ? SVG : parent.namespaceURI;
  const node = reusable ? old : document.createElementNS(namespace, tag);
  const before = currentProps.get(node) ?? {};
  render(node, children);
  for (const name of Object.keys({ ...before, ...props })) {
    setProperty(node, name, props[name], before[name]);
  }
  currentProps.set(node, props);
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
