"""The calls."""

import os
import time
from collections.abc import Generator, Iterable, Mapping
from typing import Any, Literal, Self

from ._answers import Answer, Brought, Column, Description, Item, Note, Route, Search, Table
from ._errors import AurumError, Json, warn
from ._local import LocalAgent
from ._rows import BATCH_ROWS, Rows, read_batches, read_whole
from ._transport import DEFAULT_ADDRESS, StrPath, Transport
from ._upload import Data, upload

POLL_SECONDS = 0.05

_VIEWS: dict[str, type[Item]] = {"columns": Column, "tables": Table, "paths": Route}


def connect(
    address: str | None = None, *, token: str | None = None, ca_cert: StrPath | None = None, timeout: float | None = None
) -> "Catalog":
    """Return the catalog of a running agent. Nothing is sent yet.

    The defaults are $AURUM_ADDR, $AURUM_TOKEN and $AURUM_CA_CERT. Without a token, a session of `aurumctl login` is used.
    `timeout` is how many seconds the agent may stay silent.
    """
    address = address or os.environ.get("AURUM_ADDR") or DEFAULT_ADDRESS
    token = token or os.environ.get("AURUM_TOKEN", "")
    return Catalog(Transport(address, token, ca_cert or os.environ.get("AURUM_CA_CERT", ""), timeout))


def open(path: StrPath, *more: StrPath, data_dir: StrPath | None = None) -> "Catalog":
    """Start aurumd on files and folders, and return their catalog once they are read.

    The agent stops with the catalog, or with this process. It keeps notes and profiles only if given a `data_dir`.
    """
    agent = LocalAgent([path, *more], data_dir)
    catalog = Catalog(Transport(agent.address), agent)
    try:
        if catalog.wait()["problems"]:
            catalog.tables()  # warns of them
    except BaseException:
        catalog.close()
        raise
    return catalog


def _name(target: str | Table | Column) -> str:
    return target if isinstance(target, str) else target.name


