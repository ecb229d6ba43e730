from argparse import ArgumentParser
from typing import Any, NoReturn

from django.conf import settings
from django.db import connection

from core.errors import Invalid
from refunddesk.admin.first_admin import link_token
from refunddesk.cli import arguments, base, database, ports, serve, supervisor


class Command(base.Command):
    help = "Migrate, then run the web server and the background work until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_host(parser)
        arguments.add_port(parser)
        parser.add_argument(
            "--workers",
            type=int,
            choices=range(1, 65),
            default=1,
            metavar="N",
            help="web processes; %(default)s by default",
        )
        arguments.add_list(
            parser, "--part", choices=serve.PARTS, help="with REDIS_URL, run only these"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["part"] and not settings.REDIS_URL:
            raise Invalid("Running in parts needs REDIS_URL.", field="--part")
        parts = options["part"] or serve.PARTS
        if "web" not in parts:
            database.prepare(upgrade=True)
            self.stdout.write(f"Running {' and '.join(parts)}.")
            self._supervise(serve.children(None, workers=0, parts=parts))
        with ports.listen(options["host"], options["port"]) as listener:
            database.prepare(upgrade=True)
            work = "Celery" if settings.REDIS_URL else "threads"
            self.stdout.write(f"Serving {settings.PUBLIC_URL}, with background work in {work}.")
            if token := link_token():
                self.stdout.write(f"Create the first admin: {settings.PUBLIC_URL}/setup/{token}/")
            self._supervise(serve.children(listener, workers=options["workers"], parts=parts))

    def _supervise(self, children: list[supervisor.Child]) -> NoReturn:
        self.stdout.flush()
        connection.close()
        supervisor.replace_this_process(children, grace_seconds=serve.grace_seconds())
