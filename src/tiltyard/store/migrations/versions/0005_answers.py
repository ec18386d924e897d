"""The answers to forms, so that one which is sent twice acts once."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "tiltyard_answers",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("answer", sa.LargeBinary),
    )
