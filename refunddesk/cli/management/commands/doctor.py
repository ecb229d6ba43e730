from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.db import OperationalError, connection

from core.errors import Invalid
from policies.wording import counted
from refunddesk.cli import arguments, base, database, keys
from refunddesk.operations.doctor import CHECKS, Finding, check_folders


class Command(base.Command):
    help = "Check settings, disk, database, connections, worker and mail, and say what to fix."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_json(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        found = list(_examine())
        errors = sum(finding.level == "error" for _, finding in found)
        if options["json"]:
            rows = [{"check": name, **asdict(finding)} for name, finding in found]
            self.report_json({"ok": not errors, "findings": rows})
        else:
            for name, finding in found:
                self.stdout.write(f"{finding.level:8}{name:12}{finding.text}")
                if finding.fix:
                    self.stdout.write(f"{'':20}{finding.fix}")
        if errors:
            raise base.Error(f"Found {counted(errors, 'fault')}.")


def _examine() -> Iterator[tuple[str, Finding]]:
    yield from (("disk", finding) for finding in check_folders())
    try:
        database.prepare()
    except (OperationalError, OSError) as error:
        cause = str(error).strip().splitlines()[0]
        yield "database", Finding("error", cause, "Start it, or correct DATABASE_URL.")
        return
    except Invalid as problem:
        yield (
            "keys" if isinstance(problem, keys.WrongKeys) else "database",
            Finding("error", problem.message),
        )
        return
    name = connection.settings_dict["NAME"]
    yield "database", Finding("ok", f"{name} ({connection.display_name}) is up to date.")
    for name, check in CHECKS.items():
        yield from ((name, finding) for finding in check())
