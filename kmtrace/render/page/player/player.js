// Shows one slide of the page at a time. Python wrote every slide, so nothing is worked out here.

const MILLISECONDS_PER_STEP = 2500;

/**
 * Return the page's element with this id.
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

const root = document.documentElement;
const slides = [...document.querySelectorAll(".slide")];
const ticks = [...element("ticks", HTMLElement).children];
const timeline = element("timeline", HTMLInputElement);
const contents = element("contents", HTMLSelectElement);
const previousButton = element("previous", HTMLButtonElement);
const nextButton = element("next", HTMLButtonElement);
const playButton = element("play", HTMLButtonElement);
const allButton = element("all", HTMLButtonElement);
const fullScreenButton = element("full-screen", HTMLButtonElement);
const last = slides.length - 1;
const isInNotebook = location.protocol === "about:"; // its frame has no address of its own

let current = 0;
let timer = 0; // while it plays

/**
 * Show the slide at this index, or the nearest that there is.
 * @param {number} index
 */
function show(index) {
  current = Math.max(0, Math.min(last, index));
  slides.forEach((slide, i) => {
    slide.classList.toggle("current", i === current);
    ticks[i].classList.toggle("reached", i <= current);
  });
  fillStage(slides[current]);
  timeline.valueAsNumber = contents.selectedIndex = current;
  timeline.setAttribute("aria-valuetext", contents.value);
  previousButton.setAttribute("aria-disabled", String(current === 0));
  nextButton.setAttribute("aria-disabled", String(current === last));
  if (isReplay()) scrollTo(0, 0);
  else slides[current].scrollIntoView();
}

/**
 * Copy a slide's pictures to its stage. The page holds each once, where it first appears.
 * @param {Element} slide
 */
function fillStage(slide) {
  const stage = slide.querySelector(".stage");
  if (!stage || stage.querySelector("figure")) return;
  for (const id of slide.getAttribute("data-pictures")?.split(" ") ?? []) {
    const copy = document.importNode(element(id, HTMLElement), true);
    copy.removeAttribute("id");
    stage.append(copy);
  }
}

/**
 * Move to a slide, tell a screen reader, and note it in the address so that a reload keeps it.
 * @param {number} index
 */
function move(index) {
  show(index);
  const summary = slides[current].querySelector(".working p")?.textContent ?? "";
  element("status", HTMLElement).textContent = `${contents.value}. ${timer ? "" : summary}`;
  if (!isInNotebook) location.replace(`#${current + 1}`);
}

/**
 * Stop playing, and move to the slide that the reader chose.
 * @param {number} index
 */
function choose(index) {
  pause();
  move(index);
}

function pause() {
  clearInterval(timer);
  timer = 0;
  playButton.setAttribute("aria-label", "Play");
}

function playOrPause() {
  if (timer) return pause();
  timer = setInterval(() => {
    move(current + 1);
    if (current === last) pause();
  }, MILLISECONDS_PER_STEP);
  playButton.setAttribute("aria-label", "Pause");
  if (current === last) move(0);
}

function isReplay() {
  return root.classList.contains("replay");
}

function toggleAllSteps() {
  pause();
  allButton.setAttribute("aria-pressed", String(!root.classList.toggle("replay")));
  show(current);
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else root.requestFullscreen();
}

/** Show the slide that the address names, as in solution.html#3. */
function followAddress() {
  const index = (Number.parseInt(location.hash.slice(1), 10) || 1) - 1;
  if (index !== current) show(index);
}

/**
 * Return what a key does, or nothing if it is left to the browser.
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionOf({ key, target, altKey, ctrlKey, metaKey, shiftKey }) {
  if (key === "Escape" && isInNotebook) {
    return () => parent.postMessage("kmtrace: leave the player", "*"); // to notebook.js
  }
  if (altKey || ctrlKey || metaKey || shiftKey || !isReplay()) return;
  if (!(target instanceof Element) || target.closest("select")) return;
  const scrollsSideways = target.matches(".table, .formula");
  const isAtBottom = scrollY + innerHeight >= root.scrollHeight - 2;
  if (key === "ArrowRight" && !scrollsSideways) return () => choose(current + 1);
  if (key === "ArrowLeft" && !scrollsSideways) return () => choose(current - 1);
  // A presenter's remote sends these two, so they scroll through a long slide before leaving it.
  if (key === "PageDown") return isAtBottom ? () => choose(current + 1) : () => scrollByPage(1);
  if (key === "PageUp") return scrollY < 1 ? () => choose(current - 1) : () => scrollByPage(-1);
  if (key === "Home") return () => choose(0);
  if (key === "End") return () => choose(last);
  if (key === " " && !target.closest("button")) return playOrPause;
}

/** @param {number} direction 1 for down, or -1 for up */
function scrollByPage(direction) {
  scrollBy(0, direction * 0.7 * innerHeight);
}

document.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
previousButton.addEventListener("click", () => choose(current - 1));
nextButton.addEventListener("click", () => choose(current + 1));
playButton.addEventListener("click", playOrPause);
timeline.addEventListener("input", () => choose(timeline.valueAsNumber));
contents.addEventListener("change", () => choose(contents.selectedIndex));
allButton.addEventListener("click", toggleAllSteps);
fullScreenButton.addEventListener("click", toggleFullScreen);
addEventListener("hashchange", followAddress);

fullScreenButton.hidden = !document.fullscreenEnabled;
element("controls", HTMLElement).hidden = false;
root.classList.add("replay");
show(0);
followAddress();
