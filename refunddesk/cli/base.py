"""Gives every command a ready database, a merchant, and errors in one plain line."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from core.errors import Invalid, Problem
from core.models import Actor, Merchant
from refunddesk.admin.merchants import operator
from refunddesk.cli import arguments, database


class Error(CommandError):
    """Ends a command with status 1. Django prints the name of the class before the message."""


class Command(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, allow_abbrev=False)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Problem as problem:
            raise Error(str(problem)) from None
        except OperationalError as error:
            cause = str(error).strip().splitlines()[0]
            raise Error(f"The database cannot be used: {cause}") from None
        except (UnicodeDecodeError, UnicodeEncodeError):  # the latter: stray bytes in an argument
            raise Error("This input is not UTF-8 text. Save it as UTF-8.") from None
        except OSError as error:
            raise Error(f"{error.filename or 'Error'}: {error.strerror}") from None

    def report_json(self, report: object) -> None:
        self.stdout.write(json.dumps(report, indent=2))

    def progress(self, *messages: str) -> None:
        for message in messages:
            self.stderr.write(message, style_func=str)


class MerchantCommand(Command):
    """Acts on one merchant, in the name of whoever runs the server."""

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        arguments.add_merchant(parser, "needed when there are several")
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        self.run(operator(one_merchant(options["merchant"])), options)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        raise NotImplementedError


def merchants(slug: str | None) -> list[Merchant]:
    """Return the merchant that is named, or else all. Exams' practice merchants are left out."""
    database.prepare()
    everyone = list(Merchant.objects.filter(practice=False).order_by("slug"))
    chosen = [merchant for merchant in everyone if slug in (None, merchant.slug)]
    if not chosen:
        names = ", ".join(merchant.slug for merchant in everyone)
        raise Invalid(f'There is no merchant "{slug}". There are: {names}.')
    return chosen


def one_merchant(slug: str | None) -> Merchant:
    first, *others = merchants(slug)
    if others:
        names = ", ".join(merchant.slug for merchant in (first, *others))
        raise Invalid(f"There are several merchants. Add --merchant with one of: {names}.")
    return first
