"""The structures and constants of transkernel.h, from the firmware's debugging information."""

from pathlib import Path

import numpy as np
from elftools.dwarf.die import DIE
from elftools.elf.elffile import ELFFile


class Layout:
    def __init__(self, firmware: Path) -> None:
        self.structures: dict[str, np.dtype[np.void]] = {}
        self.constants: dict[str, int] = {}
        self.enumerations: dict[str, dict[int, str]] = {}
        with firmware.open("rb") as file:
            units = (unit.get_top_DIE() for unit in ELFFile(file).get_dwarf_info().iter_CUs())
            for entry in next(unit for unit in units if _name(unit).endswith("entry.c")).iter_children():
                if entry.tag == "DW_TAG_structure_type":
                    self.structures[_name(entry)] = np.dtype(_type(entry))
                elif entry.tag == "DW_TAG_enumeration_type":
                    values = {_name(each): _value(each, "const_value") for each in entry.iter_children()}
                    self.constants |= values
                    self.enumerations[_name(entry)] = {value: name for name, value in values.items()}


def _value(entry: DIE, attribute: str) -> int:
    return int(entry.attributes[f"DW_AT_{attribute}"].value)


def _name(entry: DIE) -> str:
    return str(entry.attributes["DW_AT_name"].value.decode()) if "DW_AT_name" in entry.attributes else ""


def _type(entry: DIE) -> np.dtype:
    """Every number is taken as unsigned."""
    if entry.tag == "DW_TAG_structure_type":
        members = [member for member in entry.iter_children() if member.tag == "DW_TAG_member"]
        return np.dtype(
            {
                "names": [_name(member) for member in members],
                "formats": [_type(member) for member in members],
                "offsets": [_value(member, "data_member_location") for member in members],
                "itemsize": _value(entry, "byte_size"),
            }
        )
    if entry.tag == "DW_TAG_pointer_type":
        return np.dtype("<u4")
    if "DW_AT_byte_size" in entry.attributes:
        return np.dtype(f"<u{_value(entry, 'byte_size')}")
    inner = _type(entry.get_DIE_from_attribute("DW_AT_type"))
    if entry.tag == "DW_TAG_array_type":
        return np.dtype((inner, tuple(_value(each, "count") for each in entry.iter_children())))
    return inner
