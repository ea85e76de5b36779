import json
import pickle
import warnings

import pytest

import aurum


def test_search_leads_to_a_description(catalog):
    found = catalog.search("payments by customer country")
    assert found[0].short_name == "payments"
    assert found.together.hops[0].start.column == "invoice_no"
    described = catalog.describe(found[0])
    assert (described[0].column, described[0].type, described[0].unique) == ("payment_id", "text", True)
    assert list(catalog.sql(f"SELECT count(*) FROM {described.sql_name}")) == [(described.table.rows,)]
    assert found[0].name in [table.name for table in catalog.tables()]


def test_each_view_of_a_query_has_its_type(catalog):
    assert "email" in [column.column for column in catalog.query('schemaSearch("email")')]
    assert "customers" in [table.short_name for table in catalog.query('schemaSearch("email")', view="tables")]
    route = catalog.query('path("payments", "customers", pkfkCandidate())', dialect="aurum")[0]
    assert route.hops[-1].end.name == "local/data/sales/customers.csv:id"
    assert len(catalog.sql(route.sql)) == 373


def test_a_route_gives_the_rows_that_it_promised(catalog):
    route = catalog.join("payments", "customers")[0]
    assert route.rows_exact
    assert len(catalog.sql(route.sql)) == route.rows


def test_a_route_without_sql_says_why(catalog):
    with pytest.raises(aurum.AurumError, match=r"no SQL: .*try the dialect"):
        _ = catalog.join("payments", "customers", dialect="postgres")[0].sql


def test_notes(catalog):
    first = catalog.note("products:sku", "Stock code", owner="Ana", tags="key", metadata={"unit": "none"})
    assert (first.text, first.owner, first.tags, first.metadata) == ("Stock code", "Ana", ["key"], {"unit": "none"})
    catalog.note("products:sku", "Article number", version=first.version)
    assert [(note.text, note.owner) for note in catalog.notes("products:sku")] == [("Article number", "Ana")]
    with pytest.raises(aurum.Refused) as refusal:
        catalog.note("products:sku", "Too late", version=first.version)
    assert refusal.value.code == "conflict"
    assert catalog.note("products:sku", remove=True) is None
    assert not catalog.notes()


@pytest.mark.parametrize(
    ("call", "argument", "code", "cause"),
    [("describe", "ordres", "name", "did you mean"), ("query", "nothing(", "srql", "line 1"), ("sql", "SELECT x", "sql", "x")],
)
def test_a_refusal_has_its_code_and_cause(catalog, call, argument, code, cause):
    with pytest.raises(aurum.Refused, match=cause) as refusal:
        getattr(catalog, call)(argument)
    assert refusal.value.code == code
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_a_truncated_answer_warns_each_time_at_the_callers_line(catalog):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        answers = [catalog.search("customer", limit=1) for _ in range(2)]
    assert [(warning.category, warning.filename) for warning in caught] == [(aurum.TruncatedWarning, __file__)] * 2
    assert "stop at a limit" in answers[0]._repr_html_()


def test_an_incomplete_answer_names_the_site(serve, home):
    answer = {"snapshot": 1, "complete": False, "missing": ["hr"], "truncated": False, "warnings": ["hr is down"], "results": []}
    address, _ = serve(json.dumps(answer))
    with pytest.warns(aurum.IncompleteWarning, match="lacks hr; hr is down"):
        assert aurum.connect(address).tables().missing == ["hr"]


def test_a_write_without_an_answer_is_in_doubt(serve, home):
    address, _ = serve(None)
    with pytest.raises(aurum.Unreachable) as failure:
        aurum.connect(address).note("orders", "text")
    assert failure.value.in_doubt
