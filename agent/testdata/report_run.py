"""Reports one run through OpenLineage's own client, which reads its address from the environment."""

from datetime import UTC, datetime

from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import (
    InputDataset,
    Job,
    OutputDataset,
    Run,
    RunEvent,
    RunState,
)
from openlineage.client.facet_v2 import column_lineage_dataset as lineage
from openlineage.client.facet_v2 import ownership_job, sql_job
from openlineage.client.uuid import generate_new_uuid

SERVER, ORDERS = "postgres://db.example:5432", "shop.public.orders"

job = Job(
    "airflow",
    "nightly.sum",
    facets={
        "ownership": ownership_job.OwnershipJobFacet(owners=[ownership_job.Owner("team:loads")]),
        "sql": sql_job.SQLJobFacet("INSERT INTO daily SELECT sum(price) FROM orders WHERE state = 'Qxzzy'"),
    },
)
columns = lineage.ColumnLineageDatasetFacet(
    fields={"total": lineage.Fields([lineage.InputField(SERVER, ORDERS, "price")])},
    dataset=[lineage.InputField(SERVER, ORDERS, "state", [lineage.Transformation("INDIRECT", "FILTER")])],
)
run, client = Run(str(generate_new_uuid())), OpenLineageClient()
for state, datasets in (
    (RunState.START, {"inputs": [InputDataset(SERVER, ORDERS)]}),
    (RunState.COMPLETE, {"outputs": [OutputDataset(SERVER, "shop.public.daily", facets={"columnLineage": columns})]}),
):
    client.emit(RunEvent(eventType=state, eventTime=datetime.now(UTC).isoformat(), run=run, job=job, **datasets))
