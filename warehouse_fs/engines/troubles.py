"""How a server fails, as one message with the cause and the way out."""

import re
from enum import Enum

from warehouse_fs.errors import InputError

LONGEST_CAUSE = 400

_FROM_SYSTEM = re.compile(r"\[(?:Errno -?\d+|SSL[^]]*)\] ([^'\"()]+)")
_FROM_CLIENT = re.compile(r"(\w+ timed out|Connection (?:aborted|broken))")


class Trouble(Enum):
    """What went wrong, as the way out of it."""

    CONNECTING = "Check the URL's host, port and TLS settings, and that the server is running."
    LOGIN = "Check the user, and the password in the URL or in {variable}."
    DATABASE = "Check the names in the URL's path."
    PRIVILEGE = "Ask for the right to SELECT from the table."
    TIMEOUT = "Raise the time limit, or read less with --where or --features."
    DROPPED = "The connection was lost, and nothing was changed. Run it again."
    TOO_LARGE = "Take fewer columns with --features, or load a second table into the warehouse and name it."
    OTHER = ""


def trouble_in(text: str, patterns: dict[str, Trouble], otherwise: Trouble = Trouble.OTHER) -> Trouble:
    return next((trouble for pattern, trouble in patterns.items() if re.search(pattern, text)), otherwise)


def explained(engine: str, cause: str, trouble: Trouble, password_variable: str) -> InputError:
    cause = " ".join(cause.split())[:LONGEST_CAUSE].rstrip(".")
    return InputError(f"{engine}: {cause}. {trouble.value.format(variable=password_variable)}".strip())


def network_cause(text: str) -> str:
    """What the system or TLS said, from under the layers that an HTTP client wraps it in."""
    inner = _FROM_SYSTEM.search(text) or _FROM_CLIENT.search(text)
    if not inner:
        return text
    server = re.search(r"host='([^']+)', port=(\d+)", text)
    return inner[1].strip() + (f" at {server[1]}:{server[2]}" if server else "")
