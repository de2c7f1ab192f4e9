// The shapes of the page's data, which form.py and page.py write, and helpers that make elements.

/**
 * @typedef {{text: string, value: string}} Choice What is shown, and what the sheet says.
 * @typedef {{label: string, options?: Choice[]}} Slot A box, or a list to choose from.
 * @typedef {{key: string, prompt: string, type: string, pieces: string[], slots: Slot[],
 *   groups: string[], isOpen?: boolean, none?: string, example?: string, columns?: number}} Field
 * @typedef {{stop: string, least: number, most: number | null}} Run
 * @typedef {{title: string, fields: Field[], run?: Run}} Block
 * @typedef {{title: string, html: string, picture: string, files: Record<string, string>}} Question
 * @typedef {Question & {points: Choice[], blocks: Block[], answers: Map<string, string>,
 *   repairs: Set<string>, area: HTMLElement, clusters: Choice[][], merged?: Choice[],
 *   colours: string[], save: () => void}} Part
 * @typedef {{view: HTMLElement, read: () => string, show: (text: string) => void,
 *   isFinished: () => boolean}} Control
 */

/**
 * Make an element. Children that are strings stay text, whatever they hold.
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return /** @type {HTMLInputElement} */ (element);
}

/** @param {string} text @param {() => void} onclick */
export const button = (text, onclick) => make("button", { type: "button", onclick }, text);

/** @param {HTMLInputElement} input @param {string} text */
export const chip = (input, text) => make("label", { className: "chip" }, input, text);

/** @param {Choice[]} points @param {"text" | "value"} how */
export const braced = (points, how = "value") =>
  `{${points.map((point) => point[how]).join(", ")}}`;
