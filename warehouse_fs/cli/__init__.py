"""The command line: one command per public function."""

import gc
import os
import sys

from warehouse_fs.errors import InputError


def main() -> None:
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


def _stop(message: str) -> None:
    from warehouse_fs.output.terminal import printable

    sys.exit(f"Error: {printable(message)}")
