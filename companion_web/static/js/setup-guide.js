// The numbered steps for setting up a game.

import { html } from "./dom.js";

export const createSetupGuide = (about) =>
  about.setup.length > 0 &&
  html(
    "ol",
    {},
    about.setup.map((step) => html("li", {}, step)),
  );
