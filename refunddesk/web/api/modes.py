"""The query parameter that chooses between live and test money."""

from typing import Annotated

from pydantic import Field

from core.documents import Document
from core.modes import Mode

MODE_HELP = "Live money, test money or both. By default both while every gateway is a test."

ModeChoice = Annotated[Mode | None, Field(strict=False, description=MODE_HELP)]


class ModeQuery(Document):
    mode: ModeChoice = None
