// Reads DBML on stdin, and prints its tables and joins. It runs in the folder that holds node_modules.
import { readFileSync } from "node:fs";
import { Parser } from "@dbml/core";

const { schemas } = new Parser().parse(readFileSync(0, "utf8"), "dbmlv2");
console.log(JSON.stringify({
  tables: schemas.flatMap((s) => s.tables).map((t) => ({ name: t.name, note: t.note ?? "", columns: t.fields.map((f) => f.name) })),
  joins: schemas.flatMap((s) => s.refs).map((r) => r.endpoints.flatMap((e) => [e.tableName, ...e.fieldNames])),
}));
