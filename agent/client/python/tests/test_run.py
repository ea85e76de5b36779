import pytest

import aurum


def test_a_route_runs(catalog):
    route = catalog.join("payments", "customers", run=True)[0]
    assert route.run == aurum.Run(rows=373, ran_on="aurum")
    assert "gave 373 rows" in repr(route)
    expected = catalog.sql(route.sql).to_arrow().sort_by("payment_id")
    for choice in 1, route:
        assert catalog.join_rows("payments", "customers", route=choice).to_arrow().sort_by("payment_id").equals(expected)


def test_a_path_of_a_query_is_no_route_to_run(catalog):
    path = catalog.query('path("payments", "invoices", pkfkCandidate())')[0]
    with pytest.raises(ValueError, match="run its sql"):
        catalog.join_rows("payments", "invoices", route=path)
