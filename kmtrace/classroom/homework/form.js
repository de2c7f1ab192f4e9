// One part's form: a control for each question, in as many iterations as the student adds.

import { partitionControl, pointsControl, proseControl, slotsControl } from "./controls.js";
import { braced, button, make } from "./elements.js";

/** @import { Block, Choice, Field, Part, Run } from "./elements.js" */

/**
 * Return a merge, or a row of distances, as slots for the clusters that the student has so far.
 * @param {Field} field
 * @param {Part} part
 * @returns {Field}
 */
function withClusters(field, part) {
  const asChoice = (/** @type {Choice[]} */ x) => ({ text: braced(x, "text"), value: braced(x) });
  if (field.type === "distances") {
    const others = part.merged ? part.clusters.filter((x) => x !== part.merged).map(asChoice) : [];
    const pieces = [...others.map(({ value }, i) => `${i ? "; " : ""}${value}: `), ""];
    const prompt = field.prompt + (part.merged ? "" : " Choose the two clusters first.");
    return { ...field, prompt, pieces, slots: others.map(({ text }) => ({ label: text })) };
  }
  const options = part.clusters.map(asChoice);
  const answer = part.answers.get(field.key) ?? "";
  const [a, b] = part.clusters.filter(
    (x) => answer.startsWith(`${braced(x)} `) || answer.endsWith(` ${braced(x)}`),
  );
  const merged = b && part.points.filter((point) => a.includes(point) || b.includes(point));
  part.merged = merged;
  if (merged)
    part.clusters = part.clusters.filter((x) => x !== b).map((x) => (x === a ? merged : x));
  const slots = ["Merge", "with"].map((label) => ({ label, options }));
  return { ...field, pieces: ["", " ", ""], slots };
}

/** @param {Field} field @param {Part} part */
function fieldView(field, part) {
  const isOfClusters = field.type === "merge" || field.type === "distances";
  const slotted = isOfClusters ? withClusters(field, part) : field;
  const control =
    field.type === "partition"
      ? partitionControl(field, part)
      : field.type === "points"
        ? pointsControl(part)
        : field.type === "prose"
          ? proseControl(field)
          : slotsControl(slotted);
  const note = make("p", { className: "problem hint" });
  const view = make("fieldset", { name: field.key }, make("legend", {}, slotted.prompt));
  const text = part.answers.get(field.key) ?? "";
  control.show(text);
  if (control.read() !== text) {
    // It was typed into the sheet, or an earlier merge has changed. It stays until it is replaced.
    const replace = button("Answer again", () => change(part, [[field.key, ""]]));
    view.append(make("div", { className: "row" }, make("span", {}, `You wrote: ${text}`), replace));
    if (isOfClusters) {
      note.textContent = "This may not fit your earlier merges as they are now.";
      view.className = "outdated";
      view.append(note);
    }
    return view;
  }
  const markIfUnfinished = () =>
    view.classList.toggle("unfinished", Boolean(control.read()) && !control.isFinished());
  view.addEventListener("input", () => {
    part.answers.set(field.key, control.read());
    markIfUnfinished();
    note.textContent = "";
    if (field.type === "merge") draw(part);
    part.save();
  });
  markIfUnfinished();
  view.append(control.view, note);
  return view;
}

const isOfRepair = (/** @type {Field} */ field) => field.key.includes("{r}");

/**
 * Return the views of a block's fields. Those of a repair come once for each repair that was added.
 * @param {Field[]} fields
 * @param {Part} part
 */
function fieldViews(fields, part) {
  const ofRepair = fields.filter(isOfRepair);
  return fields.flatMap((field) => {
    if (!isOfRepair(field)) return fieldView(field, part);
    return field === ofRepair[0] ? repairViews(ofRepair, part) : [];
  });
}

/**
 * Return the views of one iteration's repairs so far, with the button that adds one.
 * @param {Field[]} fields
 * @param {Part} part
 */
function repairViews(fields, part) {
  const views = [];
  const keys = (/** @type {number} */ r) => fields.map((field) => field.key.replace("{r}", `${r}`));
  const isAdded = (/** @type {number} */ r) =>
    part.repairs.has(keys(r)[0]) || keys(r).some((key) => part.answers.get(key));
  let r = 1;
  for (; isAdded(r); r++) {
    const own = keys(r);
    const remove = button("Remove this repair", () => {
      part.repairs.delete(own[0]);
      erase(part, own);
    });
    remove.hidden = isAdded(r + 1); // a gap would hide the later ones, which stay on the sheet
    const inner = fields.map((field, j) => fieldView({ ...field, key: own[j] }, part));
    views.push(make("div", { className: "repair" }, ...inner, remove));
  }
  const add = button("If a cluster is empty, add a repair", () => {
    part.repairs.add(keys(r)[0]);
    draw(part, keys(r)[0]);
  });
  return [...views, make("p", {}, add)];
}

