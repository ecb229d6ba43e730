"""Holds the web server: an event loop talks to callers, and threads run whole requests."""

COMMAND = (
    *("gunicorn", "config.asgi", "--worker-class=refunddesk.cli.server.worker.Worker"),
    *("--asgi-lifespan=off", "--log-level=warning", "--graceful-timeout=10", "--no-control-socket"),
    "--keep-alive=75",  # longer than a proxy's usual 60 seconds, so the proxy closes first
)
