"""Creates and upgrades the tables with Alembic, which is slow to import: do so only on need."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

import tabiya.casebase.store.curated_tables  # noqa: F401  It completes `schema.metadata`.


def upgrade(connection: sa.Connection) -> None:
    """Bring the database to the current format, inside the caller's transaction."""
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")


def known_versions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
