import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sandbox.stripe import StripeSandbox
from tests.connectors.stripe.builders import connect


@pytest.fixture
def account():
    with StripeSandbox() as sandbox:
        yield sandbox


@pytest.fixture
def gateway(account):
    return connect(account, webhook_secret=account.webhook_secret)


class CannedHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.client_address, self.headers))
        answer = self.server.answers.get(self.path.partition("?")[0], (404, "<p>No route</p>"))
        status, body = answer if isinstance(answer, tuple) else (200, answer)
        body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Location", self.path)
        self.send_header("Request-Id", "req_1")
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def mock():
    """A poorer imitation of Stripe, which answers each path from `answers` and ignores filters."""
    with ThreadingHTTPServer(("127.0.0.1", 0), CannedHandler) as server:
        server.answers, server.seen = {}, []
        server.url, server.api_key = f"http://127.0.0.1:{server.server_port}", "sk_test_Zq81mock"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
