"""Fixtures for tests of the real program: its commands fork, and its tables are made only once."""

import fcntl
import os
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.harness.stack import SQLITE, Stack, wait_until

SCHEMA = """
    SELECT table_name::text, concat_ws(' ', column_name, data_type, character_maximum_length,
        is_nullable, column_default)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT tablename::text, regexp_replace(indexdef, 'INDEX \\S+', '')
    FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
    UNION ALL SELECT tgrelid::regclass::text, tgname::text FROM pg_trigger WHERE NOT tgisinternal
"""
CREATE_TABLES = (
    "import django; django.setup(); from refunddesk.cli.database import migrate; migrate()"
)


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    command = [sys.executable, "-m", "tests.forking", folder]
    with Stack() as blank:
        root = Path(__file__).parent.parent
        with subprocess.Popen(command, cwd=root, env=blank.environment) as forking:
            try:
                wait_until((folder / "refunddesk").exists, "the program that forks")
                yield folder / "refunddesk"
            finally:
                forking.kill()


@contextmanager
def _once_a_run(tmp_path_factory, name):
    """Yield a path that all workers share, to one of them at a time."""
    own = tmp_path_factory.getbasetemp()
    path = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / name
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield path


@contextmanager
def _migrated(**settings):
    settings["DJANGO_SETTINGS_MODULE"] = "config.settings"
    with Stack(settings, program=sys.executable) as stack:
        stack.run("-c", CREATE_TABLES)
        yield stack


@pytest.fixture(scope="session")
def sqlite_tables(tmp_path_factory):
    """A SQLite file that has been migrated, and never used."""
    with _once_a_run(tmp_path_factory, SQLITE) as path:
        if not path.exists():
            with _migrated() as stack:
                shutil.copy(stack.home / SQLITE, path)
    return path


@pytest.fixture(scope="session")
def postgresql_tables(tmp_path_factory):
    """The name of a database that has been migrated, and never used. Its last user drops it."""
    with _once_a_run(tmp_path_factory, "template") as path:
        if not (users := path.read_text().split() if path.exists() else []):
            with _migrated(DATABASE_URL=_create(name := f"tables_{uuid.uuid4().hex}")):
                users = [name]
        else:
            users.append(name := users[0])
        path.write_text(" ".join(users))
    yield name
    with _once_a_run(tmp_path_factory, "template") as path:
        users = path.read_text().split()[1:]
        path.write_text(" ".join(users))
        if not users:
            _drop(name)


def _create(name, template="template1"):
    server = os.environ["TEST_DATABASE_URL"]
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return urlsplit(server)._replace(path=f"/{name}").geturl()


def _drop(name):
    with psycopg.connect(os.environ["TEST_DATABASE_URL"], autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def empty_database():
    yield _create(name := f"journey_{uuid.uuid4().hex}")
    _drop(name)


@pytest.fixture
def own_database(postgresql_tables):
    yield _create(name := f"journey_{uuid.uuid4().hex}", postgresql_tables)
    _drop(name)


@pytest.fixture
def stack(program, sqlite_tables):
    with Stack(program=program) as embedded:
        shutil.copy(sqlite_tables, embedded.home / SQLITE)
        yield embedded
