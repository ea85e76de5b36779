"""Find tables in an Aurum catalog, join them, and read them into pandas, Polars or Arrow.

`connect()` asks a running agent, and `open(folder)` starts one that lives as long as the catalog it returns.
"""

from ._answers import Answer, Brought, Column, Description, Hop, Match, Note, Route, Run, Search, Table
from ._catalog import Catalog, connect, open
from ._errors import AurumError, AurumWarning, IncompleteWarning, Refused, TruncatedWarning, Unreachable
from ._rows import Rows

__all__ = [
    "Answer",
    "AurumError",
    "AurumWarning",
    "Brought",
    "Catalog",
    "Column",
    "Description",
    "Hop",
    "IncompleteWarning",
    "Match",
    "Note",
    "Refused",
    "Route",
    "Rows",
    "Run",
    "Search",
    "Table",
    "TruncatedWarning",
    "Unreachable",
    "connect",
    "open",
]
