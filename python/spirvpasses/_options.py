"""Keyword arguments, by the table of options that the tools have too."""

from __future__ import annotations

import difflib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TypeAlias

from . import _native
from ._devices import Device
from ._diagnostics import invalid_option

OptionValue: TypeAlias = bool | int | float | str | os.PathLike[str] | Device | Sequence[str | int] | None


@dataclass(frozen=True)
class Option:
    """One row of the table."""

    flag: str
    """Its name in the tools, without dashes in front."""
    form: str
    """`switch` takes a bool, `device` also a `Device`, `optional` a bool or a text, and `text` a text."""
    choices: tuple[str, ...]
    """Empty unless the text must be one of a few."""
    help: str


def _keyword(flag: str) -> str:
    return flag.replace("-", "_")


def _short(flag: str) -> str:
    return _keyword(flag).removeprefix("spirv_")


_ROWS = [
    (Option(row["name"], row["form"], tuple(row["choices"]), row["help"]), row["aliases"])
    for row in _native.option_table()
]
OPTIONS: Mapping[str, Option] = MappingProxyType({_short(option.flag): option for option, _ in _ROWS})
"""Every option, by its keyword."""
_BY_SPELLING = {**OPTIONS} | {_keyword(name): option for option, others in _ROWS for name in [*others, option.flag]}


def settings(options: Mapping[str, OptionValue]) -> list[tuple[str, str, str]]:
    """The keyword, the flag and the text of each option that is set."""
    found = [(keyword, _find(keyword), value) for keyword, value in options.items()]
    return [
        (keyword, *_spell(keyword, option, value))
        for keyword, option, value in found
        if value is not None and value not in ([], ()) and not (value is False and option.form == "optional")
    ]


def _find(keyword: str) -> Option:
    if option := _BY_SPELLING.get(_keyword(keyword)):
        return option
    close = difflib.get_close_matches(_short(keyword), OPTIONS, n=1)
    hint = f"did you mean '{close[0]}'?" if close else "spirvpasses.OPTIONS lists them"
    raise invalid_option(f"unknown option '{keyword}'; {hint}")


def _spell(keyword: str, option: Option, value: OptionValue) -> tuple[str, str]:
    match option.form, value:
        case "switch", bool():
            return option.flag, "true" if value else "false"
        case "optional", True:
            return option.flag, ""
        case "device", Device() as device:
            return "spirv-device-json", device.to_json()
        case ("switch", _) | (_, bool() | bytes()):
            pass
        case _, str() | int() | float():
            return option.flag, str(value)
        case _, os.PathLike() as path:
            return option.flag, os.fsdecode(path)
        case _, Sequence() as items:
            return option.flag, ",".join(map(str, items))
    wanted = "True or False" if option.form == "switch" else "a text, a number or a list"
    raise TypeError(f"the option {keyword} takes {wanted}, not {value!r}")
