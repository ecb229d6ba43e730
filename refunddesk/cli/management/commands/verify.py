from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from core.documents import about
from core.errors import Invalid
from policies.wording import counted
from refunddesk.cli import arguments, base
from refunddesk.compliance import seals
from refunddesk.verification import CHECKS, verify


class Command(base.Command):
    help = "Check the books, the audit chain and the five promises."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_merchant(parser, "all of them by default")
        arguments.add_json(parser)
        arguments.add_list(parser, "--seal", type=Path, metavar="FILE", help="a seal that was kept")

    def handle(self, *args: Any, **options: Any) -> None:
        merchants = {each.slug: each for each in base.merchants(options["merchant"])}
        kept = [_read(path, list(merchants)) for path in options["seal"]]
        found = {slug: verify(merchant) for slug, merchant in merchants.items()}
        for seal in kept:
            found[seal.merchant] += seals.violations_of(seal, merchants[seal.merchant])
        rows = [{"merchant": slug, **asdict(v)} for slug in found for v in found[slug]]
        if options["json"]:
            report = {
                "ok": not rows,
                "merchants": [*found],
                "checks": [*CHECKS, *(["kept_seal"] if kept else [])],
                "violations": rows,
            }
            self.report_json(report)
        else:
            for slug, violations in found.items():
                for line in [*map(str, violations)] or [f"all {len(CHECKS)} checks passed."]:
                    self.stdout.write(f"{slug}: {line}")
            for seal in (seal for seal in kept if not found[seal.merchant]):
                self.stdout.write(f"{seal.merchant}: nothing has changed up to seal {seal.number}.")
        if rows:
            raise base.Error(f"Found {counted(len(rows), 'violation')}.")


def _read(path: Path, slugs: list[str]) -> seals.KeptSeal:
    with path.open("rb") as file, about(str(path)):
        seal = seals.read_seal(file.read(seals.MAX_SEAL_BYTES + 1))
        if seal.merchant not in slugs:
            raise Invalid(f'This seal is of "{seal.merchant}", not of {" or ".join(slugs)}.')
    return seal
