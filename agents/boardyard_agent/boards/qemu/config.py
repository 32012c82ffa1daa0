"""The keys of a `qemu` board."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ByteSize, Field, StringConstraints, model_validator

from boardyard.debian import PACKAGE_NAME
from boardyard.experiment.fields import Seconds

MIB = 1 << 20
_KEYS = {
    "virt": {"memory", "cores", "packages", "modules", "max_snapshots"},
    "mps2-an385": {"shift", "silence"},
}


def _fits_the_kernel(size: ByteSize) -> ByteSize:
    if not 128 * MIB <= size <= 3072 * MIB:
        raise ValueError("must be between 128 MiB and 3 GiB")
    return size


class QemuConfig(BaseModel, frozen=True, extra="forbid"):
    kind: Literal["qemu"] = "qemu"
    machine: Literal["virt", "mps2-an385"] = "virt"

    memory: Annotated[ByteSize, AfterValidator(_fits_the_kernel)] = ByteSize(512 * MIB)
    cores: Annotated[int, Field(ge=1, le=8)] = 1
    packages: list[Annotated[str, StringConstraints(pattern=PACKAGE_NAME)]] = []
    """Debian's, unpacked into the root with all that they depend on."""
    modules: list[Annotated[str, StringConstraints(pattern=r"^[\w-]+$")]] = []
    """The kernel's, loaded at boot."""
    max_snapshots: Annotated[int, Field(ge=0)] = 50

    shift: Annotated[int, Field(ge=0, le=10)] = 7
    """An instruction takes 2 to this power of emulated nanoseconds."""
    silence: Seconds = 60.0

    @model_validator(mode="after")
    def _keys_suit_the_machine(self) -> Self:
        for machine, keys in _KEYS.items():
            if machine != self.machine and (misplaced := sorted(keys & self.model_fields_set)):
                raise ValueError(f'"{misplaced[0]}" is for the machine {machine}, and this one is {self.machine}')
        return self