/**
 * Return the views of a run's iterations so far, with the buttons that add one or end the run.
 * @param {Block} block
 * @param {Run} run
 * @param {Part} part
 */
function runViews({ title, fields }, run, part) {
  /** @param {string} key @param {number} i */
  const keyIn = (key, i, r = 0) => key.replace("{i}", `${i}`).replace("{r}", `${r}`);
  const filledIn = [...part.answers].filter(([, text]) => text);
  const reached = filledIn.map(([key, text]) => {
    const i = Number(key.match(/iteration (\d+)/)?.[1] ?? 0);
    const isOurs = [run.stop, ...fields.map((field) => field.key)].some(
      (x) => keyIn(x, i, 1) === key,
    );
    return isOurs ? i + Number(key === keyIn(run.stop, i) && text === "no") : 0;
  });
  const count = Math.min(Math.max(run.least, ...reached), run.most ?? Number.POSITIVE_INFINITY);
  const views = Array.from({ length: count }, (_, index) => {
    const own = fields.map((field) => ({
      ...field,
      key: field.key.replace("{i}", `${index + 1}`),
    }));
    return blockView(`${title} ${index + 1}`, fieldViews(own, part));
  });

  const stop = keyIn(run.stop, count);
  const hasEnded = Boolean(part.answers.get(stop));
  const first = fields.find((field) => !isOfRepair(field))?.key ?? "";
  const add = button("Add an iteration", () =>
    change(part, [[stop, "no"]], keyIn(first, count + 1)),
  );
  const end = button("The run ends here", () => change(part, [[stop, hasEnded ? "" : "yes"]]));
  const remove = button(`Remove iteration ${count}`, () => {
    const own = [...part.answers.keys()].filter((key) => key.includes(`iteration ${count} `));
    erase(part, own, keyIn(run.stop, count - 1));
  });
  end.ariaPressed = `${hasEnded}`;
  add.hidden = hasEnded || count === run.most;
  end.hidden = run.least === run.most && run.stop.startsWith("#");
  remove.hidden = count === run.least;
  const buttons = make("div", { className: "row" }, add, end, remove);
  buttons.classList.toggle("undecided", !hasEnded && !run.stop.startsWith("#"));
  views[count - 1].append(buttons);
  return views;
}

/** @param {string} title @param {HTMLElement[]} views */
function blockView(title, views) {
  return make("div", { className: "block" }, ...(title ? [make("h3", {}, title)] : []), ...views);
}

/**
 * Build a part's form afresh. The keyboard's focus stays, or goes to the field with this key.
 * @param {Part} part
 */
export function draw(part, focusKey = "") {
  const controls = () =>
    /** @type {HTMLElement[]} */ ([...part.area.querySelectorAll("input, select, button")]).filter(
      (control) => !control.closest("[hidden]"),
    );
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const place = controls().indexOf(focused);
  part.clusters = part.points.map((point) => [point]);
  const views = part.blocks.flatMap((block) =>
    block.run
      ? runViews(block, block.run, part)
      : blockView(block.title, fieldViews(block.fields, part)),
  );
  const byHand = "This question is marked by a person. Hand in its working as your course says.";
  part.area.replaceChildren(...(views.length ? views : [byHand]));
  const isSameButton = (/** @type {HTMLElement} */ x) =>
    x.hasAttribute("aria-pressed") && focused.hasAttribute("aria-pressed");
  const target =
    controls().find((x) => focusKey && x.closest("fieldset")?.name === focusKey) ??
    (place < 0
      ? undefined
      : (controls().find(isSameButton) ?? controls()[place] ?? controls().at(-1)));
  target?.focus();
}

/** @param {Part} part @param {[string, string][]} answers */
function change(part, answers, focusKey = "") {
  for (const [key, text] of answers) part.answers.set(key, text);
  draw(part, focusKey);
  part.save();
}

/** Clear the answers with these keys, once the student agrees to lose any that they gave.
 * @param {Part} part @param {string[]} keys @param {string[]} alsoKeys
 */
function erase(part, keys, ...alsoKeys) {
  if (keys.some((key) => part.answers.get(key)) && !confirm("Remove the answers in it too?"))
    return;
  change(
    part,
    [...keys, ...alsoKeys].map((key) => [key, ""]),
  );
}
