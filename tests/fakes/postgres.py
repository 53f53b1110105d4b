"""An empty database on the PostgreSQL server that MENO_TEST_DATABASE_URL names."""

import os
import re
import uuid
from contextlib import contextmanager

import psycopg

SERVER = os.environ.get("MENO_TEST_DATABASE_URL")


@contextmanager
def fresh_database(server=SERVER):
    name = f"meno_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield re.sub(r"(://[^/]*/)[^?]*", rf"\g<1>{name}", server)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
