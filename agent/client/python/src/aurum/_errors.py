"""What is raised, and what is warned of."""

import inspect
import warnings
from typing import Any

from ._display import printable

Json = dict[str, Any]


class AurumError(Exception):
    """A call gave no answer. With `in_doubt`, a write may still take effect, and is safe to repeat."""

    in_doubt = False


class Unreachable(AurumError):
    """No agent answered, or the connection broke before the answer's end."""


class Refused(AurumError):
    """The agent said no. `code` is one of the API's error codes, and `message` is the cause."""

    def __init__(self, error: Json) -> None:
        super().__init__(error)
        self.code: str = error["code"]
        self.message: str = error["message"]
        self.line: int | None = error.get("line")
        self.column: int | None = error.get("column")
        self.suggestion: str | None = error.get("suggestion")
        self.excerpt: str | None = error.get("excerpt")
        self.in_doubt = error.get("in_doubt", False)

    def __str__(self) -> str:
        text = f"line {self.line}, column {self.column}: {self.message}" if self.line else self.message
        if self.suggestion:
            text += f"; {self.suggestion}"
        lines = f"{text} [{self.code}]\n{self.excerpt or ''}".splitlines()
        if self.code == "unauthorized":
            lines.append("Give a token in $AURUM_TOKEN or as token=. Where the site has sign-in, run 'aurumctl login'.")
        return "\n".join(map(printable, lines))


class AurumWarning(UserWarning):
    """Something to know before relying on an answer."""


class IncompleteWarning(AurumWarning):
    """A site took no part in the answer."""


class TruncatedWarning(AurumWarning):
    """The results stop at a limit."""


def cautions(answer: Json) -> list[AurumWarning]:
    """Say how an answer falls short."""
    found: list[AurumWarning] = []
    reasons = answer.get("warnings") or []
    if not answer["complete"]:
        lack = "the answer lacks " + ", ".join(answer["missing"]) if answer["missing"] else "the answer is incomplete"
        found.append(IncompleteWarning("; ".join([lack, *reasons])))
    if answer["truncated"]:
        total = f", of {answer['total']:,} in all" if "total" in answer else ""
        found.append(TruncatedWarning(f"the results stop at a limit{total}"))
    if answer["complete"]:
        found += map(AurumWarning, reasons)
    if problems := answer.get("problems"):
        first = problems[0]
        example = f"{first['table'] or first['source']}: {first['message']}"
        found.append(AurumWarning(f"problems in reading the sources: {len(problems)}, such as {example}"))
    if answer.get("proposal"):
        found.append(AurumWarning("the change waits for the site that curates its target"))
    return found


def warn(answer: Json) -> None:
    """Warn at the caller's line, each time: warnings.warn would keep quiet about the second partial answer of a loop."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    file, line = (frame.f_code.co_filename, frame.f_lineno) if frame else (__file__, 0)
    for caution in cautions(answer):
        warnings.warn_explicit(printable(str(caution)), type(caution), file, line)
