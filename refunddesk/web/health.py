"""Answers a load balancer or an orchestrator. Neither route needs a login, so neither says much."""

import logging
import time

from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, JsonResponse

from refunddesk.operations import storage

logger = logging.getLogger(__name__)

PROBE_SECONDS = 2

_migrated: set[str] = set()
_writable_at: dict[str, float] = {}


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})


def readyz(request: HttpRequest) -> JsonResponse:
    """Check the disk and the database. Requests are safe while Redis or the workers are down."""
    if faults := storage.folder_faults():
        return _no_room(faults[0])
    health, name = healthz(request), connection.settings_dict["NAME"]
    if health.status_code != 200:
        return health
    if name not in _migrated:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return JsonResponse({"status": "migrations pending"}, status=503)
        _migrated.add(name)
    # PostgreSQL is tried with a write, which anyone could otherwise ask for at any rate.
    if (
        connection.vendor == "sqlite"
        or time.monotonic() > _writable_at.get(name, 0) + PROBE_SECONDS
    ):
        if fault := storage.database_fault():
            return _no_room(fault)
        _writable_at[name] = time.monotonic()
    return health


def _no_room(fault: str) -> JsonResponse:
    logger.warning("Not ready: %s", fault)
    return JsonResponse({"status": "disk full or not writable"}, status=503)
