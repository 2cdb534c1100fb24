"""Files on S3. They are copied once to a scratch folder, since scoring reads a file several times."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

lazy from pyarrow.fs import FileSelector, FileType, S3FileSystem, resolve_s3_region

from warehouse_fs.errors import InputError
from warehouse_fs.sources.listing import File, data_files, matches_glob, no_files, partitions_of, split_glob

_SCHEMES = ("s3://", "s3a://")
_AT_ONCE = 8
_CHUNK_BYTES = 32 * 2**20
_DEFAULT_REGION = "us-east-1"


def is_s3(source: str) -> bool:
    return source.lower().startswith(_SCHEMES)


def key_of(source: str) -> str:
    """bucket/key, as pyarrow names an object."""
    key = source.partition("://")[2].strip("/")
    if any(mark in key.partition("/")[0] for mark in ":@"):
        raise InputError(
            "An S3 path is s3://bucket/key, with no credentials in it. "
            "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead."
        )
    return key


def endpoint() -> str | None:
    return os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")


def region(key: str) -> str:
    """The user's, or else the bucket's own. A server other than Amazon's has no need to ask Amazon."""
    named = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    return named or (_DEFAULT_REGION if endpoint() else resolve_s3_region(key.partition("/")[0]))


def file_system(key: str) -> Any:
    return S3FileSystem(endpoint_override=endpoint(), region=region(key))


@contextmanager
def plain_errors(source: str) -> Iterator[None]:
    """Name the kind of refusal only: a server's own words may quote the access key."""
    try:
        yield
    except OSError as error:
        if error.errno:
            raise  # Our own disk.
        kind = str(error).partition("AWS Error ")[2].partition(" during")[0]
        raise InputError(
            f"Cannot read {source}{f' ({kind})' if kind else ''}. Check the path, your AWS credentials, "
            "AWS_REGION and, for a server other than Amazon's, AWS_ENDPOINT_URL."
        ) from None


def list_objects(system: Any, key: str) -> list[File]:
    """As `list_files`. Each path is still a key."""
    if "/" in key and system.get_file_info(key).type == FileType.File:
        return [File(Path(key), PurePosixPath(key).name)]
    root, pattern = split_glob(PurePosixPath(key))
    listed = system.get_file_info(FileSelector(root.as_posix(), allow_not_found=True, recursive=True))
    names = [
        PurePosixPath(info.path).relative_to(root.as_posix()) for info in listed if info.is_file and info.size
    ]
    chosen = data_files((name for name in names if not pattern or matches_glob(name, pattern)), pattern)
    if not chosen:
        raise no_files(f"s3://{key}")
    return [File(root / name, f"s3://{(root / name).as_posix()}", partitions_of(name)) for name in chosen]


def download(system: Any, objects: list[File], folder: Path) -> list[File]:
    """A key may hold anything, such as .., so the copies are numbered."""

    def fetch(place: int, file: File) -> File:
        copy = folder / str(place)
        with (
            system.open_input_stream(file.path.as_posix(), compression=None) as stream,
            copy.open("wb") as out,
        ):
            while not stopped and (chunk := stream.read(_CHUNK_BYTES)):
                out.write(chunk)
        return File(copy, file.name, file.partitions)

    stopped = False
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            return list(pool.map(fetch, range(len(objects)), objects))
        finally:
            stopped = True


def without_secrets(message: str) -> str:
    """Another library's message, less a server's reply and any key from the environment."""
    message = message.partition("<?xml")[0].partition("<Error>")[0].strip()
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
        if secret := os.environ.get(name):
            message = message.replace(secret, "...")
    return message
