"""An adapter that connects to nothing, so that dbt-core alone can compile a project. The test runs the SQL."""
import os
from dataclasses import dataclass

from dbt.adapters.base import AdapterPlugin
from dbt.adapters.contracts.connection import Credentials
from dbt.adapters.sql import SQLAdapter, SQLConnectionManager


@dataclass
class OfflineCredentials(Credentials):
    type = property(lambda self: "offline")
    unique_field = property(lambda self: "offline")

    def _connection_keys(self):
        return ()


class Connections(SQLConnectionManager):
    TYPE = "offline"


class Adapter(SQLAdapter):
    ConnectionManager = Connections
    date_function = classmethod(lambda cls: "now()")


Connections.__abstractmethods__ = Adapter.__abstractmethods__ = frozenset()
Plugin = AdapterPlugin(Adapter, OfflineCredentials, os.path.join(os.path.dirname(__file__), "project"))
