// The page's one modal dialog. It imports no dialog's content.

import { reportErrors } from "./api.js";
import { byId, setChildren } from "./dom.js";

const dialog = byId("dialog");
byId("close-dialog").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

// The content may hold a diagram whose cells have the same names as the game's.
dialog.addEventListener("close", () => dialog.open || setChildren(byId("dialog-body")));

export const closeDialog = () => dialog.close();

export function openDialog(title, ...body) {
  byId("dialog-title").textContent = title;
  byId("dialog-problem").textContent = "";
  setChildren(byId("dialog-body"), body);
  if (dialog.open) byId("close-dialog").focus();
  else dialog.showModal();
}

/** Runs `task`, and shows any error in the dialog if that is open, or else on the page. */
export const runInDialog = (task) => reportErrors(task, dialog.open ? "dialog-problem" : "problem");

/**
 * Awaits `task` and closes the dialog, or shows the error in it.
 * A conflict (status 409) closes it too, because its content is stale and every retry would fail.
 */
export async function runAndCloseDialog(task) {
  byId("dialog-problem").textContent = "";
  try {
    await task();
    dialog.close();
  } catch (error) {
    if (error.status === 409) dialog.close();
    byId(dialog.open ? "dialog-problem" : "problem").textContent = error.message;
  }
}
