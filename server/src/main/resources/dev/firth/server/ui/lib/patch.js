import { nodes } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * Makes an element's content like the given one, touching only what differs, so that focus, selection and scroll
 * survive. Siblings are paired by `data-key`, or else by their order among those of the same tag and first class.
 * A click handler must therefore not hold on to the element that it was made with.
 *
 * @param {Element} parent
 * @param {Child} content
 */
export function patch(parent, content) {
  const present = byKey([...parent.childNodes]);
  const wanted = [...byKey(nodes(content))].map(([key, next]) => {
    const node = present.get(key);
    present.delete(key);
    return node ? update(node, next) : next;
  });
  for (const node of present.values()) parent.removeChild(node);

  let place = parent.firstChild;
  for (const node of wanted) {
    if (node.parentNode === parent && isInUse(node)) {
      // Moving it would drop the focus, so those before it give way, and come back in their turn.
      while (place && place !== node) {
        const skipped = place;
        place = place.nextSibling;
        skipped.remove();
      }
    }
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

/** @param {Node[]} siblings */
function byKey(siblings) {
  /** @type {Map<string, Node>} */
  const keyed = new Map();
  /** @type {Map<string, number>} */
  const seen = new Map();
  for (const node of siblings) {
    const own = node instanceof Element ? (node.getAttribute('data-key') ?? node.classList[0]) : '';
    const kind = `${node.nodeName} ${own}`;
    const count = (seen.get(kind) ?? 0) + 1;
    seen.set(kind, count);
    keyed.set(`${count} ${kind}`, node);
  }
  return keyed;
}

/** @param {Node} node @param {Node} next */
function update(node, next) {
  if (node instanceof Element && next instanceof Element) {
    for (const name of node.getAttributeNames()) {
      if (!next.hasAttribute(name) && name !== 'open' && name !== 'aria-busy') node.removeAttribute(name);
    }
    for (const { name, value } of next.attributes) {
      if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    }
    if (node instanceof HTMLElement && next instanceof HTMLElement) node.onclick = next.onclick;
    patch(node, [...next.childNodes]);
  } else if (node.nodeValue !== next.nodeValue) {
    node.nodeValue = next.nodeValue;
  }
  return node;
}

/** @param {Node} node */
function isInUse(node) {
  const selection = getSelection();
  return node.contains(document.activeElement) || (selection?.type === 'Range' && node.contains(selection.anchorNode));
}
