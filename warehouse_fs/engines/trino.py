"""Trino, through its own client."""

import getpass
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from zoneinfo import available_timezones

import requests
import trino
from trino.exceptions import HttpError, TrinoConnectionError, TrinoQueryError

from warehouse_fs.engines.address import ANSWERS, TLS_PORTS, Address
from warehouse_fs.engines.server import Blocks, Listed, ServerEngine, blocks_of
from warehouse_fs.engines.troubles import Trouble, network_cause
from warehouse_fs.errors import InputError, not_found

_SETTINGS = ("SSL", "http_scheme", "verify", "cert", "key", "access_token", "request_timeout", "timezone")
_BY_NAME = {
    "PERMISSION_DENIED": Trouble.PRIVILEGE,
    "EXCEEDED_TIME_LIMIT": Trouble.TIMEOUT,
    "EXCEEDED_CPU_LIMIT": Trouble.TIMEOUT,
    "CATALOG_NOT_FOUND": Trouble.DATABASE,
    "QUERY_TEXT_TOO_LARGE": Trouble.TOO_LARGE,
    "COMPILER_ERROR": Trouble.TOO_LARGE,
}


class Trino(ServerEngine):
    dialect = "trino"
    title = "Trino"
    password_variable = "TRINO_PASSWORD"
    driver_errors = (trino.exceptions.Error, HttpError, requests.RequestException)

    def __init__(self, connection: trino.dbapi.Connection) -> None:
        super().__init__()
        self.connection = connection

    @classmethod
    def is_database(cls, source: Any) -> bool:
        return isinstance(source, trino.dbapi.Connection)

    @classmethod
    def borrow(cls, source: Any) -> Trino:
        engine = cls(source)
        if source.transaction is None:  # Its first cursor may begin one.
            engine.cleanup.callback(engine._end_transaction)
        return engine

    def _end_transaction(self) -> None:
        if self.connection.transaction is not None:
            with suppress(*self.driver_errors):
                self.connection.rollback()

    @classmethod
    def connect(cls, address: Address) -> Trino:
        address.check_settings(_SETTINGS)
        address.check_files("verify", "cert", "key")
        if (zone := address.settings.get("timezone")) and zone not in available_timezones():
            raise not_found("time zone", zone, sorted(available_timezones()))
        (host, port), settings = address.host_and_port(), address.settings
        user, (catalog, schema, *_) = address.user or getpass.getuser(), [*address.path, None, None]
        auth = _authentication(address, user)
        is_secure = address.is_on("SSL")
        if is_secure is None:
            is_secure = bool(auth) or port in TLS_PORTS or "verify" in settings
        scheme = settings.get("http_scheme", "https" if is_secure else "http")
        if auth and scheme == "http":
            raise InputError("Trino takes a login only over TLS. Use http_scheme=https, or give no password.")
        with cls.plain_errors():
            connection = trino.dbapi.connect(
                host=host,
                port=port,
                user=user,
                catalog=catalog,
                schema=schema,
                source="warehouse-fs",
                auth=auth,
                http_scheme=scheme,
                http_session=_session(settings.get("verify", "true")),
                request_timeout=address.seconds("request_timeout", 30),
                timezone=settings.get("timezone"),
            )
        engine = cls(connection)
        engine.cleanup.callback(connection.close)
        return engine

    @contextmanager
    def _running(self, select: str, is_large: bool) -> Iterator[tuple[dict[str, str], Blocks]]:
        cursor = self.connection.cursor(legacy_primitive_types=False)
        try:
            cursor.execute(select)
            types = {column.name: column.type_code for column in cursor.description}
            yield types, blocks_of(cursor)
        except BaseException:
            with suppress(*self.driver_errors):
                cursor.cancel()
            raise

    def _tables(self, within: list[str]) -> list[Listed]:
        catalog, schema = [self.connection.catalog, *(within or [self.connection.schema])][-2:]
        if not catalog:
            raise InputError("Name the table as catalog.schema.table, or end the URL in /catalog/schema.")
        chosen = f"= {self.macros.text(schema.lower())}" if schema else "<> 'information_schema'"
        listed = self.fetch(
            f"SELECT table_schema, table_name FROM {self.macros.quote(catalog)}.information_schema.tables "
            f"WHERE table_schema {chosen} ORDER BY 1, 2"
        )
        is_near = not within and bool(schema)
        return [Listed([catalog, *row.values()], is_near) for row in listed.to_pylist()]

    def zone_of(self, sql_type: str) -> str | None:
        return "that each value has" if self._has_zone(sql_type) else None

    @classmethod
    def _diagnose(cls, error: Exception) -> tuple[str, Trouble]:
        if isinstance(error, TrinoQueryError):
            cause = re.sub(r"^line \d+:\d+: ", "", error.message)
            return cause, _BY_NAME.get(error.error_name or "", Trouble.OTHER)
        text = str(error)
        if isinstance(error, HttpError):
            return text, Trouble.LOGIN if re.match("error 40[13]", text) else Trouble.CONNECTING
        if not isinstance(error, TrinoConnectionError | requests.RequestException):
            return text, Trouble.OTHER
        cause = network_cause(text)
        if "Read timed out" in text:
            return cause, Trouble.TIMEOUT
        return cause, Trouble.DROPPED if text.startswith("failed to fetch") else Trouble.CONNECTING


def _session(verify: str) -> requests.Session:
    """REQUESTS_CA_BUNDLE would override a session's own `verify`, but not a request's."""
    session: Any = requests.Session()
    session.request = partial(session.request, verify=ANSWERS.get(verify.lower(), verify))
    return session


def _authentication(address: Address, user: str) -> Any:
    settings = address.settings
    if "access_token" in settings:
        return trino.auth.JWTAuthentication(settings["access_token"])
    if "cert" in settings:
        return trino.auth.CertificateAuthentication(settings["cert"], settings.get("key", settings["cert"]))
    password = address.password_or("TRINO_PASSWORD")
    if password and max(user + password) > "\xff":
        raise InputError("Trino's logins hold only Latin-1 characters. Check the user and the password.")
    return trino.auth.BasicAuthentication(user, password) if password else None
