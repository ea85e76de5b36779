"""The rows of a statement, from the stream to a frame."""

import importlib
import json
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from . import _cells
from ._display import SHOWN_ROWS, Grid, Shown
from ._errors import AurumError, Json, Refused, Unreachable, cautions, warn

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

BATCH_ROWS = 20_000  # how many rows are Python objects at one time

Part = TypeVar("Part")


class Rows(Shown):
    """A result. It is kept as it came, and converted a batch at a time, since Python's objects take far more room.

    `raw` has the fields that followed the rows, such as `truncated`. Of a stream's batches, only the last has them.
    """

    def __init__(self, columns: list[Json], batches: list[bytes], count: int, raw: Json) -> None:
        self.columns = _cells.distinct_names([column["name"] for column in columns])
        self.raw = raw
        self._declared: list[str | None] = [column.get("type") for column in columns]
        self._batches, self._count = batches, count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        for batch in self._batches:
            yield from zip(*map(_cells.convert, self._decode(batch), self.types), strict=True)

    @cached_property
    def types(self) -> list[str]:
        """For each column: integer, number, boolean, text, date, timestamp or binary."""
        kinds: list[set[str]] = [set() for _ in self.columns]
        for batch in self._batches:
            for found, cells, declared in zip(kinds, self._decode(batch), self._declared, strict=True):
                found |= _cells.kinds_in(cells, declared)
        return list(map(_cells.holding, kinds, self._declared))

    def to_pandas(self) -> "pandas.DataFrame":
        """Integers, booleans and text get nullable types, so a null rounds no integer."""
        _require("pandas", "pandas")
        import numpy as np
        import pandas as pd

        types = {"integer": "Int64", "number": "float64", "boolean": "boolean", "text": "string", "binary": "object"}
        types |= {"date": "datetime64[s]", "timestamp": "datetime64[us]"}

        def series(cells: list[Any], kind: str) -> Any:
            if kind in ("date", "timestamp"):  # pandas 2 would go through nanoseconds, which end in 2262
                return pd.Series(np.array(cells, dtype=types[kind]))
            return pd.Series(cells, dtype=types[kind])

        return pd.concat(map(pd.DataFrame, self._parts(series)), ignore_index=True)

    def to_polars(self) -> "polars.DataFrame":
        _require("polars", "polars")
        import polars as pl

        types = {"integer": pl.Int64(), "number": pl.Float64(), "boolean": pl.Boolean(), "text": pl.String()}
        types |= {"binary": pl.Binary(), "date": pl.Date(), "timestamp": pl.Datetime("us")}
        return pl.concat(map(pl.DataFrame, self._parts(lambda cells, kind: pl.Series(cells, dtype=types[kind]))))

    def to_arrow(self) -> "pyarrow.Table":
        _require("pyarrow", "arrow")
        import pyarrow as pa

        types = {"integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_(), "text": pa.string()}
        types |= {"binary": pa.binary(), "date": pa.date32(), "timestamp": pa.timestamp("us")}
        return pa.concat_tables(map(pa.table, self._parts(lambda cells, kind: pa.array(cells, types[kind]))))

    def _decode(self, batch: bytes) -> list[Sequence[Any]]:
        return list(zip(*_cells.decode(batch), strict=True)) or [() for _ in self.columns]

    def _parts(self, build: Callable[[list[Any], str], Part]) -> Iterator[dict[str, Part]]:
        for batch in self._batches:
            columns = zip(self.columns, self._decode(batch), self.types, strict=True)
            yield {name: build(_cells.convert(cells, kind), kind) for name, cells, kind in columns}

    def _blocks(self) -> list[Grid | str]:
        notices = [str(caution) for caution in cautions(self.raw)] if self.raw else []
        return [Grid(self.columns, list(islice(self, SHOWN_ROWS)), len(self)), *notices]


def _require(module: str, extra: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"this needs {module}, the extra [{extra}] of this package: pip install {module}") from error


def read_batches(stream: Iterable[bytes], batch_rows: int) -> Generator[Rows, None, None]:
    """Yield at least one batch, so that an empty result has columns too."""
    lines = iter(stream)
    try:
        columns = json.loads(next(lines, b"") + b"]}")["columns"]
    except (ValueError, KeyError):
        raise AurumError("the answer is not a stream of rows") from None
    rows: list[bytes] = []

    def batch(end: Json) -> Rows:
        return Rows(columns, [b"[" + b",".join(rows) + b"]"], len(rows), end)

    for line in lines:
        if line.startswith(b"],"):
            try:
                end = json.loads(b"{" + line[2:])
            except ValueError:
                break
            if end.get("error"):
                raise Refused(end["error"])
            warn(end)
            yield batch(end)
            return
        if row := line.strip(b",\r\n"):
            if len(rows) == batch_rows:
                yield batch({})
                rows = []
            rows.append(row)
    raise Unreachable("the rows broke off before their end")


def read_whole(stream: Iterable[bytes]) -> Rows:
    *earlier, whole = read_batches(stream, BATCH_ROWS)
    whole._batches[:0] = [part._batches[0] for part in earlier]
    whole._count += sum(map(len, earlier))
    return whole
