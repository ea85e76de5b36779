"""A path or a DataFrame as the file that a request brings."""

import base64
import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ._errors import Json

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

Data: TypeAlias = "str | os.PathLike[str] | pandas.DataFrame | polars.DataFrame | pyarrow.Table"

MAX_BYTES = 64 << 20  # the agent's limit; checked here too, so that a huge file is neither loaded nor sent
FRAME_NAME = "mine"


def upload(data: Data, name: str | None) -> Json:
    """Return the file. Its table is `name`, or else is named after the path, or is FRAME_NAME."""
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser()
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        file_name = name + "".join(path.suffixes[-2:] if _is_compressed(path) else [path.suffix]) if name else path.name
    else:
        ending, content = _serialize(data)
        file_name = (name or FRAME_NAME) + ending
    if len(content) > MAX_BYTES:
        raise ValueError(f"{file_name} is over {MAX_BYTES >> 20} MiB: bring fewer rows or columns, or make it a source")
    return {"name": file_name, "content": base64.b64encode(content).decode()}


def _is_compressed(path: Path) -> bool:
    return path.suffix.lower() in (".gz", ".gzip", ".zst", ".zstd", ".bz2")


def _serialize(frame: Any) -> tuple[str, bytes]:
    """Write Parquet where that can be done, since it keeps the types."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(frame).__mro__}
    buffer = io.BytesIO()
    if "pandas" in libraries and hasattr(frame, "columns"):
        if any(level is not None and level not in frame.columns for level in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)  # a named index is often the key
        try:
            frame.rename(columns=str).to_parquet(buffer, index=False)
        except (ImportError, ValueError, TypeError, OverflowError, NotImplementedError):  # no pyarrow, or mixed types
            return ".csv", frame.to_csv(index=False).encode()
    elif "polars" in libraries and hasattr(frame, "write_parquet"):
        frame.write_parquet(buffer)
    elif "pyarrow" in libraries and hasattr(frame, "to_batches"):
        import pyarrow.parquet

        pyarrow.parquet.write_table(frame, buffer)
    else:
        raise TypeError(f"bring a path, a pandas or Polars DataFrame, or an Arrow Table, not a {type(frame).__name__}")
    return ".parquet", buffer.getvalue()
