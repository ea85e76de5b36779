"""Typed views of the API's objects. Each has the whole object in `raw`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar, overload

from ._display import SHOWN_ROWS, Block, Diagram, Grid, Link, Shown
from ._errors import AurumError, Json, cautions

SHOWN_ROUTES = 10

Names = dict[str, str]


class Item(Shown):
    def __init__(self, raw: Json, short_names: Names) -> None:
        self.raw = raw
        self._short_names = short_names

    def _short(self, place: Json) -> str:
        name = _table_name(place)
        return self._short_names.get(name, name)

    def _fields(self) -> dict[str, object]:
        """What a table of such items shows."""
        return {}

    def _blocks(self) -> Sequence[Block]:
        return _list([self])


def _table_name(place: Json) -> str:
    return "/".join(place[part] for part in ("site", "source", "table") if place.get(part))


def _full_name(place: Json) -> str:
    return _table_name(place) + (f":{place['column']}" if place.get("column") else "")


def _list(items: Sequence[Item]) -> list[Block]:
    if not items:
        return ["no results"]
    if isinstance(items[0], Route):
        more = [f"the first {SHOWN_ROUTES} of {len(items):,}"] if len(items) > SHOWN_ROUTES else []
        return [*(block for route in items[:SHOWN_ROUTES] for block in route._blocks()), *more]
    rows = [item._fields() for item in items[:SHOWN_ROWS]]
    header = [name for name in rows[0] if any(row[name] not in (None, "") for row in rows)]
    return [Grid(header, [[row[name] for name in header] for row in rows], len(items))]


def _standing(raw: Json) -> str:
    remarks = [raw.get("summary"), raw.get("role", {}).get("text"), raw.get("stale") and "stale", *raw.get("doubts", [])]
    return "; ".join(filter(None, remarks))


class Table(Item):
    """A table. `name` is its full name, which every call takes; `rows` and `score` are None where the answer has none."""

    def __init__(self, raw: Json, short_names: Names) -> None:
        super().__init__(raw, short_names)
        self.name = _table_name(raw)
        self.short_name = self._short(raw)
        self.site: str = raw["site"]
        self.source: str = raw["source"]
        self.rows: int | None = None if raw.get("rows_withheld") else raw.get("rows")
        self.score: float | None = raw.get("score")
        self.stale: bool = raw.get("stale", False)

    def _fields(self) -> dict[str, object]:
        return {
            "table": self.short_name,
            "source": f"{self.site}/{self.source}",
            "score": self.raw.get("score_text"),
            "rows": self.rows,
            "columns": ", ".join(self.raw.get("columns") or []),
            "adds": ", ".join(self.raw.get("adds", [])),
            "about": self.raw.get("about") or self.raw.get("note", {}).get("text"),
            "remarks": _standing(self.raw),
        }


class Match(Table):
    """A table that a search found. `matches` say where the words were."""

    def __init__(self, raw: Json, short_names: Names) -> None:
        super().__init__(raw, short_names)
        self.matches: list[Json] = raw["matches"]

    def _fields(self) -> dict[str, object]:
        places = (f"{match['kind']} {match.get('column') or match.get('text', '')}".strip() for match in self.matches)
        return super()._fields() | {"matched": ", ".join(places)}


class Column(Item):
    """A column. A query gives its `score`, and `describe` its figures, unless its site withholds them."""

    def __init__(self, raw: Json, short_names: Names) -> None:
        super().__init__(raw, short_names)
        figures = {} if raw.get("withheld") else raw
        self.name = _full_name(raw)
        self.table = _table_name(raw)
        self.column: str = raw["column"]
        self.score: float | None = raw.get("score")
        self.type: str | None = raw.get("type")
        self.nulls: int | None = figures.get("nulls")
        self.distinct: int | None = figures.get("distinct")
        self.unique: bool | None = figures.get("unique")

    def _fields(self) -> dict[str, object]:
        if self.type is None:
            score = self.raw.get("score_text")
            return {"table": self._short(self.raw), "column": self.column, "score": score, "remarks": _standing(self.raw)}
        return {
            "column": self.column,
            "type": self.type,
            "nulls": None if self.nulls is None else self.raw["nulls_text"],
            "distinct": self.distinct,
            "range": self.raw.get("range", {}).get("text"),
            "about": self.raw.get("note", {}).get("text") or self.raw.get("comment"),
            "remarks": ", ".join(flag.replace("_", " ") for flag in ("primary_key", "unique", "withheld") if self.raw.get(flag)),
        }


class Hop(Item):
    """One step of a route, from the column `start` to the column `end`."""

    def __init__(self, raw: Json, short_names: Names) -> None:
        super().__init__(raw, short_names)
        self.start = Column(raw["from"], short_names)
        self.end = Column(raw["to"], short_names)
        self.kind: str = raw["kind"]
        self.cardinality: str | None = raw.get("cardinality")
        self.row_match_rate: float | None = raw.get("row_match_rate")

    def _link(self, start: int) -> Link:
        pairs = [self.raw, *self.raw.get("also", [])]
        columns = " → ".join(", ".join(pair[side]["column"] for pair in pairs) for side in ("from", "to"))
        figure = f"{self.raw['match_text']} match" if "match_text" in self.raw else self.raw.get("weight_text", "")
        vouched = self.raw.get("declared") or self.raw.get("confirmed")
        return Link(start, self._short(self.raw["to"]), columns, f"{self.cardinality or self.kind} {figure}", not vouched)

    def _blocks(self) -> Sequence[Block]:
        return [Diagram(self._short(self.raw["from"]), [self._link(0)])]


@dataclass(frozen=True)
class Run:
    """How many rows a route gave when it was run, and where it ran."""

    rows: int
    ran_on: str


class Route(Item):
    """A way to join tables. `rows` is an estimate unless `rows_exact`; `warnings` say where it loses or multiplies rows."""

    def __init__(self, raw: Json, short_names: Names) -> None:
        super().__init__(raw, short_names)
        self.score: float = raw["score"]
        self.hops = [Hop(hop, short_names) for hop in raw["hops"] or []]
        self.rows: int | None = raw.get("rows")
        self.rows_exact: bool = raw.get("rows_exact", False)
        self.warnings: list[str] = [warning["message"] for warning in raw.get("warnings", [])]
        self.run = Run(raw["run"]["rows"], raw["run"]["ran_on"]) if "run" in raw else None

    @property
    def sql(self) -> str:
        """The statement, in the dialect that was asked for. Raises AurumError, with the cause, if there is none."""
        written = self.raw.get("sql", {"problem": 'no dialect was asked for: give dialect="aurum"'})
        if "statement" not in written:
            instead = f"; try the dialect {' or '.join(written['instead'])}" if written.get("instead") else ""
            raise AurumError(f"this route has no SQL: {written['problem']}{instead}")
        return str(written["statement"])

    def _blocks(self) -> Sequence[Block]:
        ran = f"gave {self.run.rows:,} rows when run ({self.run.ran_on})" if self.run else ""
        facts = [f"score {self.raw['score_text']}", self.raw.get("rows_text"), ran, self.raw.get("stale") and "stale"]
        root = self._short(self.raw["hops"][0]["from"] if self.hops else self.raw["tables"][0])
        boxes = {self.hops[0].start.table: 0} if self.hops else {}
        links: list[Link] = []
        remarks = [self.raw.get("doubt"), *self.warnings, self.raw.get("sql", {}).get("problem")]
        for hop in self.hops:
            links.append(hop._link(boxes.get(hop.start.table, len(links))))
            boxes[hop.end.table] = len(links)
            remarks += hop.raw.get("spelling"), "condition" in hop.raw and f"only where {hop.raw['condition']}"
        title = " + ".join([root, *(link.end for link in links)])
        return [f"{title}: {', '.join(filter(None, facts))}", Diagram(root, links), *filter(None, remarks)]


class Note(Item):
    """What people say of the source, table or column `on`."""

    def __init__(self, raw: Json, short_names: Names) -> None:
        super().__init__(raw, short_names)
        self.on = _full_name(raw["on"])
        self.text: str = raw.get("text", "")
        self.owner: str = raw.get("owner", "")
        self.tags: list[str] = raw.get("tags", [])
        self.metadata: dict[str, str] = raw.get("metadata", {})
        self.author: str = raw["author"]
        self.time = datetime.fromisoformat(raw["time"])
        self.version: str = raw.get("version", "")

    def _fields(self) -> dict[str, object]:
        on = self.on + (f" → {_full_name(self.raw['to'])}" if "to" in self.raw else "")
        return {"on": on, "text": self.text, "owner": self.owner, "tags": ", ".join(self.tags), "author": self.author}


class Brought(Item):
    """One table of a brought file, with what joins it, completes it or is like it."""

    def __init__(self, raw: Json, short_names: Names) -> None:
        super().__init__(raw, short_names)
        self.name = self._short(raw)
        self.columns: list[str] = raw["columns"]
        self.rows: int = raw["rows"]
        self.joins = [Route(route, short_names) for route in raw["joins"]]
        self.completes = [Table(table, short_names) for table in raw["completes"]]
        self.similar = [Table(table, short_names) for table in raw["similar"]]

    def _blocks(self) -> Sequence[Block]:
        blocks: list[Block] = [f"{self.name}: {self.rows:,} rows"]
        for title, items in ("Joins it:", self.joins), ("Completes it:", self.completes), ("Is like it:", self.similar):
            blocks += title, *_list(items)
        return blocks


ItemT = TypeVar("ItemT", bound=Item, covariant=True)


class Answer(Shown, Sequence[ItemT]):
    """A list of results from one snapshot, best first. It is the whole if it is `complete` and not `truncated`."""

    def __init__(self, raw: Json, item: Callable[[Json, Names], ItemT]) -> None:
        self.raw = raw
        self.snapshot: int = raw["snapshot"]
        self.complete: bool = raw["complete"]
        self.missing: list[str] = raw["missing"]
        self.truncated: bool = raw["truncated"]
        self._short_names: Names = raw.get("short_names", {})
        self._items = [item(result, self._short_names) for result in raw["results"]]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[ItemT]:
        return iter(self._items)

    @overload
    def __getitem__(self, index: int) -> ItemT: ...
    @overload
    def __getitem__(self, index: slice) -> list[ItemT]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return self._items[index]

    def _blocks(self) -> Sequence[Block]:
        items = self._items
        shown = [block for item in items for block in item._blocks()] if items and isinstance(items[0], Brought) else _list(items)
        return [*shown, *map(str, cautions(self.raw))]


class Search(Answer[Match]):
    """One page of `total` matches. `together` is a route, if tables that join answer more than the best one alone."""

    def __init__(self, raw: Json) -> None:
        super().__init__(raw, Match)
        self.total: int = raw["total"]
        self.unmatched: list[str] = raw["unmatched"]
        self.together = Route(raw["together"]["route"], self._short_names) if "together" in raw else None

    def _blocks(self) -> Sequence[Block]:
        unmatched = [f"No table has: {', '.join(self.unmatched)}"] if self.unmatched else []
        return [*super()._blocks(), *unmatched, *(self.together._blocks() if self.together else [])]


class Description(Answer[Column]):
    """The columns of `table`. `sql_name` is its name, quoted for a statement."""

    def __init__(self, raw: Json) -> None:
        super().__init__(raw, Column)
        self.table = Table(raw["table"], self._short_names)
        self.sql_name: str = raw["sql_name"]

    def _blocks(self) -> Sequence[Block]:
        title = self.table.name + ("" if self.table.rows is None else f": {self.table.rows:,} rows")
        about = self.table.raw.get("note", {}).get("text") or self.raw.get("comment")
        remarks = [about, _standing(self.table.raw), self.raw.get("stale_reason"), *self.raw.get("doubts", [])]
        return [title, *filter(None, remarks), *super()._blocks()]
