"""A key that is missing, or is another installation's, is never used in silence."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest
from django.core.management import CommandError

from core.home import load_secrets
from core.models import AuditEvent


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgres)])
def database(request, tmp_path):
    """Its settings, and a way to run a statement in it."""
    if request.param == "sqlite":
        name = tmp_path / "elsewhere.sqlite3"
        with closing(sqlite3.connect(name, isolation_level=None)) as opened:
            yield {"ENGINE": "config.sqlite", "NAME": name}, opened.execute
        return
    with psycopg.connect(request.getfixturevalue("empty_database"), autocommit=True) as opened:
        info = opened.info
        names = {"NAME": info.dbname, "USER": info.user, "HOST": info.host, "PORT": info.port}
        yield {"ENGINE": "config.postgresql", "PASSWORD": info.password, **names}, opened.execute


def test_a_key_file_is_made_only_beside_an_empty_database(database, tmp_path):
    settings, execute = database
    path = tmp_path / "secret_key"
    execute("CREATE TABLE core_merchant (id integer)")
    assert load_secrets({path: "first"}, settings) == ({"secret_key": "first"}, {})

    execute("INSERT INTO core_merchant VALUES (1)")
    assert load_secrets({path: "second"}, settings) == ({"secret_key": "first"}, {})
    path.unlink()
    assert load_secrets({path: "third"}, settings) == ({"secret_key": "third"}, {path: "third"})
    assert not path.exists()


def test_another_installations_secret_key_is_refused_until_it_is_accepted(shop, run, settings):
    run("verify")
    settings.SECRET_KEY = "another " * 8
    with pytest.raises(CommandError, match="another secret key"):
        run("verify")

    assert "erased customers" in run("accept_keys")
    assert "erased customers" not in run("accept_keys")
    run("verify")
    assert AuditEvent.of(shop.merchant).filter(kind="secret_key_replaced").count() == 1


def test_nothing_starts_on_a_home_that_lost_a_key(stack):
    stack.run("verify")
    lost = stack.home / "encryption_keys"
    lost.unlink()

    refused = stack.attempt("serve", "--port", str(stack.port))
    assert (refused.returncode, f"missing: {lost}." in refused.stderr) == (1, True)
    [finding] = json.loads(stack.attempt("doctor", "--json").stdout)["findings"][-1:]
    assert (finding["check"], finding["level"]) == ("keys", "error")
    assert not lost.exists()

    assert "sign in again" not in stack.run("accept_keys")
    assert lost.exists()
    stack.run("verify")
