from argparse import ArgumentParser
from typing import Any

from core.errors import Invalid
from core.models import Actor
from core.names import composed
from refunddesk.cli import arguments, base
from refunddesk.restores import suspensions


class Command(base.MerchantCommand):
    help = "After a restore: list whose access is suspended, and keep or remove it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        who = "people's emails or clients' names"
        arguments.add_list(parser, "--keep", metavar="NAME", help=f"{who}; they work again")
        arguments.add_list(parser, "--remove", metavar="NAME", help="they lose their roles or keys")
        parser.add_argument(
            "--keep-rest",
            action="store_true",
            help="keep all others too, except those known to have been changed",
        )

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        waiting = [each.actor for each in suspensions.suspended(by.merchant)]
        keep, remove = (_named(waiting, options[option] or []) for option in ("keep", "remove"))
        if keep & remove:
            raise Invalid("Name nobody after both --keep and --remove.")
        if options["keep_rest"]:
            keep |= {a.pk for a in waiting if a.suspension == Actor.Suspension.UNKNOWN} - remove
        if keep or remove:
            suspensions.decide(keep=keep, remove=remove, by=by)
            self.stdout.write(f"Kept {len(keep)}, and removed {len(remove)}.")
        left = suspensions.suspended(by.merchant)
        for each in left:
            actor = each.actor
            self.stdout.write(f"{actor.name} ({actor.kind}): {each.access}")
            self.stdout.write(f"  {actor.get_suspension_display()}.")
        self.stdout.write(
            "These can do nothing yet. Name them after --keep or --remove, or keep one admin, who"
            " can decide on the rest under Settings."
            if left
            else "Nobody is suspended."
        )
        if by.merchant.restore_unresumed:
            self.stdout.write("Sending stays halted until `refunddesk resume`.")


def _named(waiting: list[Actor], names: list[str]) -> set[int]:
    found = set()
    for name in names:
        fitting = [a for a in waiting if a.name == (name.lower() if a.user_id else composed(name))]
        if len(fitting) != 1:
            raise Invalid(f'"{name}" is not the name of one suspended person or client.')
        found.add(fitting[0].pk)
    return found
