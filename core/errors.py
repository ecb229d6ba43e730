"""Define expected failures, each with a stable code and words fit to show. All else is a bug."""


class Problem(Exception):
    code = "problem"

    def __init__(self, message: str, *, code: str | None = None, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.field = field

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class Invalid(Problem):
    """The input is wrong, and would be wrong if sent again."""

    code = "invalid"


class Forbidden(Problem):
    """The actor lacks the authority."""

    code = "forbidden"


class Conflict(Problem):
    """The input is well formed, but things no longer stand as it assumes."""

    code = "conflict"


class Unavailable(Problem):
    """Something that we depend on did not answer. The same input may work later."""

    code = "unavailable"
