"""The tables as they are today. Changing one takes a new file in migrations/versions."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

tournaments = Table(
    "tiltyard_tournaments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("rules", Text, nullable=False),
    Column("format", Integer, nullable=False),
    Column("seed", Text, nullable=False),
    Column("head", Integer, nullable=False),  # the number of its last entry
    Column("mark", Text, nullable=False),  # new with each entry: a rolled-back number comes again
    Column("version", Integer, nullable=False),  # counts entries and orders
    Column("advanced", Double),  # the Unix time of the last turn
)

# Rows of the two tables below are only ever added.

entries = Table(
    "tiltyard_entries",
    metadata,
    Column("tournament", ForeignKey(tournaments.c.id), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("at", BigInteger, nullable=False),  # Unix time
    Column("seal", Text, nullable=False),
    Column("public", Text, nullable=False),  # JSON
    Column("secret", Text, nullable=False),  # JSON
    Column("state", LargeBinary, nullable=False),  # how things stood after it: JSON, by zlib
    Column("checksum", BigInteger),  # CRC-32 of the seal and both texts
)

orders = Table(
    "tiltyard_orders",
    metadata,
    Column("tournament", ForeignKey(tournaments.c.id), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("turn", Integer, nullable=False),
    Column("deal", Integer, nullable=False),  # changes when a turn's orders are reopened
    Column("head", Integer, nullable=False),  # the entry after which it was checked
    Column("entrant", Text, nullable=False),
    Column("standing", Boolean, nullable=False),  # new standing orders, from this turn on
    Column("given", Text, nullable=False),  # JSON
    Column("salt", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Index("tiltyard_orders_by_turn", "tournament", "turn", "entrant"),
)
