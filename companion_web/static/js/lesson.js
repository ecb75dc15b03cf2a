// How to play a game: the goal, its words, a turn with a diagram of each kind of move, and then every rule.

import { requestJson } from "./api.js";
import { drawIllustration } from "./diagram.js";
import { openDialog, runInDialog } from "./dialogs.js";
import { capitalize, html, setChildren, svg } from "./dom.js";
import { createSetupGuide } from "./setup-guide.js";

/** Opens the rules of the game `about` at once, and adds the lesson when the server answers. */
export function openRules(about) {
  const lesson = html("div", { class: "lesson" }, about.lesson && html("p", { class: "goal" }, about.lesson.goal));
  const createHouseRuleTag = () => html("span", { class: "tag" }, "House rule");
  openDialog(
    about.title,
    lesson,
    html(
      "ul",
      { class: "rules" },
      about.sheet.map((rule) => html("li", {}, rule.house && createHouseRuleTag(), rule.text)),
    ),
    html("p", { class: "note" }, "House rules are ours, not the designer's. So are the notation and the score."),
    html("p", { class: "note" }, `${about.credit}. ${about.equipment}.`),
    about.setup.length > 0 && html("details", {}, html("summary", {}, "Setting up"), createSetupGuide(about)),
  );
  return runInDialog(async () => setChildren(lesson, createLesson(await requestJson(`lessons/${about.id}`), about)));
}

function createLesson({ goal, terms, turn, outline, moves }, about) {
  const createTerm = ([word, meaning]) => [html("dt", {}, capitalize(word)), html("dd", {}, meaning)];
  const createMoveFigure = ({ title, text, example, diagram }) => {
    const illustration = svg("svg", { class: "diagram", role: "img", "aria-label": example });
    drawIllustration(illustration, { ...outline, ...diagram }, about);
    const caption = html("figcaption", {}, html("b", {}, `${title}. `), text);
    return html("figure", {}, caption, illustration, html("small", { class: "note" }, example));
  };
  return [
    html("p", { class: "goal" }, goal),
    terms.length > 0 && [html("h3", {}, "Words"), html("dl", {}, terms.map(createTerm))],
    html("h3", {}, "A turn"),
    turn && html("p", {}, turn),
    html("div", { class: "pair" }, moves.map(createMoveFigure)),
    html("h3", {}, "All the rules"),
  ];
}
