"""Serves a simulator over HTTP, with a thread for each connection."""

import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from sandbox.common.errors import SandboxError
from sandbox.common.messages import Reply, Request


class Server(ThreadingTCPServer):
    """Listens from the moment that it is made. `HTTPServer` would add a reverse DNS look-up."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = 1024
    timeout = 0.02  # between ticks

    def __init__(
        self,
        address: tuple[str, int],
        answer: Callable[[Request], Reply | None],
        tick: Callable[[], None],
        max_body_bytes: int,
    ) -> None:
        super().__init__(address, _Handler)
        self.answer, self.max_body_bytes = answer, max_body_bytes
        self._connections: set[socket.socket] = set()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, args=[tick], name="sandbox", daemon=True)
        self._thread.start()

    def _run(self, tick: Callable[[], None]) -> None:
        while not self._stopping:
            self.handle_request()
            tick()

    def stop(self) -> None:
        """Stop listening, and cut kept-alive connections, which would go on being served."""
        self._stopping = True
        _cut(self.socket)  # this wakes the thread, which need not wait for its next tick
        self._thread.join()
        self.server_close()
        for connection in self._connections.copy():
            _cut(connection)

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # clients give up on hangs
            super().handle_error(request, client_address)


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = 64 * 1024  # so that the headers and the body leave together

    def do_GET(self) -> None:
        length = self.headers.get("Content-Length", "0")
        sized = length.isdecimal() and len(length) < 10 and "Transfer-Encoding" not in self.headers
        if not sized or int(length) > self.server.max_body_bytes:
            message = f"Send a Content-Length of at most {self.server.max_body_bytes}."
            self._send(SandboxError(message, status=413).reply)
            self.close_connection = True
            return
        self.wfile.flush()  # the client may be waiting for a "100 Continue"
        path, _, query = self.path.partition("?")
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(length))
        request = Request(
            method=self.command, path=path, query_string=query, headers=headers, body=body
        )
        # A client that died while sending leaves half a body, which could be a different refund.
        if len(body) == int(length) and (reply := self.server.answer(request)):
            self._send(reply)
        else:
            self.close_connection = True

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: `request_counts` and `writes` are the log."""

    def _send(self, reply: Reply) -> None:
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(reply.body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)
