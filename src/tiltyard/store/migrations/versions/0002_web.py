"""The web host's links, sign-ups, deadlines and webhooks."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TOURNAMENT = "tiltyard_tournaments.id"


def upgrade() -> None:
    op.create_table(
        "tiltyard_secrets",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "tiltyard_links",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("tournament", sa.Integer, sa.ForeignKey(TOURNAMENT)),
        sa.Column("seat", sa.Text),
    )
    link = sa.ForeignKey("tiltyard_links.id", ondelete="CASCADE")
    op.create_table(
        "tiltyard_sign_ups",
        sa.Column("link", sa.Integer, link, primary_key=True),
        sa.Column("tournament", sa.Integer, sa.ForeignKey(TOURNAMENT), nullable=False),
        sa.Column("sheet", sa.Text, nullable=False),
        sa.Column("claims", sa.Text, nullable=False),
        sa.Column("declined", sa.Text),
    )
    op.create_table(
        "tiltyard_deadlines",
        sa.Column("tournament", sa.Integer, sa.ForeignKey(TOURNAMENT), primary_key=True),
        sa.Column("zone", sa.Text),
        sa.Column("wall", sa.Text),
        sa.Column("minutes", sa.Integer),
        sa.Column("early", sa.Boolean, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
    )
    op.create_table(
        "tiltyard_webhooks",
        sa.Column("tournament", sa.Integer, sa.ForeignKey(TOURNAMENT), primary_key=True),
        sa.Column("address", sa.Text),
        sa.Column("posted", sa.Integer, nullable=False),
        sa.Column("queue", sa.Text, nullable=False),
        sa.Column("not_before", sa.Double, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("problem", sa.Text, nullable=False),
    )
