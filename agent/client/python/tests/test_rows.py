import math
import random
import sqlite3
from contextlib import closing
from datetime import date, datetime

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import aurum
from aurum import _cells, _rows

TYPED = pa.table(
    {
        "whole": [2**63 - 1, None, -(2**63)],
        "real": [0.1, None, 2.0],
        "flag": [True, None, False],
        "words": ['a,"b"\n]', None, ""],
        "day": [date(1, 1, 2), None, date(9999, 12, 31)],
        "moment": [datetime(2024, 1, 31, 9, 30, 0, 123456), None, datetime(1500, 1, 1)],
        "blob": [b"\x00\xff", None, b""],
    }
)
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    pq.write_table(TYPED, folder / "typed.parquet")
    pq.write_table(pa.table({"at": pa.array([1, 1_000_000_000], pa.timestamp("ns"))}), folder / "fine.parquet")
    with aurum.open(folder) as opened:
        yield opened


@pytest.mark.parametrize(("where", "expected"), [("1", TYPED), ("0", TYPED.slice(0, 0)), ("flag IS NULL", TYPED.slice(1, 1))])
def test_every_type_comes_back_as_it_was_stored(typed, monkeypatch, where, expected):
    monkeypatch.setattr(_rows, "BATCH_ROWS", 1)
    rows = typed.sql(f"SELECT * FROM typed WHERE {where}")
    assert list(rows) == [tuple(row.values()) for row in expected.to_pylist()]
    assert rows.to_arrow().equals(expected)
    assert rows.to_polars().equals(pl.from_arrow(expected))
    assert rows.to_polars().schema == pl.from_arrow(expected).schema
    frame = rows.to_pandas()
    assert list(map(str, frame.dtypes)) == ["Int64", "float64", "boolean", "string", "datetime64[s]", "datetime64[us]", "object"]
    assert pa.Table.from_pandas(frame).cast(expected.schema).equals(expected)


def test_nanoseconds_are_not_dropped(typed):
    assert next(iter(typed.sql("SELECT * FROM fine"))) == ("1970-01-01 00:00:00.000000001",)


def test_repeated_names_and_what_json_cannot_hold(catalog):
    rows = catalog.sql("SELECT 9007199254740993 AS n, 2.0 AS n, -1e999 AS n_1, CAST(x'ff' AS TEXT) AS n")
    assert rows.to_polars().to_dicts() == [{"n": 9007199254740993, "n_2": 2.0, "n_1": -math.inf, "n_3": b"\xff"}]


def test_a_late_cell_of_another_kind_loses_nothing(catalog, monkeypatch):
    monkeypatch.setattr(_rows, "BATCH_ROWS", 1)
    rows = catalog.sql("VALUES (1, 9007199254740993, 7, NULL), (0.5, 0.5, 'x', 3)")
    assert rows.types == ["number", "text", "text", "integer"]
    assert rows.to_polars().rows() == [(1.0, "9007199254740993", "7", None), (0.5, "0.5", "x", 3)]


def test_random_columns_keep_what_sqlite_gives(catalog, monkeypatch):
    chance = random.Random(1)
    literals = ["NULL", "0", "-7", "9223372036854775807", "0.25", "1e30", "''", "'é],'", "x'00'"]
    for _ in range(30):
        monkeypatch.setattr(_rows, "BATCH_ROWS", chance.randint(1, 4))
        pools = [chance.sample(literals, chance.randint(1, 3)) for _ in range(4)]
        statement = "VALUES " + ",".join(f"({','.join(map(chance.choice, pools))})" for _ in range(5))
        with closing(sqlite3.connect(":memory:")) as database:
            expected = database.execute(statement).fetchall()
        for got, want in zip(catalog.sql(statement).to_polars().rows(), expected, strict=True):
            for cell, original in zip(got, want, strict=True):
                assert cell == original or (cell.decode() if isinstance(cell, bytes) else cell) == str(original), statement


def test_a_date_that_no_longer_fits_leaves_its_column_as_text():
    assert _cells.holding(_cells.kinds_in(["2024-01-31", "2020-00-15"], "date"), "date") == "text"


def test_a_stream_gives_rows_before_its_end_and_can_be_left(catalog):
    with closing(catalog.stream(COUNTING, batch_rows=1000)) as batches:
        assert [next(batches).to_pandas()["i"].iloc[-1] for _ in range(2)] == [1000, 2000]
    assert [len(batch) for batch in catalog.stream(COUNTING + " LIMIT 4", batch_rows=2)] == [2, 2]


def test_a_failure_after_the_first_rows_raises(catalog):
    with pytest.raises(aurum.Refused, match="overflow"):
        catalog.sql(f"SELECT abs(-9223372036854775807 - (i = 30000)) FROM ({COUNTING})")


@pytest.mark.parametrize("rest", ["", "[1],\n[2", '[1]\n],"snapshot":1,"comp'])
def test_rows_that_break_off_raise(serve, home, rest):
    address, _ = serve('{"columns":[{"name":"n"}],"results":[\n' + rest)
    with pytest.raises(aurum.Unreachable, match="broke off"):
        aurum.connect(address).sql("SELECT 1")
