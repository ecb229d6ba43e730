"""From a policy's text to a `Policy`, or to one error that names the line, the key and the fix."""

import re

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from policies.document import Policy, suggest
from policies.outline import Path, read_outline

_KEYS = "Write keys and their values here, indented or as {{key: value}}."
_ADVICE = {
    "below": "{advice}",
    "value_error": "{error}",
    "missing": "This key is required. Add it.",
    "model_type": _KEYS,
    "dict_type": _KEYS,
    "mapping_type": _KEYS,
    "tuple_type": "Write a list, such as [first, second].",
    "too_short": "List at least {min_length}.",
    "bool_type": "Write true or false, without quotes.",
    "int_type": "Write a whole number, without a unit.",
    "greater_than_equal": "Use {ge} or more.",
    "less_than_equal": "Use {le:,} or less.",
    "string_type": "Write text here; put a number in quotes.",
    "string_too_short": "Write at least one character.",
    "string_too_long": "Use {max_length} characters at most.",
}


def read_policy(text: str) -> Policy:
    outline = read_outline(text.replace("\N{NO-BREAK SPACE}", " "))  # as pasted from a web page
    try:
        return Policy.model_validate(outline.value)
    except ValidationError as errors:
        first = errors.errors()[0]
        raise outline.fault(_path(first), _advice(first)) from None


def _path(error: ErrorDetails) -> Path:
    steps = (*error["loc"], *error.get("ctx", {}).get("below", ()))
    return tuple(step for step in steps if step != "[key]")


def _advice(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    if error["type"] == "literal_error":
        word = error["input"] if isinstance(error["input"], str) else ""
        return "Unknown value. " + suggest(word, re.findall(r"'(\w+)'", context["expected"]))
    if error["type"] in _ADVICE:
        return _ADVICE[error["type"]].format_map(context)
    return f"{error['msg']}."
