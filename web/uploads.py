"""Uploaded files: refusing one that is too large before it is stored, and reading one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

V = TypeVar("V", bound=Callable[..., Any])

DEFAULT_MEGABYTES = 10
_FORM_BYTES = 64 * 1024  # what a browser sends around the file


def takes_megabytes(most: int) -> Callable[[V], V]:
    """Give a view another limit than the default. It goes above the other decorators."""

    def mark(view: V) -> V:
        vars(view)["megabytes"] = most
        return view

    return mark


class BodyLimit(MiddlewareMixin):
    """Django bounds every body but an uploaded file, which the CSRF check would spool whole."""

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        if request.content_type != "multipart/form-data" or request.path.startswith("/api/"):
            return None
        length = request.headers.get("Content-Length", "")
        megabytes = (int(length[:20]) - _FORM_BYTES) / 2**20 if length.isdecimal() else 0
        if megabytes > (most := getattr(view, "megabytes", DEFAULT_MEGABYTES)):
            return render(request, "413.html", {"megabytes": most}, status=413)
        if megabytes > DEFAULT_MEGABYTES and not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        return None


@contextmanager
def on_disk(upload: "UploadedFile[bytes]") -> Iterator[Path]:
    """The readers of tables take a path, and Django keeps a small upload in memory."""
    with NamedTemporaryFile() as file:
        file.writelines(upload.chunks())
        file.flush()
        yield Path(file.name)
