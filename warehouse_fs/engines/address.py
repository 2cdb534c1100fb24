"""A warehouse's URL, in parts. No driver is handed the whole of it, so none can repeat its password."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit

from warehouse_fs.errors import InputError, not_found

TLS_PORTS = (443, 8443)
ANSWERS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@dataclass(frozen=True)
class Address:
    server: str
    """The host and the port, as they were written."""
    user: str | None
    password: str | None = field(repr=False)
    path: list[str]
    """The database; or the catalog and the schema."""
    settings: dict[str, str] = field(repr=False)

    @classmethod
    def of(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = None
        # A password that holds one of these would otherwise be taken for the port and the database.
        if parts is None or "@" in parts.path + parts.query or "#" in url:
            raise InputError(
                "The URL is ambiguous. In a password or a setting, write / as %2F, ? as %3F, # as %23, "
                "[ as %5B, ] as %5D and @ as %40. Or leave the password out, and give it in the environment."
            )
        settings = dict(parse_qsl(parts.query.replace("+", "%2B")))
        return cls(
            server=parts.netloc.rpartition("@")[2],
            user=settings.pop("user", None) or unquote(parts.username or "") or None,
            password=settings.pop("password", None) or unquote(parts.password or "") or None,
            path=[unquote(part) for part in parts.path.split("/") if part],
            settings=settings,
        )

    def host_and_port(self) -> tuple[str, int | None]:
        """An IPv6 host keeps its brackets."""
        parts = urlsplit(f"//{self.server}")
        host = parts.hostname or "localhost"
        try:
            return f"[{host}]" if ":" in host else host, parts.port
        except ValueError:
            raise InputError("The URL's port is not a number. Write it as user@host:port/database.") from None

    def password_or(self, variable: str) -> str | None:
        return self.password or os.environ.get(variable)

    def check_settings(self, known: Collection[str]) -> None:
        """A setting that was ignored might have been the one that asks for TLS."""
        for name in self.settings.keys() - known:
            raise not_found("URL setting", name, known)

    def seconds(self, setting: str, default: int) -> int:
        value = self.settings.get(setting, str(default))
        if not value.isdecimal() or not int(value):
            raise InputError(f"The URL's {setting} must be a whole number of seconds, 1 or more.")
        return int(value)

    def check_files(self, *settings: str) -> None:
        for setting in settings:
            value = self.settings.get(setting, "true")
            if value.lower() not in ANSWERS and not Path(value).exists():
                raise InputError(f"The file that the URL's {setting} names does not exist. Check its path.")

    def is_on(self, setting: str) -> bool | None:
        """None if the setting is not given."""
        value = self.settings.get(setting)
        if value is not None and value.lower() not in ANSWERS:
            raise InputError(f"The URL's {setting} must be true or false.")
        return None if value is None else ANSWERS[value.lower()]
