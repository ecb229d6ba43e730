"""Runs the parts that it is given for `serve`: `python -m config.celery_main [worker] [beat]`.

Together they are one process, in which the worker keeps the sweep's time. Beat alone loads no
Django. Celery's own command is not used, since it holds an interactive shell in memory.
"""

import sys
from importlib import import_module

from config.celery import app
from core import logs


def main(parts: list[str]) -> int:
    if "worker" not in parts:
        logs.to_standard_error()
        import_module("config.beat")
        app.Beat(quiet=True).run()
        return 0
    import_module("django").setup()
    tasks = import_module("refunddesk.worker.celery_tasks")
    return int(tasks.run(app, sweeps_by_itself="beat" in parts))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
