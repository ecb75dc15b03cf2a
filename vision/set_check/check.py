"""One run of Check my set: its layouts, the photos taken so far, and the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from rules.boards import Board
from rules.errors import BadInput
from rules.pieces import Cell, Colour, Face, Stack
from vision.board.advice import get_view_advice
from vision.detection.eye import Eye
from vision.detection.single_image import read_single_image
from vision.labelled.labels import Labels
from vision.labelled.locating import list_stacks
from vision.pictures import Picture
from vision.set_check.layouts import generate_layouts
from vision.set_check.photos import collect_samples, label_photo
from vision.set_check.profile import Sample, SetProfile


@dataclass(frozen=True)
class Misread:
    """A cell whose reading differs from its labels. Either list of stacks may be empty."""

    cell: Cell
    expected: tuple[Stack, ...]
    read: tuple[Stack, ...]


@dataclass(frozen=True)
class LayoutPhoto:
    image: Picture
    labels: Labels
    samples: list[Sample]
    misreads: list[Misread]
    """Without a profile, in the layout's cell names."""
    advice: tuple[str, ...]


@dataclass(frozen=True)
class ThrowPhoto:
    image: Picture
    reading: Labels
    faces: Sequence[Face]
    """As the user entered them."""

    @property
    def read_faces(self) -> list[Face]:
        return [die.face for die in self.reading.dice or () if die.face]

    @property
    def correct_count(self) -> int:
        """The number of dice read correctly, less any surplus readings."""
        surplus = max(len(self.read_faces) - len(self.faces), 0)
        return max((Counter(self.faces) & Counter(self.read_faces)).total() - surplus, 0)


@dataclass(frozen=True)
class CheckResult:
    stack_count: int
    misreads_before: list[Misread]
    misreads_after: list[Misread]
    """Cross-validated: each photo is read with a profile that was fitted to the others."""
    profile: SetProfile | None
    """None if cross-validation shows that it does harm. `misreads_after` is then `misreads_before`."""


class SetCheck:
    def __init__(self, eye: Eye, board: Board, colours: Sequence[Colour], seed: int) -> None:
        """`eye` must have no profile."""
        self.board, self.layouts = board, generate_layouts(board, colours, seed)
        self.photos: dict[int, LayoutPhoto] = {}
        self.throws: dict[int, ThrowPhoto] = {}
        self._eye = eye

    def add_layout_photo(self, index: int, image: Picture) -> LayoutPhoto:
        """Label `image` by layout `index`, replacing any earlier photo of it. Raises BadInput if it shows another."""
        labels, cell_map, placement = label_photo(self._eye, image, self.board, self.layouts[index])
        layout_cells = {camera_cell: cell for cell, camera_cell in cell_map.items()}
        misreads = [
            replace(each, cell=layout_cells[each.cell]) for each in find_misreads(self._eye, image, labels, self.board)
        ]
        samples = collect_samples(self._eye, image, labels)
        self.photos[index] = LayoutPhoto(
            image, labels, samples, misreads, get_view_advice(image, placement, stacks=True)
        )
        return self.photos[index]

    def add_throw_photo(self, index: int, image: Picture, faces: Sequence[Face]) -> ThrowPhoto:
        """Read the dice in `image`, which show `faces`, replacing any earlier throw `index`."""
        reading, _ = read_single_image(self._eye, image, "", self.board)
        self.throws[index] = ThrowPhoto(image, reading, faces)
        return self.throws[index]

    def compute_result(self) -> CheckResult:
        """Fit and cross-validate the profile. Raises BadInput unless every layout has a photo."""
        if len(self.photos) < len(self.layouts):
            raise BadInput(f"Take a photo of each of the {len(self.layouts)} layouts first.")
        photos, stack_count = list(self.photos.values()), sum(map(len, self.layouts))
        before, after = [each for photo in photos for each in photo.misreads], list[Misread]()
        for held_out in photos:
            profile = _fit_profile([photo for photo in photos if photo is not held_out])
            after += find_misreads(
                self._eye.with_correction(profile.correct), held_out.image, held_out.labels, self.board
            )
        if len(after) > len(before):
            return CheckResult(stack_count, before, before, None)
        return CheckResult(stack_count, before, after, _fit_profile(photos))

    def list_labelled_images(self) -> list[tuple[Picture, Labels]]:
        """Return the photos as a labelled set. One with a box that is only an estimate is marked unreviewed."""
        images = []
        for index, photo in sorted(self.photos.items()):
            is_located = len(photo.samples) == len(self.layouts[index])
            images.append((photo.image, replace(photo.labels, file=f"layout-{index + 1}.jpg", reviewed=is_located)))
        for index, throw in sorted(self.throws.items()):
            is_correct = throw.correct_count == len(throw.faces)
            labels = replace(throw.reading, file=f"throw-{index + 1}.jpg", pieces=None)
            images.append((throw.image, replace(labels, reviewed=is_correct, disputed=not is_correct)))
        return images


def find_misreads(eye: Eye, image: Picture, labels: Labels, board: Board) -> list[Misread]:
    """Return the cells of `board` that `eye` reads in `image` otherwise than `labels` say."""
    reading, _ = read_single_image(eye, image, "", board)
    expected, read = (
        [(cell, replace(stack, points="")) for cell, stack in list_stacks(each.pieces or ())]
        for each in (labels, reading)
    )
    cells = (
        Misread(cell, *(tuple(stack for at, stack in stacks if at == cell) for stacks in (expected, read)))
        for cell in board.cells
    )
    return [each for each in cells if each.expected != each.read]


def _fit_profile(photos: Sequence[LayoutPhoto]) -> SetProfile:
    return SetProfile.fit(list(chain.from_iterable(photo.samples for photo in photos)))
