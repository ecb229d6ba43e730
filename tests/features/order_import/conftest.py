import gzip
import json
from dataclasses import dataclass
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from refunds.models import Order


@dataclass
class Run:
    output: str
    error: str | None  # the message with which the command exits 1

    @property
    def report(self):
        assert self.output, self.error
        return json.loads(self.output)

    @property
    def orders(self):
        return {name: count for name, count in self.report["orders"].items() if count}

    @property
    def faults(self):
        return [(fault["row"], fault["field"], fault["code"]) for fault in self.report["bad_rows"]]

    @property
    def message(self):
        (fault,) = self.report["bad_rows"]
        return fault["message"]


@pytest.fixture
def run(tmp_path):
    """Import text, bytes or a list of orders through the command."""

    def run(content, *options, mapping=None, name="orders.csv", as_json=True):
        if isinstance(content, list):
            content = "".join(f"{json.dumps(order)}\n" for order in content)
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        if mapping is not None:
            (tmp_path / "mapping.yaml").write_text(mapping)
            options += ("--mapping", str(tmp_path / "mapping.yaml"))
        options += ("--json",) if as_json else ()
        out, error = StringIO(), None
        try:
            call_command("import_orders", tmp_path / name, *options, stdout=out, stderr=StringIO())
        except CommandError as failure:
            error = str(failure)
        return Run(out.getvalue(), error)

    return run


@pytest.fixture
def stored():
    return lambda reference: Order.all_merchants.get(reference=reference)


@pytest.fixture
def payments(stored):
    def payments(reference):
        links = stored(reference).links.filter(current=True).order_by("payment__reference")
        return [(x.payment.connection.name, x.payment.reference, x.stated_minor) for x in links]

    return payments