def _listed(words: str | Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


class Catalog:
    """One agent's catalog, from `connect` or `open`. Threads may share it. Any unambiguous ending of a name will do."""

    def __init__(self, transport: Transport, agent: LocalAgent | None = None) -> None:
        self._transport, self._agent = transport, agent

    @property
    def address(self) -> str:
        """The agent's URL, which also serves the web catalog."""
        return self._transport.address

    def __repr__(self) -> str:
        return f"<aurum.Catalog at {self.address}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the agent, if `open` started it."""
        if self._agent:
            self._agent.stop()

    def wait(self, timeout: float | None = None) -> Json:
        """Return the agent's status once it has read its sources."""
        began = time.monotonic()
        while not (status := self._live().call("status"))["ready"]:
            if "failure" in status:
                raise AurumError(f"the agent cannot go on: {status['failure']}")
            if timeout is not None and time.monotonic() - began > timeout:
                raise TimeoutError(f"the agent is not ready: {status.get('waiting')}")
            time.sleep(POLL_SECONDS)
        return status

    def call(self, route: str, body: Json | None = None, **parameters: str) -> Json:
        """Ask any route under /v1/ that answers in JSON: a GET, or with a body a POST."""
        answer = self._live().call(route, body, **parameters)
        warn(answer)
        return answer

    def tables(self) -> Answer[Table]:
        """List every table."""
        return Answer(self.call("tables"), Table)

    def search(
        self,
        text: str,
        *,
        limit: int | None = None,
        offset: int = 0,
        site: str | None = None,
        source: str | None = None,
        tag: str | None = None,
        owner: str | None = None,
    ) -> Search:
        """Rank the tables that answer a question in plain words. A family of tables comes once."""
        filters = {"site": site, "source": source, "tag": tag, "owner": owner}
        return Search(self.call("search", {"text": text, "limit": limit, "offset": offset, "fold": True, **filters}))

    def describe(self, table: str | Table) -> Description:
        """Give the profile of each column."""
        return Description(self.call("describe", table=_name(table)))

    def query(
        self,
        srql: str,
        *,
        view: Literal["columns", "tables", "paths"] | None = None,
        limit: int | None = None,
        why: bool = False,
        dialect: str | None = None,
        bring: "Data | None" = None,
        name: str | None = None,
    ) -> Answer[Any]:
        """Run SRQL. The results are Columns, Tables or Routes. `bring` is a table within this query, as for `Catalog.bring`."""
        file = None if bring is None else upload(bring, name)
        answer = self.call("query", {"query": srql, "view": view, "limit": limit, "why": why, "sql": dialect, "with": file})
        return Answer(answer, _VIEWS[answer["view"]])

    def bring(self, data: Data, *, name: str | None = None) -> Answer[Brought]:
        """Find what joins, completes or is like a DataFrame or a file, which the agent does not keep.

        Its table is called `name`. Without one, a file is named by its stem, and a DataFrame is "mine".
        """
        return Answer(self.call("bring", upload(data, name)), Brought)

    def join(
        self, *tables: str | Table, limit: int | None = None, hops: int | None = None, dialect: str = "aurum", run: bool = False
    ) -> Answer[Route]:
        """Find the routes that join two tables or more. `run` counts the true rows of the first."""
        request = {"tables": list(map(_name, tables)), "limit": limit, "hops": hops, "sql": dialect, "run": run or None}
        return Answer(self.call("join", request), Route)

    def join_rows(self, *tables: str | Table, route: int | Route = 1, hops: int | None = None) -> Rows:
        """Run a route where its data is, and return its rows. `route` is one that `join` gave, or its place from 1."""
        if isinstance(route, Route) and "id" not in route.raw:
            raise ValueError("only a route that join() gave can be run here; for another, run its sql")
        choice = {"route_id": route.raw["id"]} if isinstance(route, Route) else {"route": route}
        with self._live().open("join/rows", {"tables": list(map(_name, tables)), "hops": hops, **choice}) as response:
            return read_whole(response)

    def sql(self, statement: str, *, cache: bool = True) -> Rows:
        """Run a SELECT on the agent's own tables, and return all its rows."""
        with self._live().open("sql", {"sql": statement, "no_cache": not cache}) as response:
            return read_whole(response)

    def stream(self, statement: str, *, batch_rows: int = BATCH_ROWS, cache: bool = True) -> Generator[Rows, None, None]:
        """Run a SELECT, and yield its rows in batches as they come. Closing the generator stops the statement."""
        if batch_rows < 1:
            raise ValueError("batch_rows must be 1 or more")
        with self._live().open("sql", {"sql": statement, "no_cache": not cache}) as response:
            yield from read_batches(response, batch_rows)

    def notes(self, target: str | Table | Column | None = None) -> Answer[Note]:
        """Give the note on a table, a column or a source, or else every note."""
        return Answer(self.call("notes") if target is None else self.call("notes", target=_name(target)), Note)

    def note(
        self,
        target: str | Table | Column,
        text: str | None = None,
        *,
        owner: str | None = None,
        tags: str | Iterable[str] = (),
        untag: str | Iterable[str] = (),
        metadata: Mapping[str, str] | None = None,
        remove: bool = False,
        version: str | None = None,
    ) -> Note | None:
        """Change the given parts of a note, and return it as it then stands. An empty text, owner or value removes that part.

        With the `version` of the note that was read, the change is refused if someone has written since.
        """
        change = {"text": text, "owner": owner, "tags": _listed(tags), "untag": _listed(untag), "metadata": dict(metadata or {})}
        answer = self.call("notes/change", {"target": _name(target), "remove": remove, "version": version, **change})
        return next(iter(Answer(answer, Note)), None)

    def _live(self) -> Transport:
        if self._agent and not self._agent.stop.alive:  # another program may have its port by now
            raise AurumError("this catalog is closed")
        return self._transport
