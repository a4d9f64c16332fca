"""Errors and warnings, with their places."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

from . import _native


@dataclass(frozen=True)
class Place:
    """Where in the input something is. What is not known is None."""

    input: str | None = None
    """The name of the input, where several are linked."""
    line: int | None = None
    """In an input that is text and cannot be parsed. It counts from 1, like the column."""
    column: int | None = None
    function: str | None = None
    demangled_function: str | None = None
    kernel: str | None = None
    """The first kernel that reaches the function, unless that is a kernel itself."""
    instruction: str | None = None
    source_file: str | None = None
    """In the front end's source, if the input has debug info."""
    source_line: int | None = None
    source_column: int | None = None
    word_offset: int | None = None
    """The distance from the start of a SPIR-V module."""


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning. `str` gives the message, the place and the help."""

    kind: str
    """`warning`, or the kind of an error, such as `needs-extension`."""
    message: str
    help: str | None = None
    extension: str | None = None
    """The SPIR-V extension that would let it through."""
    place: Place = Place()
    text: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self.text or self.message


class Error(Exception):
    """A translation has failed. The subclass is the kind of the first fault."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics
        """All faults that were found, in the input's order."""

    @property
    def place(self) -> Place:
        """Where the first fault is."""
        return self.diagnostics[0].place

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class InvalidOptionError(Error, ValueError):
    """An option or a triple is wrong."""


class InvalidInputError(Error, ValueError):
    """The input cannot be parsed, or breaks the rules of its format."""


class UnsupportedError(Error):
    """The input is valid, but the output language or the device cannot express it."""


class NeedsExtensionError(UnsupportedError):
    """The input needs an extension that is not enabled."""


class NeedsVersionError(UnsupportedError):
    """The input needs a later version than the one that was chosen."""


class LimitError(Error):
    """The input is past a documented limit."""


class InternalError(Error):
    """A bug in spirvpasses."""


class TranslationWarning(UserWarning):
    """A translation's warning, from a function whose result has no place for it."""


_CLASSES: dict[str, type[Error]] = {
    "invalid-option": InvalidOptionError,
    "invalid-input": InvalidInputError,
    "unsupported": UnsupportedError,
    "needs-extension": NeedsExtensionError,
    "needs-version": NeedsVersionError,
    "limit": LimitError,
    "internal": InternalError,
}
_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def invalid_option(message: str) -> InvalidOptionError:
    return InvalidOptionError((Diagnostic("invalid-option", message),))


def diagnostics_from(all_fields: Iterable[dict[str, Any]]) -> tuple[Diagnostic, ...]:
    return tuple(Diagnostic(**{**fields, "place": Place(**fields["place"])}) for fields in all_fields)


def call(native: Callable[_Parameters, _Result], *values: _Parameters.args, **named: _Parameters.kwargs) -> _Result:
    """Calls a function of `_native`, and raises its failure as an `Error`."""
    try:
        return native(*values, **named)
    except _native.Failure as failure:
        faults = diagnostics_from(failure.args[0])
    raise _CLASSES.get(faults[0].kind, Error)(faults)
