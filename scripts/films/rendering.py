"""Renders one game into a directory: the video, the taps, and the expected verdict for each hand visit."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np

from rules.boards import CHESSBOARD
from rules.game import PIP_DIE
from rules.games import find_game
from rules.pieces import LIGHTNING_FACES
from scripts.films.camera_faults import FILTERS
from scripts.films.card_assets import CardAssets
from scripts.films.card_visits import CardPerformer
from scripts.films.disturbances import CORNER_OCCLUDERS, SceneGeometry
from scripts.films.encoding import write_video
from scripts.films.hand_visits import generate_visits, get_spare_pieces
from scripts.films.injected_faults import InjectedFault
from scripts.films.printouts import assemble_board
from scripts.films.scenario_steps import generate_steps, insert_standing_foul
from vision.pictures import Picture
from vision.synthetic.cards.film import CardFilm
from vision.synthetic.film import FPS, Film
from vision.synthetic.solids import Material, column
from vision.synthetic.studio import Rig, Studio
from vision.synthetic.things import Thing

VIDEO_NAME, TAPS_NAME, TRUTH_NAME = "game.mp4", "taps.txt", "truth.json"
_LEAD_IN_SECONDS, _PAUSE_SECONDS = 2, 1.25


@dataclass(frozen=True)
class Scenario:
    game: str
    players: str
    seed: int
    length: int | None = None
    """How many actions are played. With none, the game is played to its end."""
    height: int = 1080
    lightning: bool = False
    own_board: bool = False
    """Half of a whole chessboard, in place of our print of a half."""
    foul_interval: int = 9
    fps: int = FPS
    mjpeg: bool = False
    """As a webcam sends it, in place of the far smaller MP4."""
    disturbance: str = ""
    """One of `FILTERS`."""
    fault: InjectedFault | None = None
    art: Path | None = None
    """The folder that the card networks were trained from. Only its held-out decks and fonts are filmed."""

    @property
    def video(self) -> str:
        return "game.avi" if self.mjpeg else VIDEO_NAME


def render_video(scenario: Scenario, directory: Path) -> None:
    rng, game = Random(scenario.seed), find_game(scenario.game)(scenario.players.split(","))
    board, size = game.board, (scenario.height * 16 // 9, scenario.height)
    board = CHESSBOARD if scenario.own_board else board
    fill = 0.67 if board.number and not board.marker_spots else 0.76
    sideways = board.height > 1.2 * board.width and not (game.card_places and game.card_places.discards)
    bearing = rng.choice([0, 180]) + rng.uniform(-12, 12) + 90 * sideways
    rig = Rig(3000 + scenario.seed, size, rng.uniform(48, 62), bearing, 1, fill, 0.35)
    faces = LIGHTNING_FACES if scenario.lightning else (game.die_kinds or [PIP_DIE])[0].faces
    if own_faces := [face for face in faces if face not in (*PIP_DIE.faces, *LIGHTNING_FACES)]:
        raise ValueError(f"Only pips and Lightning symbols can be rendered, not the face {own_faces[0]!r}.")
    steps = generate_steps(game, rng, scenario.length, faces)
    steps = insert_standing_foul(steps, rng, faces) if scenario.fault is InjectedFault.FOUL_STANDS else steps
    studio = Studio(rig, board, assemble_board(board, slop=1, seed=scenario.seed) if board.number else None)
    scale = studio.camera.pixels_per_mm(np.array([board.width, board.height, 0]) / 2)
    geometry = SceneGeometry(size, np.array(studio.corners), scale, np.random.default_rng(scenario.seed))
    apply_filter = FILTERS[scenario.disturbance](geometry) if scenario.disturbance else lambda image, _: image
    obstacles = [_get_corner_obstacle(geometry, studio)] if scenario.disturbance in CORNER_OCCLUDERS else []
    sleeves = scenario.fault is InjectedFault.SLEEVE
    film: Film
    if game.card_places:
        assets, spares = (
            CardAssets(game, studio, scenario.art),
            None if game.card_places.dominoes else get_spare_pieces(steps),
        )
        film = CardFilm(
            studio, {}, spares, scenario.fps, sleeves=sleeves, keep_clear=[*obstacles, *assets.reserved_areas]
        )
        played = CardPerformer(film, assets, rng).generate_visits(steps, scenario.foul_interval)
    else:
        film = Film(
            studio, steps[0].table, get_spare_pieces(steps), scenario.fps, sleeves=sleeves, keep_clear=obstacles
        )
        played = generate_visits(film, steps, rng, scenario.foul_interval, geometry, scenario.fault)

    directory.mkdir(parents=True, exist_ok=True)
    taps: list[str] = []
    truth: list[dict[str, object]] = []

    def generate_frames() -> Iterator[Picture]:
        frame_count, hand_gone = _LEAD_IN_SECONDS * scenario.fps, 0
        yield from film.wait(_LEAD_IN_SECONDS)
        for visit in played:
            taps.extend([f"@{frame_count} {visit.tap}\n"] * bool(visit.tap))
            for image in chain(visit.shot, film.wait(_PAUSE_SECONDS)):
                yield image
                frame_count += 1
                hand_gone = frame_count if film.hand_shows else hand_gone
            truth.append(
                {
                    "hand gone": hand_gone,
                    "until": frame_count,
                    "verdict": visit.kind,
                    "length": visit.position.length,
                    "may lose track": visit.may_lose_track,
                }
            )

    images = (apply_filter(image, index / scenario.fps) for index, image in enumerate(generate_frames()))
    write_video(directory / scenario.video, images, scenario.fps, mjpeg=scenario.mjpeg)
    record = [played.action.notation for played in steps[-1].position.history]
    (directory / TAPS_NAME).write_text("".join(taps), encoding="utf-8")
    (directory / TRUTH_NAME).write_text(json.dumps({"record": record, "acts": truth}), encoding="utf-8")


def _get_corner_obstacle(geometry: SceneGeometry, studio: Studio) -> Thing:
    """Return an invisible obstacle that keeps dice and spare pieces out from under a head or a mug."""
    corner, outwards = geometry.near_corner
    x, y = studio.camera.on_table(*(corner + outwards * 80 * geometry.pixels_per_mm))
    return Thing((column(Material(np.zeros(3)), 150, 150, 1),)).set_down(x, y)
