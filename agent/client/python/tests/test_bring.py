import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from aurum import _upload

LEADS = {"customer_id": [f"C-{1001 + i}" for i in range(60)], "interest": [i % 7 for i in range(60)]}


def joined(brought):
    return {hop.end.table for route in brought.joins for hop in route.hops}


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(LEADS),
        pd.DataFrame(LEADS).set_index("customer_id"),
        pd.DataFrame(LEADS | {"mixed": [1, "a"] * 30}),
        pl.DataFrame(LEADS),
        pa.table(LEADS),
    ],
    ids=["pandas", "index", "mixed", "polars", "arrow"],
)
def test_a_frame_finds_its_joins(catalog, frame):
    answer = catalog.bring(frame)
    assert [brought.rows for brought in answer] == [60]
    assert "local/data/sales/customers.csv" in joined(answer[0])
    assert "<svg" in answer._repr_html_()


@pytest.mark.parametrize(("file", "name"), [("leads.csv", None), ("list.v2.csv.gz", "leads")])
def test_a_file_is_a_table_within_its_query(catalog, tmp_path, file, name):
    pd.DataFrame(LEADS).to_csv(tmp_path / file, index=False)
    routes = catalog.query('path("leads", "customers", pkfkCandidate())', bring=tmp_path / file, name=name)
    assert routes[0].hops[0].start.column == "customer_id"
    assert "leads" not in [table.short_name for table in catalog.tables()]


def test_what_cannot_be_brought_says_why(catalog, monkeypatch):
    with pytest.raises(TypeError, match="not a dict"):
        catalog.bring(LEADS)
    monkeypatch.setattr(_upload, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="bring fewer rows"):
        catalog.bring(pa.table(LEADS))
