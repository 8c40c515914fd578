// Builds and updates elements. A string child is always text, never markup.

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | (() => void)>;

const nodesOf = (child: Child): Node[] => (Array.isArray(child) ? child.flatMap(nodesOf) : !child ? [] : [typeof child === "string" ? new Text(child) : child]);

/** Makes an element. A function becomes a handler, as in onclick; false and undefined leave an attribute out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

export const button = (attributes: Attributes, ...children: Child[]) => h("button", { type: "button", ...attributes }, children);

/** A name from a map or a player, which may run right to left without disturbing its neighbours. */
export const name = (text: string) => h("bdi", {}, text);

/**
 * Makes parent's content equal to children by changing the nodes that are there, so that a refresh keeps
 * focus, scrolling and a click that is half made. Of handlers, it carries over only onclick.
 */
export function patch(parent: Element, ...children: Child[]): void {
  const [present, wanted] = [[...parent.childNodes], nodesOf(children)];
  for (const extra of present.slice(wanted.length)) extra.remove();
  wanted.forEach((node, i) => {
    const old = present.at(i);
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof Element && node instanceof Element) imitate(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
}

function imitate(element: Element, model: Element): void {
  for (const key of element.getAttributeNames()) if (!model.hasAttribute(key)) element.removeAttribute(key);
  for (const { name: key, value } of model.attributes) if (element.getAttribute(key) !== value) element.setAttribute(key, value);
  if (element instanceof HTMLElement && model instanceof HTMLElement) element.onclick = model.onclick;
  patch(element, [...model.childNodes]);
}
