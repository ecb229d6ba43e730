import io
import sys

import pytest
from django.core.management import call_command
from django.db import connection

collect_ignore = [] if connection.vendor == "sqlite" else ["test_sqlite_writer.py"]


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        call_command(*arguments)
        return capsys.readouterr().out

    return run
