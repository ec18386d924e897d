"""The Discord bot's channels, accounts, unsent messages and half-made orders."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def tournament() -> sa.Column[int]:
    ours = sa.ForeignKey("tiltyard_tournaments.id")
    return sa.Column("tournament", sa.Integer, ours, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "tiltyard_channels",
        tournament(),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("server", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("gm", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("posted", sa.Integer, nullable=False),
        sa.Column("reminded", sa.Text, nullable=False),
        sa.Column("threads", sa.Text, nullable=False),
    )
    op.create_table(
        "tiltyard_accounts",
        tournament(),
        sa.Column("account", sa.Text, primary_key=True),
        sa.Column("link", sa.Integer, sa.ForeignKey("tiltyard_links.id", ondelete="CASCADE")),
        sa.Column("entrant", sa.Text),
        sa.Column("reminders", sa.Boolean, nullable=False),
    )
    op.create_table(
        "tiltyard_outbox",
        tournament(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("message", sa.Text, nullable=False),
    )
    op.create_table(
        "tiltyard_drafts",
        tournament(),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("account", sa.Text, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
    )
