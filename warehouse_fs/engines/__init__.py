"""Engines run SQL, and count finely. They are the only holders of connections."""

from warehouse_fs.engines.base import Engine, Finish, to_frame

__all__ = ["Engine", "Finish", "to_frame"]
