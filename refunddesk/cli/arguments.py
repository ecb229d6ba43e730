"""Declares the options that several commands have, so that each is spelt and read one way."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from core.documents import about
from core.modes import Mode
from core.money import Money
from core.tables.numbers import MARKS
from core.tables.times import ORDERS
from policies.parser import MAX_CHARACTERS


def add_mode(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--mode",
        choices=Mode.values,
        help="live money, test money or both; by default both while every gateway is a test",
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="report as JSON")


def add_merchant(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument("--merchant", metavar="SLUG", help=meaning)


def add_client(parser: ArgumentParser) -> None:
    parser.add_argument("name", help="the client's name")


def add_defaulted(
    parser: ArgumentParser, option: str, default: int | str, meaning: str, *, metavar: str = "N"
) -> None:
    """Add an option of its default's type, whose help ends by naming that default."""
    text = f"{meaning}; %(default)s by default".removeprefix("; ")
    parser.add_argument(option, type=type(default), default=default, metavar=metavar, help=text)


def add_list(parser: ArgumentParser, option: str, **kwargs: Any) -> None:
    """Add an option that can be repeated, or given several values."""
    if choices := kwargs.get("choices"):  # or the usage line would list them twice
        kwargs["help"] += f": {', '.join(choices)}"
    kwargs.setdefault("metavar", option.removeprefix("--").upper())
    parser.add_argument(option, action="extend", nargs="+", default=[], **kwargs)


def add_amounts(parser: ArgumentParser, option: str, meaning: str) -> None:
    text = f'{meaning}, such as "200.00 USD"; once per currency'
    parser.add_argument(option, action="append", default=[], metavar="AMOUNT", help=text)


def amounts(texts: Sequence[str], option: str) -> list[Money]:
    with about(option):
        return [Money.parse(text) for text in texts]


def add_encoding(parser: ArgumentParser, *, default: str | None) -> None:
    parser.add_argument(
        "--encoding", default=default, metavar="NAME", help="such as cp1252; UTF-8 by default"
    )


def add_notation(parser: ArgumentParser) -> None:
    parser.add_argument("--date-order", choices=ORDERS, help="settles dates such as 01/02/2026")
    parser.add_argument("--decimal-mark", choices=MARKS, help="settles numbers such as 1,250")


def add_host(parser: ArgumentParser) -> None:
    add_defaulted(parser, "--host", "127.0.0.1", "to listen on", metavar="HOST")


def add_port(parser: ArgumentParser, *, default: int = 8000) -> None:
    text = "%(default)s by default; 0 takes any that is free"
    parser.add_argument("--port", type=_port, default=default, metavar="N", help=text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def policy_text(path: Path) -> str:
    """Read a policy file. Of a huge one, read just enough for the policy reader to refuse it."""
    with path.open(encoding="utf-8-sig") as file:
        return file.read(MAX_CHARACTERS + 1)
