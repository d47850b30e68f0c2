"""The SQL database: where it is, its tables, and the statements on games."""
