// Offers the boards that were marked before, in the lobby.

import { sendCommand } from "./api.js";
import { byId, createButton, html, setChildren, skipUnchanged } from "./dom.js";

let savedBoards = [];
let selection = {};

export function offerSavedBoards(boards) {
  savedBoards = boards;
  renderSavedBoards(listMatchingBoards());
}

export function showSavedBoards(game, board) {
  selection = { game, board };
  renderSavedBoards(listMatchingBoards());
}

/** Returns the selected game's options for its saved map, or none if that is unchecked. */
export const getOwnMapOptions = () => (byId("use-own-map")?.checked ? listMatchingBoards().find(hasMap).options : {});

/** Returns the options of the saved map of `game`, if it has one. */
export const findOwnMap = (game) =>
  savedBoards.find((savedBoard) => hasMap(savedBoard) && savedBoard.game === game)?.options;

const hasMap = (savedBoard) => Object.keys(savedBoard.options).length > 0;

const listMatchingBoards = () =>
  savedBoards.filter((savedBoard) =>
    hasMap(savedBoard) ? savedBoard.game === selection.game : savedBoard.id === selection.board,
  );

const renderSavedBoards = skipUnchanged((boards) => {
  const createBoardRow = (savedBoard) =>
    html(
      "div",
      { class: "row" },
      hasMap(savedBoard)
        ? html(
            "label",
            {},
            html("input", { type: "checkbox", id: "use-own-map", checked: true }),
            "Play on your own map",
          )
        : html("p", {}, "The camera knows your own board by its look."),
      createButton(
        "Forget it",
        () => confirm("Forget this board?") && sendCommand("forget-board", { board: savedBoard.id }),
        "quiet",
      ),
    );
  setChildren(byId("own-boards"), boards.map(createBoardRow));
});
