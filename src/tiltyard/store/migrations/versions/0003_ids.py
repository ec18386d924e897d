"""Orders and links hang on entrants' ids, entries have checksums, and clocks keep no turn."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

RENAMED = (("orders", "seat", "entrant"), ("orders", "text", "given"), ("links", "seat", "entrant"))


def upgrade() -> None:
    for table, old, new in RENAMED:
        op.execute(f"ALTER TABLE tiltyard_{table} RENAME COLUMN {old} TO {new}")
    op.add_column("tiltyard_entries", sa.Column("checksum", sa.BigInteger))
    op.add_column("tiltyard_tournaments", sa.Column("advanced", sa.Double))
    op.drop_index("tiltyard_entries_by_turn", "tiltyard_entries")
    with op.batch_alter_table("tiltyard_deadlines") as deadlines:
        for column in ("turn", "stamp", "undone"):
            deadlines.drop_column(column)
