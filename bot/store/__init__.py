"""The one store: SQLite in the home folder, or PostgreSQL, with one set of queries."""
