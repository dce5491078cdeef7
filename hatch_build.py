"""ONNX Runtime and OpenCC have no wheels for musl (Alpine), and no dependency marker tells musl from glibc."""

import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PlatformLibraries(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        is_musl = "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or "")
        build_data["dependencies"] += self.metadata.core.optional_dependencies["musl" if is_musl else "native"]
