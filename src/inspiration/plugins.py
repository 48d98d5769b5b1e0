"""Packages in which each module is one named choice: methods, rewards and learners.

Adding a choice is adding a file, so it changes the key of no existing cell.
"""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

from inspiration.errors import InputError, unknown


@dataclass(frozen=True)
class Choices:
    kind: str
    package: str

    def names(self) -> list[str]:
        return list(self._names)

    @cached_property
    def _names(self) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self.package).__path__)
        return [module.name.replace("_", "-") for module in modules]

    def check(self, name: str) -> str:
        if name not in self.names():
            raise InputError(unknown(self.kind, name, self.names()))
        return name

    def module(self, name: str) -> str:
        return f"{self.package}.{name.replace('-', '_')}"

    def load(self, name: str) -> ModuleType:
        return importlib.import_module(self.module(self.check(name)))
