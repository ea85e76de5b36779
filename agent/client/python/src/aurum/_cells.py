"""The cells of the row stream, and the type that holds all those of a column."""

import base64
import json
import re
from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any

EXACT_FLOAT = 1 << 53  # a float holds every integer up to here

_KINDS = {int: "integer", float: "number", bool: "boolean", str: "text", bytes: "binary"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d{1,6}0*)?)?")


def decode(batch: bytes) -> list[list[Any]]:
    rows: list[list[Any]] = json.loads(batch, object_hook=_untag)
    return rows


def _untag(cell: dict[str, str]) -> float | bytes:
    if "number" in cell:
        return float(cell["number"])
    return base64.b64decode(cell["base64"] if "base64" in cell else cell["text_base64"])


def kinds_in(cells: Sequence[Any], declared: str | None) -> set[str]:
    """Look at the cells themselves, since a computed column has no type, and a value may no longer fit its column's."""
    kinds = {_KINDS[kind] for kind in set(map(type, cells)) if kind in _KINDS}
    if "integer" in kinds and any(type(cell) is int and abs(cell) > EXACT_FLOAT for cell in cells):
        kinds.add("long")
    if kinds == {"text"} and declared in ("date", "timestamp"):
        texts = set(cells) - {None}
        if declared == "date" and _all_times(texts, _DATE):
            return {"date"}
        if _all_times(texts, _TIMESTAMP):
            return {"timestamp"}
    return kinds


def _all_times(texts: set[str], spelling: re.Pattern[str]) -> bool:
    try:
        return all(spelling.fullmatch(text) and datetime.fromisoformat(text) for text in texts)
    except ValueError:
        return False


def holding(kinds: set[str], declared: str | None) -> str:
    """Return the type that loses nothing of cells of these kinds."""
    if not kinds:
        return declared or "text"
    if kinds <= {"integer", "long"}:
        return "number" if declared == "number" and "long" not in kinds else "integer"
    if len(kinds) == 1:
        return next(iter(kinds))
    if kinds == {"integer", "number"}:
        return "number"
    if kinds == {"date", "timestamp"}:
        return "timestamp"
    return "binary" if "binary" in kinds else "text"


def _text(cell: Any) -> str:
    return cell if isinstance(cell, str) else json.dumps(cell)


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "number": float,
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
    "text": _text,
    "binary": lambda cell: cell if isinstance(cell, bytes) else _text(cell).encode(),
}


def convert(cells: Sequence[Any], kind: str) -> list[Any]:
    converter = _CONVERTERS.get(kind)
    if converter is None:
        return list(cells)
    return [None if cell is None else converter(cell) for cell in cells]


def distinct_names(names: Sequence[str]) -> list[str]:
    """Number the repeats of a name, which Polars refuses. No name that came once changes."""
    taken, seen, result = set(names), set(), []
    for name in names:
        unique, number = name, 0
        while name in seen and unique in taken:
            number += 1
            unique = f"{name}_{number}"
        seen.add(name)
        taken.add(unique)
        result.append(unique)
    return result
