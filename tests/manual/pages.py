"""Finds the manual's pages, and the commands in their `sh` blocks."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands_of(page):
    """Yield each command whole, with its pipes and further lines, and without its comment."""
    for block in re.findall(r"```sh\n(.*?) *```", page.read_text(), re.DOTALL):
        command = ""
        for line in block.replace("\\\n", "").splitlines():
            command += re.sub(r"  +# .*", "", line) + "\n"
            if _is_whole(command):
                yield command.strip()
                command = ""
        assert not command, f"{page.name} leaves a command unfinished: {command}"


def _is_whole(command):
    try:
        return shlex.split(command)[-1:] != ["|"]
    except ValueError:  # a quotation is still open
        return False
