from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.documents import about
from core.models import Actor
from core.tables.text import DEFAULT_ENCODING
from refunddesk.cli import arguments, base, output
from refunddesk.compliance.evidence_packs.build import build_pack
from refunddesk.compliance.evidence_packs.samples import read_ids
from refunddesk.compliance.evidence_packs.trace import FINDINGS


class Command(base.MerchantCommand):
    help = "Pack the evidence for a sample of refunds into one zip archive, for an auditor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("ids", nargs="*", metavar="ID", help="a gateway's refund id, or a case id")
        add("--file", type=Path, help="one id a line, or a CSV or XLSX with a column of them")
        arguments.add_encoding(parser, default=DEFAULT_ENCODING)
        add("--output", type=Path, metavar="FILE", help="by default, a dated file in this folder")
        arguments.add_json(parser)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        ids = list(options["ids"])
        if options["file"]:
            with about("--file"):
                ids += read_ids(options["file"], encoding=options["encoding"])
        download, counts = build_pack(ids, by=by)
        path = options["output"] or Path(download.name)
        output.write_file(download.pieces, path)
        if options["json"]:
            findings = {code: counts[code] for code in FINDINGS}
            self.report_json({"file": str(path), "findings": findings})
        else:
            told = (f"{title}: {counts[code]}." for code, title in FINDINGS.items() if counts[code])
            self.stdout.write(f"Wrote {path}. {' '.join(told)}")
