// The dialog that downloads a misread report.

import { openDialog } from "./dialogs.js";
import { html } from "./dom.js";

export function openReport() {
  openDialog(
    "Report a misread",
    html(
      "div",
      { class: "options" },
      html(
        "p",
        {},
        "This saves one file: the camera's last few pictures, what was read in them, and the moves. It leaves out the players' names.",
      ),
      html("p", { class: "note" }, "The pictures show everything in view. Nothing is sent: you choose who gets it."),
      html("a", { class: "button primary", href: "/api/misread", download: true }, "Save the report"),
    ),
  );
}
