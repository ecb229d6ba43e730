"""Pages a list by a signed cursor, newest first."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode

from django.conf import settings
from django.core import signing
from pydantic import BaseModel, Field

from core.documents import Document
from core.errors import Invalid

T = TypeVar("T")


class PageQuery(Document):
    cursor: Annotated[str, Field(max_length=500)] | None = None
    limit: Annotated[int, Field(ge=1, le=200, strict=False)] = 100


class Page(BaseModel, Generic[T]):
    results: list[T]
    next: str | None


def position(path: str, query: PageQuery) -> Any:
    """Return where the last page ended, or None on the first."""
    try:
        return signing.loads(query.cursor, salt=path) if query.cursor else None
    except signing.BadSignature:
        raise Invalid("Use a cursor exactly as `next` gave it.", field="cursor") from None


def cut(
    path: str, query: PageQuery, rows: Sequence[T], *, key: Callable[[T], object]
) -> tuple[list[T], str | None]:
    """Given one row more than fits, return the page and the address of the next."""
    page = list(rows[: query.limit])
    if len(rows) <= query.limit:
        return page, None
    cursor = signing.dumps(key(page[-1]), salt=path)
    parameters = urlencode(
        {**query.model_dump(mode="json", exclude_unset=True, by_alias=True), "cursor": cursor}
    )
    return page, f"{settings.PUBLIC_URL}{path}?{parameters}"
