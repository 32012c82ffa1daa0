"""Puts the C sources that the tool builds into its wheel and its sdist."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CarrySources(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        tool = Path(self.root, "tool")
        if version == "editable" or (tool / "transkernel/_sources").is_dir():  # An sdist has them already.
            return
        sys.path.insert(0, str(tool))
        from transkernel.building import SOURCES, sources

        package = "tool/transkernel" if self.target_name == "sdist" else "transkernel"
        build_data["force_include"] |= {str(sources() / name): f"{package}/_sources/{name}" for name in SOURCES}
