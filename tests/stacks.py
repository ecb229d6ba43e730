"""Fixtures for tests of the real program, each on an empty home or database of its own."""

import os
import subprocess
import sys
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.harness.stack import Stack, wait_until

SCHEMA = """
    SELECT table_name::text, concat_ws(' ', column_name, data_type, character_maximum_length,
        is_nullable, column_default)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT tablename::text, regexp_replace(indexdef, 'INDEX \\S+', '')
    FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
    UNION ALL SELECT tgrelid::regclass::text, tgname::text FROM pg_trigger WHERE NOT tgisinternal
"""


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """Yield the path of a `refunddesk` that forks, and so starts at once."""
    folder = tmp_path_factory.mktemp("bin")
    command, path = [sys.executable, "-m", "tests.harness.forking", folder], folder / "refunddesk"
    with Stack() as blank:
        root = Path(__file__).parent.parent
        with subprocess.Popen(command, cwd=root, env=blank.environment) as forking:
            try:
                wait_until(lambda: path.exists() or forking.poll(), "the program that forks")
                assert forking.poll() is None
                yield path
            finally:
                forking.kill()


@pytest.fixture
def stack(program):
    with Stack(program=program) as embedded:
        yield embedded


@contextmanager
def _database():
    server, name = os.environ["TEST_DATABASE_URL"], f"journey_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def empty_database():
    with _database() as url:
        yield url


@pytest.fixture(scope="session")
def new_schema(program):
    """Return the rows of `SCHEMA` for a PostgreSQL database that the program has just created."""
    with _database() as url, Stack({"DATABASE_URL": url}, program=program) as stack:
        stack.run("verify")
        with psycopg.connect(url) as created:
            return set(created.execute(SCHEMA))
