"""Imports games from Python files that are not installed, and locates the errors that they raise."""

import sys
import traceback
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import takewhile
from pathlib import Path
from types import ModuleType

from rules.errors import BadInput
from rules.game import AnyGame, Game

_modules: dict[Path, ModuleType] = {}
_source_paths: set[Path] = set()
"""The plug-in files, and the directories of their packages."""


def load_game_classes(path: Path) -> list[type[AnyGame]]:
    """Import the file `path` once, and return the games with an `about` of their own that it defines.

    Raises BadInput, with the file and line, if the import fails, and also if the file defines no game.
    """
    path = path.expanduser().resolve()
    if not (path.is_file() and path.suffix == ".py"):
        raise BadInput(f"{path} is not a Python file. Give the .py file that defines the game.")
    if path not in _modules:
        try:
            _modules[path] = _import_file(path)
        except Exception as error:  # A plug-in may raise anything.
            raise BadInput(describe_plugin_error(error) or f"{path}: {error}") from error
    module = _modules[path]
    classes = dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
    own_classes = [cls for cls in classes if cls.__module__ == module.__name__ and "about" in vars(cls)]
    if games := [cls for cls in own_classes if issubclass(cls, Game)]:
        return games
    raise BadInput(f"{path} defines no game. It needs a subclass of rules.game.Game with an `about`.")


def get_loaded_paths() -> list[Path]:
    """Return the files that `load_game_classes` has imported, for a worker process to import too."""
    return list(_modules)


def describe_plugin_error(error: Exception) -> str | None:
    """Return `error` with the innermost file and line of a plug-in file in its traceback, or None if there is none."""
    locations = [(frame.filename, frame.lineno, frame.line) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        locations.append((error.filename, error.lineno, error.text))
    for filename, line_number, source_line in reversed(locations):
        if any(Path(filename).is_relative_to(path) for path in _source_paths):
            detail = error.msg if isinstance(error, SyntaxError) else error
            return (
                f"{filename}, line {line_number}: {type(error).__name__}: {detail}\n    {(source_line or '').strip()}"
            )
    return None


def _import_file(path: Path) -> ModuleType:
    """Import `path` as a part of its package if it is in one. The modules beside it become importable."""
    packages = list(takewhile(lambda directory: (directory / "__init__.py").is_file(), path.parents))
    top_level_path = packages[-1] if packages else path
    _source_paths.add(top_level_path)
    # Last on the path, so that a neighbour called random.py or chess.py hides no library.
    sys.path.append(str(top_level_path.parent))
    if packages:
        parts = path.relative_to(top_level_path.parent).with_suffix("").parts
        module = import_module(".".join(parts).removesuffix(".__init__"))
        if Path(module.__file__ or "").resolve() != path:
            raise BadInput(f"The package {parts[0]} is installed, and hides this file. Uninstall it, or rename yours.")
        return module
    spec = spec_from_file_location(f"pyramid_plugin_{len(_modules)}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
