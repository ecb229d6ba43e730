from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from core.errors import Invalid
from core.models import Actor
from core.tables.text import printable
from refunddesk.cli import arguments, base, output
from refunddesk.compliance.customer_data.erase import erase_customer
from refunddesk.compliance.customer_data.export import export_customer, look_up
from refunddesk.compliance.customer_data.queries import Who


class Command(base.MerchantCommand):
    help = "Show what is held on a customer, export it, or erase their details for good."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("action", choices=("show", "export", "erase"), help="what to do")
        add("--email", help="give this, --customer or both")
        add("--customer", metavar="ID", help="the shop's or the gateway's id for them")
        add("--output", type=Path, metavar="FILE", help="by default, a dated file in this folder")
        add("--yes", action="store_true", help="needed to erase, which cannot be undone")
        arguments.add_json(parser)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        who = Who.read({name: options[name] for name in ("email", "customer")})
        held = look_up(who, by=by)
        counts = ", ".join(f"{name}: {count:,}" for name, count in held.counts.items())
        report: dict[str, Any] = {**held.counts, "left_aside": held.left_aside()}
        if options["action"] == "export":
            download = export_customer(who, by=by)
            report["file"] = str(options["output"] or download.name)
            output.write_file(download.pieces, Path(report["file"]))
            lines = [f"Wrote {report['file']} ({counts})."]
        elif options["action"] == "erase":
            if not options["yes"]:
                raise Invalid(f"This erases their details for good ({counts}). Add --yes to do it.")
            report["erasure"] = erase_customer(who, by=by).pk
            lines = [f"Erased their details, as {report['erasure']} ({counts})."]
        else:
            obstacles = held.obstacles()
            report["obstacles"] = [asdict(each) for each in obstacles]
            lines = [f"We hold {counts}.", *(f"{each.subject}: {each.why}" for each in obstacles)]
        lines += [f"Left aside, as it may be someone else: {x}" for x in report["left_aside"]]
        if options["json"]:
            self.report_json(report)
        else:
            self.stdout.write("\n".join(map(printable, lines)))
