"""Engines run SQL, and count finely. They are the only holders of connections."""

from warehouse_fs.engines.base import Engine, Finish, signed_codes, to_frame

__all__ = ["Engine", "Finish", "signed_codes", "to_frame"]
