"""Writes tables.zip: Delta Lake and Iceberg tables by Spark, delta-rs and PyIceberg, each with the rows that its writer reads back.

    pip install pyspark==3.5.3 deltalake "pyiceberg[sql-sqlite,pyarrow,pyiceberg-core]"
    python write.py JAR...    # delta-spark_2.12 and delta-storage 3.3.0, iceberg-spark-runtime-3.5_2.12 1.10.0
"""

import datetime
import json
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.types import StringType
from pyspark.sql import SparkSession

ROWS = "SELECT id, concat('n', id) AS name, if(id % 2 = 0, 'eu', 'us') AS region FROM range({}, {}, 1, 1)"
PEOPLE = "(id BIGINT, name STRING, region STRING)"
NESTED = "(id INT, home STRUCT<city: STRING, zip: STRING>, secret STRING, day DATE, at TIMESTAMP)"
NESTED_ROWS = """VALUES (1, ('Oslo', '0150'), 'x', DATE'2024-01-31', TIMESTAMP'2024-01-31 10:00:00'),
    (2, ('Rome', '00100'), 'y', NULL, TIMESTAMP'2024-02-01 00:30:00')"""
RENAMES = [
    "INSERT INTO {t} " + NESTED_ROWS,
    "ALTER TABLE {t} RENAME COLUMN home.city TO town",
    "ALTER TABLE {t} RENAME COLUMN day TO born",
    "ALTER TABLE {t} DROP COLUMN secret",
    "ALTER TABLE {t} ADD COLUMN secret STRING",
    "INSERT INTO {t} VALUES (3, ('Bonn', '53111'), DATE'2024-03-01', TIMESTAMP'2024-03-01 08:00:00', 'new')",
    "ALTER TABLE {t} ADD COLUMN later INT COMMENT 'not filled yet'",
]
DELETES = [
    "INSERT INTO {t} " + ROWS.format(0, 40),
    "DELETE FROM {t} WHERE id % 10 = 3",
    "UPDATE {t} SET name = 'changed' WHERE id = 4",
    "DELETE FROM {t} WHERE id = 5",
    "INSERT INTO {t} " + ROWS.format(3, 4),
]
ON_READ = "'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read'"
VECTORS = "'delta.enableDeletionVectors' = true, 'delta.checkpointInterval' = 3"
SPARK = {
    "delta/vectors": (f"{PEOPLE} USING delta PARTITIONED BY (region) TBLPROPERTIES ({VECTORS})", DELETES),
    "delta/sidecars": (f"{PEOPLE} USING delta TBLPROPERTIES ({VECTORS}, 'delta.checkpointPolicy' = 'v2')", DELETES),
    "delta/by_name": (f"{NESTED} USING delta PARTITIONED BY (day, at) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')", RENAMES),
    "delta/by_id": (f"{NESTED} USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'id', 'delta.checkpointInterval' = 3)", RENAMES),
    "iceberg/positions": (f"{PEOPLE} USING iceberg PARTITIONED BY (region) TBLPROPERTIES ({ON_READ})", DELETES),
    "iceberg/vectors": (f"{PEOPLE} USING iceberg TBLPROPERTIES ('format-version' = 3, {ON_READ})", DELETES),
    "iceberg/first_version": (f"{PEOPLE} USING iceberg TBLPROPERTIES ('format-version' = 1)", DELETES),
    "iceberg/renamed": (f"{NESTED} USING iceberg PARTITIONED BY (bucket(2, id))", RENAMES),
    "iceberg/empty": (f"{PEOPLE} USING iceberg", []),
    "iceberg/equalities": (f"{PEOPLE} USING iceberg PARTITIONED BY (region)", DELETES[:1]),
    "iceberg/orc": (f"{PEOPLE} USING iceberg TBLPROPERTIES ('write.format.default' = 'orc')", DELETES[:1]),
}


def flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            cells |= flat(value, f"{prefix}{name}.")
        else:
            cells[prefix + name] = "" if value is None else str(value)
    return cells


