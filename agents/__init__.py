"""One turn of teaching. Nothing here knows a platform or a database."""
