"""An experiment: one model for the file, the REST call and the SDK. Its docstrings are the schema's help."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticKnownError

from boardyard.documents.tree import Bare, Location, quote
from boardyard.documents.validation import describe
from boardyard.experiment import firmware
from boardyard.experiment.battery import Battery
from boardyard.experiment.cases import mistakes_in
from boardyard.experiment.checks import Checks
from boardyard.experiment.cooling import Cooldown, Temperature
from boardyard.experiment.fields import NULLABLE, Count, Hertz, Label, Seconds, Section, refuse
from boardyard.experiment.grid import BOARD, Grid
from boardyard.experiment.plots import Plots, plot_mistakes
from boardyard.experiment.regions import Region
from boardyard.experiment.repeats import Repeat, Until
from boardyard.experiment.roles import MOST_ROLES, Board, Boards, Role, RoleName, each_once, variable_of
from boardyard.experiment.rules import Params, Rules
from boardyard.experiment.workload import Workload

_MOST_REGIONS = _MOST_LABELS = 100


def key_of(role: str, *keys: str | int) -> list[str | int]:
    """Where a role's key is written. A plain experiment's one role is "", and has its keys at the top level."""
    return ["roles", role, *keys] if role else [*keys]


class Power(Section):
    """How the board's meter samples."""

    rate: Annotated[Hertz | None, NULLABLE] = None
    """Samples a second, such as 100kHz. Without it the meter uses its own rate."""


def _switch(value: object) -> object:
    if isinstance(value, dict | Power):
        return value
    word = str(value).lower() if isinstance(value, bool | Bare) else None
    if word not in ("true", "false", "on", "off", "yes", "no"):
        raise ValueError(f"must be false, true or {{rate: 100kHz}}, not {describe(value)}")
    return Power() if word in ("true", "on", "yes") else False


def _expects(script: str, name: str) -> bool:
    """Whether a shell script reads a variable that it does not set itself."""
    reads = re.search(rf"(?<!\\)\$\{{?{name}\b", script)
    return bool(reads) and not re.search(rf"\b{name}=|\b(for|read)\s[-\w ]{{0,100}}\b{name}\b", script)