def delete_equal(spark: SparkSession, location: str, region: str, ids: list[int]) -> None:
    """Deletes by value, as Flink does. Spark's SQL never writes such files."""
    iceberg = spark._jvm.org.apache.iceberg
    table = iceberg.hadoop.HadoopTables(spark._jsc.hadoopConfiguration()).load(location)
    columns = spark._jvm.java.util.ArrayList()
    columns.add("id")
    schema, fields = table.schema().select(columns), spark._sc._gateway.new_array(spark._jvm.int, 1)
    fields[0] = 1
    partition = iceberg.data.GenericRecord.create(table.spec().partitionType())
    partition.setField("region", region)
    path = f"{location}/data/region={region}/equal.parquet"
    pq.write_table(pa.table({"id": ids}, pa.schema([pa.field("id", pa.int64(), metadata={"PARQUET:field_id": str(schema.findField("id").fieldId())})])), path)
    file = iceberg.FileMetadata.deleteFileBuilder(table.spec()).ofEqualityDeletes(fields).withPath(path).withFormat("parquet")
    table.newRowDelta().addDeletes(file.withPartition(partition).withFileSizeInBytes(Path(path).stat().st_size).withRecordCount(len(ids)).build()).commit()


def by_spark(root: Path) -> dict[str, list[dict[str, Any]]]:
    settings = {
        "spark.jars": ",".join(sys.argv[1:]),
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type": "hadoop",
        "spark.sql.catalog.lake.warehouse": str(root),
        "spark.sql.catalog.lake.cache-enabled": "false",
        "spark.sql.warehouse.dir": tempfile.mkdtemp(),
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "1",
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
    }
    spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    rows = {}
    for name, (definition, statements) in SPARK.items():
        table = f"delta.`{root / name}`" if name.startswith("delta") else "lake." + name.replace("/", ".")
        for statement in ["CREATE TABLE {t} " + definition, *statements]:
            spark.sql(statement.replace("{t}", table))
        if name == "iceberg/equalities":
            delete_equal(spark, str(root / name), "eu", [2, 3, 4])
            spark.sql(f"INSERT INTO {table} " + ROWS.format(4, 5))
        rows[name] = [row.asDict(recursive=True) for row in spark.table(table).collect()]
    return rows


def by_python(root: Path) -> dict[str, list[dict[str, Any]]]:
    sales = pa.table({"no": [1, 2, 3], "shop": ["a b/c", "09", None], "day": [datetime.date(2024, 1, 31)] * 3})
    path = root / "delta/partitions"
    write_deltalake(path, sales, partition_by=["shop", "day"])
    write_deltalake(path, sales.append_column("note", pa.array(["x", "y", "z"])), mode="append", schema_mode="merge")
    DeltaTable(path).create_checkpoint()
    DeltaTable(path).delete("no = 2 AND note = 'y'")
    for commit in range(2):  # as the log's retention removes them
        (path / f"_delta_log/{commit:020}.json").unlink()

    catalog = SqlCatalog("lake", uri="sqlite://", warehouse=root.as_uri())
    catalog.create_namespace("iceberg")
    adopted = catalog.create_table("iceberg.adopted", sales.schema)
    plain = root / "iceberg/adopted/old.parquet"
    pq.write_table(sales, plain)
    adopted.add_files([plain.as_uri()])
    with adopted.update_schema() as update:
        update.rename_column("shop", "store")
        update.add_column("state", StringType(), default_value="open")
    return {"delta/partitions": DeltaTable(path).to_pyarrow_table().to_pylist(), "iceberg/adopted": adopted.scan().to_arrow().to_pylist()}


def main() -> None:
    root = Path(tempfile.mkdtemp(prefix="lake"))
    expected = {name: [flat(row) for row in rows] for name, rows in (by_python(root) | by_spark(root)).items()}
    with zipfile.ZipFile(Path(__file__).with_name("tables.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("expected.rows", json.dumps(expected))
        for file in sorted(root.rglob("*")):
            if file.is_file() and not file.name.startswith("."):
                archive.write(file, file.relative_to(root))


main()
