"""Where hosted tournaments are kept: one SQLite file, or a PostgreSQL database."""

from tiltyard.store.database import Database, StorageError

__all__ = ["Database", "StorageError"]
