"""The command line: one command per public function."""

import gc
import os
import signal
import sys

from warehouse_fs.errors import InputError

_SIGNAL_EXIT = 128
"""Shells report a signal as this plus its number."""


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _unwind)
    try:
        # What the imports create lives to the end, so collecting garbage among it would only cost time.
        gc.disable()
        from warehouse_fs.cli.app import app

        gc.freeze()
        gc.enable()
        app(prog_name="warehouse-fs", windows_expand_args=False)
    except InputError as error:
        _stop(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # The reader has gone, as `head` does.
    except OSError as error:
        _stop(
            f"{error.filename or 'A file'}: {error.strerror or error}. Check the path, "
            "its permissions and the free space."
        )
    except KeyboardInterrupt:
        sys.exit(130)


def _unwind(number: int, _frame: object) -> None:
    """Leave by an exception, so that scratch folders and drafts are removed on the way."""
    signal.signal(number, signal.SIG_IGN)
    sys.exit(_SIGNAL_EXIT + number)


def _stop(message: str) -> None:
    from warehouse_fs.output.terminal import printable

    sys.exit(f"Error: {printable(message)}")
