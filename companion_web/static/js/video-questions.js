// The ambiguous moves of an imported video, which are resolved in its replay.

import { postCommand, reportErrors, requestJson } from "./api.js";
import { createButton, html, setChildren } from "./dom.js";

/** Returns the questions panel of `game`. `goTo` shows a move in the replay, and `reopen` reloads the replay at one. */
export async function createVideoQuestions(game, goTo, reopen) {
  const { questions } = await requestJson(`games/${game}/questions`);
  const element = html("section", { class: "video-questions", "aria-label": "Questions", hidden: !questions.length });

  const submitAnswer = (number, text, isConfirmed) =>
    reportErrors(async () => {
      const { lost } = await postCommand("settle", { game, number, words: text, sure: isConfirmed });
      if (!lost) return reopen(questions.find((question) => question.number > number)?.number ?? number);
      const lossText = lost === 1 ? "The last move no longer holds" : `The last ${lost} moves no longer hold`;
      if (confirm(`${lossText} after that. Change the move, and drop what does not hold?`))
        await submitAnswer(number, text, true);
    }, "dialog-problem");

  function showAt(moveNumber) {
    const currentQuestion = questions.find(({ number }) => number === moveNumber);
    const next = questions.find(({ number }) => number > moveNumber) ?? questions[0];
    if (!next) return;
    const createAnswerButton = ({ words, recorded }) =>
      createButton(recorded ? `${words} (as recorded)` : words, () => submitAnswer(moveNumber, words, false));
    const remainingText = `${questions.length} ${questions.length === 1 ? "question" : "questions"} to settle.`;
    setChildren(
      element,
      html("p", {}, currentQuestion ? currentQuestion.reason : remainingText),
      html(
        "div",
        { class: "row" },
        currentQuestion?.options.map(createAnswerButton),
        next !== currentQuestion &&
          createButton(
            `${currentQuestion ? "Later: go" : "Go"} to move ${next.number}`,
            () => goTo(next.number),
            "quiet",
          ),
      ),
    );
  }
  return { element, showAt, first: questions[0]?.number };
}
