"""Versioned JSON: the envelope around saved bins and saved features."""

import json
import os
from pathlib import Path
from typing import Any

from warehouse_fs.atomic import replacing
from warehouse_fs.errors import InputError

VERSIONS = {"bins": 2, "features": 1}
"""What can be saved, and the format version that this release writes. It reads every earlier one."""


def save(path: str | os.PathLike[str], kind: str, content: dict[str, Any]) -> None:
    document = {"format": f"warehouse-fs {kind}", "version": VERSIONS[kind]} | content
    with replacing(path) as draft:
        draft.write_text(
            json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n", encoding="utf-8"
        )


def load(path: str | os.PathLike[str]) -> tuple[str, dict[str, Any]]:
    """What kind of thing a file holds, and its document. The caller checks the content."""
    try:
        document = json.loads(Path(path).expanduser().read_bytes())
        kind = {f"warehouse-fs {kind}": kind for kind in VERSIONS}[document["format"]]
        is_newer = document["version"] > VERSIONS[kind]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except json.JSONDecodeError as error:
        raise damaged(
            path, f" (it is not JSON from line {error.lineno:,}, column {error.colno:,})"
        ) from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise damaged(path) from error
    if is_newer:
        raise InputError(
            f"{path} was saved by a newer warehouse-fs (format {document['version']}). Upgrade to read it."
        )
    return kind, document


def damaged(path: str | os.PathLike[str], detail: str = "") -> InputError:
    return InputError(
        f"{path} is damaged, or was not saved by warehouse-fs{detail}. "
        "Name the file that --save-bins or --save wrote, or save it again."
    )
