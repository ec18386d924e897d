"""Alembic runs this, on a connection whose transaction is open already."""

from alembic import context

from tiltyard.store.schema import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    render_as_batch=True,
)
context.run_migrations()
