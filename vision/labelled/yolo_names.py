"""Reads the file that names a YOLO set's classes, and the `--classes` file that maps those names to ours."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import yaml

from rules.errors import BadInput
from rules.files import read_text
from vision.labelled.files import normalize_text
from vision.labelled.yolo_classes import LabelClass, parse_class_name

_YAML_SUFFIXES = (".yaml", ".yml")
_NAME_LIST_FILES = ("classes.txt", "obj.names")
"""One name a line, from Label Studio and from CVAT's "YOLO 1.1"."""
_MAX_YAML_LENGTH = 1_000_000


class LocatedText(NamedTuple):
    """A scalar, with its file and line for error messages."""

    text: str
    location: str


def is_names_file(path: Path) -> bool:
    return path.suffix.lower() in _YAML_SUFFIXES or path.name.lower() in _NAME_LIST_FILES


def find_names_file(directory: Path, class_map: Path | None = None) -> Path | None:
    """Return the names file in `directory`, preferring data.yaml and skipping `class_map`, or None."""
    files = [
        file
        for file in sorted(directory.glob("[!.]*"))
        if file.is_file() and is_names_file(file) and not (class_map and file.resolve() == class_map.resolve())
    ]
    return min(
        files, key=lambda file: (file.name.lower() in _NAME_LIST_FILES, file.name[:4].lower() != "data"), default=None
    )


def read_classes(path: Path, class_map: Path | None) -> dict[str, LabelClass]:
    """Return the classes in the names file `path`, by class id. Raises BadInput."""
    renamed = _get_scalars(_parse_yaml(class_map), class_map) if class_map else {}
    return {number: _resolve_class(name, renamed) for number, name in _read_names(path).items()}


def has_keypoints(path: Path) -> bool:
    return path.suffix.lower() in _YAML_SUFFIXES and "kpt_shape" in _get_children(_parse_yaml(path), path)


def read_list(path: Path, key: str) -> set[str]:
    """Return the items of the list at `key` in the names file `path`, or none if it has no such list."""
    node = _get_children(_parse_yaml(path), path).get(key) if path.suffix.lower() in _YAML_SUFFIXES else None
    return {item.text for item in _get_scalars(node, path).values()} if isinstance(node, yaml.SequenceNode) else set()


def resolve_class_names(names: Mapping[int, str], source: Path, class_map: Path | None) -> dict[int, LabelClass]:
    """Return the meaning of each class in `names`, which come from the model `source`. Raises BadInput."""
    renamed = _get_scalars(_parse_yaml(class_map), class_map) if class_map else {}
    return {class_id: _resolve_class(LocatedText(name, str(source)), renamed) for class_id, name in names.items()}


def _read_names(path: Path) -> dict[str, LocatedText]:
    if path.suffix.lower() not in _YAML_SUFFIXES:
        lines = enumerate(read_text(path, _MAX_YAML_LENGTH).split("\n"), 1)
        listed = [LocatedText(text.strip(), f"{path}, line {line}") for line, text in lines if text.strip()]
        if not listed:
            raise BadInput(f"{path}, line 1: there are no classes. List them, one a line.")
        return {str(number): name for number, name in enumerate(listed)}
    names = _get_children(_parse_yaml(path), path).get("names")
    if not isinstance(names, yaml.CollectionNode):
        raise BadInput(f'{path}, line 1: there are no "names". List the classes, as Ultralytics does.')
    return _get_scalars(names, path)


def _resolve_class(name: LocatedText, renamed: dict[str, LocatedText]) -> LabelClass:
    line = renamed.get(normalize_text(name.text), name)
    if label_class := parse_class_name(line.text):
        return label_class
    if line is not name:
        raise BadInput(
            f'{line.location}: "{line.text}" is unknown. Write a meaning such as large red, die 4 or ignore.'
        )
    raise BadInput(
        f'{name.location}: the class "{name.text}" is unknown. Say what it is in a --classes file, with a line such as '
        f'"{name.text}: large red", "{name.text}: die 4" or "{name.text}: ignore".'
    )


def _parse_yaml(path: Path) -> yaml.Node:
    """Return the root mapping of `path` as nodes, which keep their line numbers. Raises BadInput."""
    text = unicodedata.normalize("NFKC", read_text(path, _MAX_YAML_LENGTH)).expandtabs(2)
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"{path}, line {line}: this is not YAML ({error.problem}). Mend it there.") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise BadInput(f"{path}, line {line}: there is a control character. Remove it, and save as UTF-8.") from None
    except RecursionError, ValueError, OverflowError:
        root = None
    if not isinstance(root, yaml.MappingNode):
        raise BadInput(f'{path}, line 1: write it as lines of "name: value", with a space after each colon.')
    return root


def _get_children(node: yaml.Node, path: Path) -> dict[str, yaml.Node]:
    """Return the children of `node` by normalized key, or by index for a sequence."""
    if isinstance(node, yaml.MappingNode):
        return {normalize_text(_get_scalar(key, path).text): value for key, value in node.value}
    return {str(number): value for number, value in enumerate(node.value)}


def _get_scalars(node: yaml.Node, path: Path) -> dict[str, LocatedText]:
    return {key: _get_scalar(value, path) for key, value in _get_children(node, path).items()}


def _get_scalar(node: yaml.Node, path: Path) -> LocatedText:
    location = f"{path}, line {node.start_mark.line + 1}"
    if not isinstance(node, yaml.ScalarNode):
        raise BadInput(f"{location}: there is a list where a name belongs. Write the name alone.")
    return LocatedText(node.value, location)
