"""Builds inputs of a chosen size, for `benchmarks.limits`."""

import csv
import gzip
import io
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, count, repeat

from benchmarks import books
from tests.harness.stack import POLICY, Json

MB = 2**20
_ROW_STYLE = 'customFormat="false" ht="12.8" hidden="false" customHeight="false" outlineLevel="0"'
_numbers = count(1)


def order(*, lines: int = 1, payments: int = 1) -> Json:
    n = next(_numbers)
    return {
        "reference": f"order-{n}",
        "currency": "USD",
        "status": "delivered",
        "placed_at": "2026-01-01T10:00:00Z",
        "customer": {"id": "c_17"},
        "lines": [{"id": str(i), "quantity": payments, "unit_price": "1.00"} for i in range(lines)],
        "payments": [
            {"connection": "manual", "reference": f"paid-{n}-{i}", "amount": f"{lines}.00"}
            for i in range(payments)
        ],
    }


def padded(document: Json, size: int) -> bytes:
    return json.dumps(document).encode().ljust(size)


def policy(*, reasons: int = 0, characters: int = 0) -> str:
    """Write a policy in which each reason adds 100 values, as an alias."""
    statuses = ", ".join(["delivered"] * 98)
    text = f"{POLICY}  shared: &rules {{order_status: [{statuses}]}}\n"
    return (text + "".join(f"  r{n}: *rules\n" for n in range(reasons))).ljust(characters, "#")


def value_mapping(words: int, fields: int) -> str:
    """Write a mapping with one table of words, which every field repeats as an alias."""
    table = ",".join(f"{n}: a" for n in range(words))
    return f"values:\n status: &v {{{table}}}\n" + "".join(f" f{n}: *v\n" for n in range(fields))


def report_rows(rows: int = 1, *, note: int = 1, columns: int = 0) -> Iterator[list[str]]:
    """Yield a header and refunds, as Stripe reports them."""
    spare = [f"spare{n}" for n in range(columns - len(books.HEADER))]
    yield [*books.HEADER, *spare]
    for _ in range(rows):
        n, when = next(_numbers), "2026-01-05 10:00:00"
        settled = [f"txn_{n}", when, when, "usd", "-1.00", "0.00", "-1.00", "refund", f"re_{n}"]
        yield [*settled, "x" * note, "-1.00", "usd", f"ch_{n}", *spare]


def report(rows: int = 1, *, note: int = 1, columns: int = 0) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(report_rows(rows, note=note, columns=columns))
    return text.getvalue().encode()


def gzipped(start: bytes, *, filler: bytes, megabytes: int) -> bytes:
    return gzip.compress(start) + gzip.compress(filler * (MB // len(filler))) * megabytes


def gzipped_report(*, times: int) -> bytes:
    """Pack a report of some 20 MB, which is about that many times its packed size."""
    header, _, rows = report(200, note=100_000).partition(b"\n")
    packed = gzip.compress(rows)
    lacking = len(rows) // times - len(packed)
    return gzip.compress(header + b"\n" * lacking, compresslevel=0) + packed


def sheet_rows(last: int = 2) -> Iterator[str]:
    """Yield a report with one refund, in the last row. The rest are empty, as in LibreOffice."""
    header, refund = (
        "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row)
        for row in report_rows()
    )
    for n in range(1, last + 1):
        yield f'<row r="{n}" {_ROW_STYLE}>{ {1: header, last: refund}.get(n, "") }</row>'


def last_row(piece: str, times: int, *, around: tuple[str, str] = ("", "")) -> Iterator[str]:
    return chain(sheet_rows(), ["<row>", around[0]], repeat(piece, times), [around[1], "</row>"])


@contextmanager
def replying(body: bytes) -> Iterator[str]:
    """Yield the address of a server on loopback that gives this answer to every call."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            if body.startswith(b"\x1f\x8b"):
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            with suppress(ConnectionError):  # as when the reply is refused
                self.wfile.write(body)

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
