"""The device that a module is compiled for."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import Any

from . import _native
from ._diagnostics import call


@dataclass(frozen=True, repr=False)
class Device:
    """What a device has, its limits, and the quirks of its driver. Pass it as the option `device`."""

    _description: str

    @staticmethod
    def names() -> tuple[str, ...]:
        """The names that `named` knows."""
        return tuple(_native.device_names())

    @classmethod
    def named(cls, name: str) -> Device:
        """A driver on any of its devices, such as `rusticl`, or the least that a version of OpenCL promises."""
        return cls(call(_native.named_device, name))

    @classmethod
    def load(cls, name_or_path: str | os.PathLike[str]) -> Device:
        """One of `names`, or else the description in a file."""
        return cls(call(_native.load_device, name_or_path))

    @classmethod
    def from_json(cls, description: str | bytes) -> Device:
        """Reads a description that `spirv-device` or `to_json` wrote."""
        return cls(call(_native.parse_device, description.encode() if isinstance(description, str) else description))

    def to_json(self) -> str:
        """The description, as `spirv-device` writes it."""
        return self._description

    @property
    def name(self) -> str:
        """What messages call the device."""
        return str(self._field("name"))

    @property
    def version(self) -> str:
        """The latest version of SPIR-V that the device reads, such as `1.4`."""
        return str(self._field("spirv-version"))

    @property
    def capabilities(self) -> frozenset[str]:
        """Its SPIR-V capabilities, such as `Float64`."""
        return frozenset(self._field("capabilities"))

    @property
    def extensions(self) -> frozenset[str]:
        """Its SPIR-V extensions."""
        return frozenset(self._field("extensions"))

    def _field(self, name: str) -> Any:
        return json.loads(self._description)[name]

    def __repr__(self) -> str:
        return f"<spirvpasses.Device {self.name!r}>"
