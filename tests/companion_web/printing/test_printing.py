import numpy as np
import pypdfium2
import pytest

from companion_web.cli import main
from companion_web.printing import render_board_pdf
from rules.boards import BOARDS, sheets
from rules.boards.sandships import SANDSHIPS
from scripts.films.printouts import assemble_board, rasterize_pages
from vision.synthetic.paper import PIXELS_PER_MM, on_print


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_the_command_writes_a_vector_pdf(tmp_path, paper, size):
    path = tmp_path / "board.pdf"
    assert main(["print", "Sandships", "--paper", paper, "--out", str(path)]) == 0
    document = pypdfium2.PdfDocument(path.read_bytes())
    assert [tuple(map(round, page.get_size())) for page in document] == [size] * 4
    assert "Andrew Looney" in document[0].get_textpage().get_text_range()
    assert b"/Subtype /Image" not in path.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["atlantis"], "Choose from"),
        (["sandships", "--paper", "a3"], "Choose a4 or letter"),
        (["sandships", "--out", "nowhere/board.pdf"], "Name another file"),
    ],
)
def test_bad_input_names_the_fix(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(["print", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_outlines_lie_where_the_board_says_at_true_scale(paper):
    table = assemble_board(SANDSHIPS, paper)
    x, y = (
        on_print(SANDSHIPS, [point for outline in SANDSHIPS.cells.values() for point in outline]).round().astype(int).T
    )
    assert (table[y, x].max(axis=1) < 128).all()


def test_the_ruler_is_100_mm_and_little_ink_is_used():
    page = rasterize_pages(SANDSHIPS)[0].mean(axis=2)
    ticks = np.flatnonzero(page[-round(15.7 * PIXELS_PER_MM), : round(112 * PIXELS_PER_MM)] < 240)
    assert np.ptp(ticks) / PIXELS_PER_MM == pytest.approx(100, abs=0.7)
    assert 1 - page.mean() / 255 < 0.06


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_every_board_stays_inside_a_printers_margins(board):
    assert len(pypdfium2.PdfDocument(render_board_pdf(board))) == len(sheets(board))
    edge = 6 * PIXELS_PER_MM
    for page in rasterize_pages(board, "letter"):
        assert (page < 250).sum() == (page[edge:-edge, edge:-edge] < 250).sum() > 0


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_the_caption_is_clear_of_an_inkjets_margin_and_no_line_runs_through_another(board):
    text = pypdfium2.PdfDocument(render_board_pdf(board, "letter"))[0].get_textpage()
    words = text.get_text_range()

    def box(first, last):
        start = words.index(first)
        boxes = np.array([text.get_charbox(index) for index in range(start, words.index(last, start) + len(last))])
        return boxes[:, :2].min(axis=0) * 25.4 / 72, boxes[:, 2:].max(axis=0) * 25.4 / 72

    title, credit, ruler = box("sheet 1", "size"), box("Board artwork", "Companion"), box("100 mm", "mm")
    assert 14 < ruler[0][1] < ruler[1][1] < credit[0][1] < credit[1][1] < title[0][1]


@pytest.mark.parametrize(("name", "expected"), [("sandships", {"NE4", "SW", "C2"}), ("rose", {"12", "17", "29"})])
def test_the_paper_has_the_names_that_verdicts_use(name, expected):
    document = pypdfium2.PdfDocument(render_board_pdf(BOARDS[name]))
    assert expected <= {word for page in document for word in page.get_textpage().get_text_range().split()}
