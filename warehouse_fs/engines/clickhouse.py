"""ClickHouse, through clickhouse-connect. Only a statement too long for the defaults needs a setting."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import clickhouse_connect
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError, OperationalError, StreamFailureError
from urllib3.exceptions import HTTPError

from warehouse_fs.engines.address import TLS_PORTS, Address
from warehouse_fs.engines.server import Blocks, Listed, ServerEngine
from warehouse_fs.engines.troubles import Trouble, network_cause, trouble_in

SHORT_STATEMENT = 100_000
"""In bytes. It is sure to pass the default limits on a statement's size and on its elements."""

_SIZE_LIMITS = ("max_query_size", "max_ast_elements", "max_expanded_ast_elements")
_FILES = ("ca_cert", "client_cert", "client_cert_key")
_SETTINGS = ("secure", "verify", *_FILES, "connect_timeout", "send_receive_timeout")
_SAID = re.compile(r"(?s)DB::Exception: (.*?)(?:\. \([A-Z_]+\)|[.:]? (?:[Ii]n scope|while)|$)")
"""The server's message, up to where it quotes our statement."""
_BY_NAME = {
    "AUTHENTICATION_FAILED": Trouble.LOGIN,
    "REQUIRED_PASSWORD": Trouble.LOGIN,
    "ACCESS_DENIED": Trouble.PRIVILEGE,
    "UNKNOWN_DATABASE": Trouble.DATABASE,
    "TIMEOUT_EXCEEDED": Trouble.TIMEOUT,
    "TOO_SLOW": Trouble.TIMEOUT,
    "TOO_BIG_AST": Trouble.TOO_LARGE,
    "Max query size exceeded": Trouble.TOO_LARGE,
}

# The driver logs what it then raises, and Python prints a log that has no handler.
logging.getLogger("clickhouse_connect").addHandler(logging.NullHandler())


class ClickHouse(ServerEngine):
    dialect = "clickhouse"
    title = "ClickHouse"
    password_variable = "CLICKHOUSE_PASSWORD"
    driver_errors = (ClickHouseError, StreamFailureError, HTTPError)

    def __init__(self, client: Client) -> None:
        super().__init__()
        self.client = client
        # It would cut our results short without a word.
        self.cleanup.callback(setattr, client, "query_limit", client.query_limit)
        client.query_limit = 0

    @classmethod
    def is_database(cls, source: Any) -> bool:
        return isinstance(source, Client)

    @classmethod
    def borrow(cls, source: Any) -> ClickHouse:
        return cls(source)

    @classmethod
    def connect(cls, address: Address) -> ClickHouse:
        address.check_settings(_SETTINGS)
        address.check_files(*_FILES)
        host, port = address.host_and_port()
        files: dict[str, Any] = {name: address.settings[name] for name in _FILES if name in address.settings}
        is_secure = address.is_on("secure")
        if is_secure is None:
            is_secure = port in TLS_PORTS or bool(files) or "verify" in address.settings
        with cls.plain_errors():
            client = clickhouse_connect.get_client(
                interface="https" if is_secure else "http",
                host=host,
                port=port,
                username=address.user or os.environ.get("CLICKHOUSE_USER"),
                password=address.password_or("CLICKHOUSE_PASSWORD") or "",
                database=address.path[0] if address.path else None,
                verify=address.is_on("verify") is not False,
                connect_timeout=address.seconds("connect_timeout", 15),
                send_receive_timeout=address.seconds("send_receive_timeout", 300),
                client_name="warehouse-fs",
                **files,
            )
        engine = cls(client)
        engine.cleanup.callback(client.close)
        return engine

    @contextmanager
    def _running(self, select: str, is_large: bool) -> Iterator[tuple[dict[str, str], Blocks]]:
        query_id = str(uuid4())
        settings = {"query_id": query_id, **self._room_for(select)}
        try:
            with self.client.query_column_block_stream(
                select, settings=settings, query_formats={"FixedString": "string"}
            ) as stream:
                result: Any = stream.source
                types = {n: t.name for n, t in zip(result.column_names, result.column_types, strict=True)}
                if types:
                    yield types, stream
                    return
        except BaseException:
            with suppress(*self.driver_errors):  # The statement holds its session, so this needs another.
                kill = f"KILL QUERY WHERE query_id = '{query_id}' ASYNC"
                self.client.command(kill, settings={"session_id": str(uuid4())})
            raise
        yield self._described(select), iter(())  # No rows come with no names.

    def _room_for(self, select: str) -> dict[str, Any]:
        size, known = len(select.encode()), self.client.server_settings
        raised = [n for n in _SIZE_LIMITS if n in known and not known[n].readonly and size > SHORT_STATEMENT]
        return {name: int(known[name].value) + 10 * size for name in raised}

    def _described(self, select: str) -> dict[str, str]:
        rows = self.client.query(f"DESCRIBE (\n{select}\n)", settings=self._room_for(select)).result_rows
        return {name: sql_type for name, sql_type, *_ in rows}

    def types(self, relation: str) -> dict[str, str]:
        with self.plain_errors():
            return self._described(self.whole(f"SELECT * FROM {relation}"))

    def _tables(self, within: list[str]) -> list[Listed]:
        chosen = self.macros.text(within[-1]) if within else "currentDatabase()"
        listed = self.fetch(
            "SELECT database, name, database = currentDatabase() AS is_near FROM system.tables "
            f"WHERE lower(database) = lower({chosen}) ORDER BY database, name"
        )
        return [Listed([row["database"], row["name"]], bool(row["is_near"])) for row in listed.to_pylist()]

    def _has_zone(self, sql_type: str) -> bool:
        return self.macros.type_family(sql_type) == "timestamp"

    def zone_of(self, sql_type: str) -> str | None:
        if not self._has_zone(sql_type):
            return None
        own = re.search("'(.+)'", sql_type)
        return own[1] if own else self.fetch("SELECT timezone() AS zone")["zone"][0].as_py()

    @classmethod
    def _diagnose(cls, error: Exception) -> tuple[str, Trouble]:
        text = str(error)
        if said := _SAID.search(text):
            return said[1], trouble_in(text, _BY_NAME)
        if refused := re.search("HTTP status 40[13]", text):  # From a proxy in front of the server.
            return refused[0], Trouble.LOGIN
        if "Read timed out" in text:
            return network_cause(text), Trouble.TIMEOUT
        if isinstance(error, StreamFailureError | HTTPError) or "Connection aborted" in text:
            return network_cause(text), Trouble.DROPPED
        is_unreachable = isinstance(error, OperationalError)
        return network_cause(text), Trouble.CONNECTING if is_unreachable else Trouble.OTHER