class Experiment(Section):
    """A workload, and the grid of parameters that it runs with."""

    model_config = ConfigDict(json_schema_extra={"if": {"required": ["roles"]}, "else": {"required": ["workload"]}})

    name: Label
    """What lists and pages call the experiment."""
    labels: dict[Label, Label] = Field(default={}, max_length=_MOST_LABELS)
    """What tells it from the others of its name in a history, such as {commit: 3f2a1c}."""
    board: Boards = Board()
    """Which boards may take the runs. A list makes the board an axis of the grid."""
    roles: dict[RoleName, Role] = Field(
        default={}, max_length=MOST_ROLES, json_schema_extra={"additionalProperties": False}
    )
    """In place of workload: several boards that each run has at once, by the names of their roles."""
    workload: Annotated[Workload | None, NULLABLE] = Field(default=None, validate_default=True)
    """The files and commands."""
    params: Params = Field(default={})
    """Environment variables, with values exactly as typed. Each combination is one point of the grid."""
    exclude: Rules = Field(default=[])
    """Each rule takes from the grid the points that have these values, such as {level: 9, board: pi}."""
    include: Rules = Field(default=[])
    """Each rule adds a point to the grid, and gives its values."""
    repeat: Repeat = 1
    """How many runs each point of the grid gets. {until: 2%, max: 50} repeats until the interval is that tight."""
    warmup: Count = Field(default=0, ge=0, le=1_000_000_000)
    """How many more runs each point gets first. They are marked, and left out of medians and tables."""
    seed: Annotated[Annotated[Count, Field(ge=0, lt=2**53)] | None, NULLABLE] = None
    """Decides the order of the runs. Without it the lab draws one, and records it here."""
    cooldown: Cooldown = None
    """Before each run, the board rests for a time such as 30s, or until it is as cool as 45°C."""
    placement: Literal["one", "spread"] = "spread"
    """Whether the runs all stay on one board, or are spread evenly over like boards."""
    quiet: bool = False
    """Keeps other runs off the boards that share a host or a meter with this one's."""
    priority: Count = Field(default=0, ge=-100, le=100)
    """Among your own experiments, the one with the highest goes first."""
    deadline: Annotated[Seconds | None, NULLABLE] = None
    """Runs that have not started this long after the submission are cancelled."""
    after: Annotated[Label | None, NULLABLE] = None
    """The id or name of an experiment. This one starts when that one has passed, and gets its artifacts."""
    timeout: Seconds = 600.0
    """The longest that each of setup, run and teardown may take: 60s, 2 min, 1h30m, or seconds."""
    duration: Annotated[Seconds | None, NULLABLE] = None
    """The command or firmware is ended after this time, however silent it is, and has passed."""
    idle: Annotated[Seconds | None, NULLABLE] = None
    """How long to measure a baseline between setup and run. Its figures are those of the region idle."""
    battery: Annotated[Battery | None, NULLABLE] = None
    """A capacity, such as 2000mAh, 2000mAh at 3.7V or 7.4Wh. Summaries, checks and plots then know battery_life."""
    regions: dict[Label, Region] = Field(default={}, max_length=_MOST_REGIONS)
    """Regions by time or by a digital input of the meter, by their names."""
    power: Annotated[
        Annotated[Literal[False], Tag("off")] | Annotated[Power, Tag("on")],
        Discriminator(lambda value: "off" if value is False else "on"),
        BeforeValidator(_switch, json_schema_input_type=bool | Literal["on", "off", "yes", "no"] | Power),
    ] = Power()
    """false turns the board's meter off."""
    checks: Checks = Field(default=[])
    """Bounds on the figures. A check that does not pass is exit status 1."""
    plots: Plots = Field(default=[])
    """Pictures of the results. Without any, the lab chooses some."""

    @field_validator("board")
    @classmethod
    def _each_board_once(cls, board: Board | list[Board]) -> Board | list[Board]:
        each_once(board if isinstance(board, list) else [])
        return board

    @field_validator("workload")
    @classmethod
    def _workload_or_roles(cls, workload: Workload | None, info: ValidationInfo) -> Workload | None:
        if workload and info.data.get("roles"):
            raise ValueError('each of "roles" has its own; move it into a role')
        if not workload and info.data.get("roles") == {}:
            raise PydanticKnownError("missing")
        return workload

    @model_validator(mode="after")
    def _every_key_has_an_effect(self) -> Self:
        refuse([*self.grid.mistakes, *self._roles_at_odds(), *self._keys_at_odds(), *self._regions_at_odds()])
        return self

    @model_validator(mode="after")
    def _checks_and_plots_fit_the_grid(self) -> Self:
        refuse([*mistakes_in(self.checks, self.grid), *plot_mistakes(self.plots, self.grid)])
        return self

    @property
    def board_axis(self) -> list[Board]:
        """Empty unless `board` is a list."""
        return self.board if isinstance(self.board, list) else []

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.params, self.board_axis, self.include, self.exclude)

    @property
    def fewest_repeats(self) -> int:
        return self.repeat.min if isinstance(self.repeat, Until) else self.repeat

    @property
    def most_repeats(self) -> int:
        return self.repeat.max if isinstance(self.repeat, Until) else self.repeat

    @property
    def run_count(self) -> int:
        """At its submission. Adaptive repeats add more."""
        return self.grid.count * (self.warmup + self.fewest_repeats)

    def parts(self, lane: int = 0) -> dict[str, Role]:
        """The roles, each with the board that it has in this lane. A plain experiment has the one role ""."""
        board = self.board[lane] if isinstance(self.board, list) else self.board
        roles = {"": Role.model_construct(workload=self.workload)} if self.workload else self.roles
        return {
            name: role.model_copy(update={"board": board}) if role.board == Board() else role
            for name, role in roles.items()
        }

    @property
    def workloads(self) -> dict[str, Workload]:
        return {name: role.workload for name, role in self.parts().items()}

    def with_workloads(self, workloads: Mapping[str, Workload]) -> Self:
        if self.workload:
            return self.model_copy(update={"workload": workloads[""]})
        roles = {name: role.model_copy(update={"workload": workloads[name]}) for name, role in self.roles.items()}
        return self.model_copy(update={"roles": roles})

    def lasts(self, workload: Workload) -> float | None:
        """`duration`, wherever it was written."""
        return self.duration or workload.duration

    def _roles_at_odds(self) -> Iterator[tuple[Location, str]]:
        first: dict[str, str] = {}
        for name in self.roles:
            if (other := first.setdefault(variable_of(name), name)) != name:
                yield ["roles", name], f"its address would be in ${variable_of(name)}, as that of {quote(other)} is"
        if self.roles and all(role.service for role in self.roles.values()):
            yield ["roles"], 'every role is a service, so nothing would end a run; remove "service" from one'
        if self.roles and self.board != Board() and all(role.board != Board() for role in self.roles.values()):
            yield ["board"], "every role has a board of its own, so this would do nothing; remove one of them"

    def _keys_at_odds(self) -> Iterator[tuple[Location, str]]:
        workloads, names = self.workloads, self.grid.names
        if self.board_axis and BOARD in self.params:
            yield ["params", BOARD], 'the list under "board" is the axis of this name; choose another'
        for role, workload in workloads.items():
            key = key_of(role, "workload")
            if self.duration and workload.duration:
                yield ["duration"], f'it is under "{".".join(map(str, key))}" too; remove one'
            if workload.firmware and (mistake := firmware.mistake_in(workload.firmware, names)):
                yield [*key, "firmware"], mistake
            for name in names:
                if workload.build and _expects(workload.build, name):
                    yield [*key, "build"], f"it runs once for all points, so it gets no ${name}; build every variant"
        images = [workload.firmware for workload in workloads.values() if workload.firmware]
        if len(images) == len(workloads):
            for name in firmware.unused_by(images, names):
                message = f"firmware has no environment, so this would do nothing; use ${name} in its path"
                yield ["params", name] if self.params else ["include", 0, name], message
            if isinstance(self.cooldown, Temperature):
                yield ["cooldown"], "a board that takes firmware shows no temperature; give a time, such as 30s"
        if self.idle and images:
            yield ["idle"], "firmware has no idle time before it starts; give its quiet time as a region"
        elif self.idle and not self.power:
            yield ["idle"], 'a baseline needs the meter, which "power: false" turns off'
        if self.battery and not self.power:
            yield ["battery"], 'a battery\'s life needs the meter, which "power: false" turns off'

    def _regions_at_odds(self) -> Iterator[tuple[Location, str]]:
        ends = [(self.lasts(workload) or self.timeout, self.lasts(workload)) for workload in self.workloads.values()]
        end, lasts = max(ends, key=lambda pair: pair[0])
        late = f"the run is over by then: its {'duration' if lasts else 'timeout'} is {end:,.10g} s"
        for name, region in self.regions.items():
            if name == "idle" and self.idle:
                yield ["regions", name], 'the baseline of the key "idle" has this name; choose another'
            if region.pin and not self.power:
                yield ["regions", name, "pin"], 'a pin is read by the meter, which "power: false" turns off'
            if (region.start or 0) >= end:
                yield ["regions", name, "from"], late
            elif (region.stop or 0) > end:
                yield ["regions", name, "to"], late
