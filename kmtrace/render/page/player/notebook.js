// Runs in a notebook, beside a player's frame, and gives the keyboard back to the notebook.
// A frame that has the focus gets every key, and Jupyter does not always take it back on a click.

/** If a player has the focus, move it to the notebook's cell around that player. */
function leavePlayer() {
  const frame = document.activeElement;
  if (!(frame instanceof HTMLIFrameElement && frame.matches(".kmtrace-player"))) return;
  frame.blur();
  const cell = frame.parentElement?.closest(".jp-Cell, .cell");
  if (cell instanceof HTMLElement) cell.focus({ preventScroll: true });
}

addEventListener("pointerdown", leavePlayer, { capture: true });
addEventListener("message", (event) => {
  if (event.data === "kmtrace: leave the player") leavePlayer();
});
