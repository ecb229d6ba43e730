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


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Start each worker on a part of the real program's tests, so that none is left for the end.

    Each worker is given an equal run of the list. A file stays whole, as it may share a demo.
    """
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
    long = [item for item in items if _is_long(item)]
    short = [item for item in items if not _is_long(item)]
    files = list(dict.fromkeys(item.path for item in long))
    ordered = []
    for worker in range(workers):
        ordered += [item for item in long if item.path in files[worker::workers]]
        room = max(len(items) * (worker + 1) // workers - len(ordered), 0)
        ordered, short = ordered + short[:room], short[room:]
    items[:] = ordered + short


def _is_long(item):
    """Leave the tests of our own database in the order that pytest-django gave them."""
    return {"program", "either_stack"} & {*item.fixturenames} and "db" not in item.fixturenames


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """Yield the path of a `refunddesk` that forks, and so starts at once."""
    folder = tmp_path_factory.mktemp("bin")
    command, path = (
        [sys.executable, "-m", "tests.harness.fork_server", folder],
        folder / "refunddesk",
    )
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
