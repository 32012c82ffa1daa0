"""What the lab makes of an experiment before it takes it: which boards it needs, and whether there are any."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from boardyard.architectures import Architecture
from boardyard.documents.tree import quote
from boardyard.documents.validation import did_you_mean
from boardyard.errors import InputError, Problem
from boardyard.experiment.load import from_mapping
from boardyard.experiment.model import Experiment, key_of
from boardyard.experiment.roles import Board
from boardyard.limits import Limits
from boardyard_server.experiments.crews import why_no_crew
from boardyard_server.experiments.tables import Use
from boardyard_server.scheduler.needs import Candidate, Needs, why_no_board
from boardyard_server.scheduler.reading import read_fleet
lazy from boardyard.building import manifest


@dataclass(frozen=True)
class Admitted:
    experiment: Experiment
    """With the default command or firmware of each built-in workload, where it gave none."""
    lanes: dict[int, dict[str, Needs]]
    """What each role needs, in each lane that the grid has a point in."""
    uses: dict[str, Use]


@dataclass(frozen=True)
class Built:
    """A built-in workload as an earlier experiment had it, whatever has become of its folder since."""

    use: Use
    targets: frozenset[Architecture]
    tags: Mapping[int, frozenset[str]]
    """By lane. They include those that its manifest asked for."""


def admit(db: Session, experiment: Experiment, limits: Limits, built: Mapping[str, Built] | None = None) -> Admitted:
    """Refuses one that the boards of the lab, online or not, could never take. `built` is by role."""
    boards, uses = list(read_fleet(db).boards.values()), {}
    used = sorted({point.lane for point in experiment.grid}) if experiment.board_axis else [0]
    lanes: dict[int, dict[str, Needs]] = {lane: {} for lane in used}
    for role, workload in experiment.workloads.items():
        if workload.use is None:
            needs = [_needs(experiment, lane, role, frozenset(Architecture), boards) for lane in used]
        elif built:
            kept, uses[role] = built[role], built[role].use
            needs = [_needs(experiment, lane, role, kept.targets, boards, kept.tags.get(lane, ())) for lane in used]
        else:
            built_in = manifest.workloads()
            if (folder := built_in.get(workload.use)) is None:
                advice = did_you_mean(workload.use, built_in) or f"; it has {', '.join(built_in) or 'none'}"
                raise _refusal(role, f"the lab has no built-in workload {quote(workload.use)}{advice}")
            experiment, needs = _with_built_in(experiment, used, role, manifest.load_manifest(folder), boards, limits)
            uses[role] = Use(workload=workload.use, content_hash=manifest.content_hash(folder))
        for lane, one in zip(used, needs, strict=True):
            lanes[lane][role] = one
    for lane, by_role in lanes.items():
        if message := why_no_crew(by_role, boards):
            raise InputError([Problem(_in_lane(experiment, lane, message), key="roles")])
    return Admitted(experiment, lanes, uses)


def problem_of(role: str, message: str, key: str) -> Problem:
    """`key` is as a plain experiment has it."""
    return Problem(f"the role {quote(role)}: {message}" if role else message, key=".".join(map(str, key_of(role, key))))


def _with_built_in(
    experiment: Experiment,
    lanes: Sequence[int],
    role: str,
    described: manifest.Manifest,
    boards: list[Candidate],
    limits: Limits,
) -> tuple[Experiment, list[Needs]]:
    name, refusals = quote(experiment.workloads[role].use), []
    for default in _defaults(experiment, role, described):
        try:
            whole = _completed(experiment, role, default, limits)
            needs = [_needs(whole, lane, role, frozenset(described.targets), boards) for lane in lanes]
        except InputError as error:
            refusals.append(error)
            continue
        if "firmware" in default and described.firmware_tags:
            needs = [one.model_copy(update={"tags": one.tags | set(described.firmware_tags)}) for one in needs]
            if not all(any(map(one.met_by, boards)) for one in needs):
                raise _refusal(
                    role,
                    f"the firmware of {name} is for boards tagged {', '.join(described.firmware_tags)}, "
                    "and none to choose from is; build its sources for your board, and name the image as the firmware",
                )
        return whole, needs
    raise refusals[0] if refusals else _refusal(role, f'{name} has no command of its own; add "run"')


def _defaults(experiment: Experiment, role: str, described: manifest.Manifest) -> list[dict[str, str]]:
    """The ways to complete a workload, of which the first that every lane could take is chosen."""
    part = experiment.parts()[role]
    if part.workload.run or part.workload.firmware:
        return [{}]
    ways = [{key: value} for key, value in (("run", described.run), ("firmware", described.firmware)) if value]
    return ways[::-1] if "bare-metal" in part.board.tags else ways


def _completed(experiment: Experiment, role: str, default: dict[str, str], limits: Limits) -> Experiment:
    if not default:
        return experiment
    written: dict[str, Any] = experiment.model_dump(mode="json")
    (written["roles"][role] if role else written)["workload"].update(default)
    return from_mapping(written, limits)


def _needs(
    experiment: Experiment,
    lane: int,
    role: str,
    targets: frozenset[Architecture],
    boards: list[Candidate],
    more_tags: Iterable[str] = (),
) -> Needs:
    part = experiment.parts(lane)[role]
    if not (architectures := targets & (part.workload.architectures or targets)):
        raise _refusal(role, f"it builds for {', '.join(sorted(targets))}, and the files are for none of these")
    needs = Needs(
        tags=frozenset(part.board.tags).union(more_tags),
        firmware=part.workload.firmware is not None,
        architectures=architectures,
        snapshots=bool(part.board.snapshot or part.board.save_snapshot),
        meter=any(region.pin for region in experiment.regions.values()),
    )
    if problem := why_no_board(needs, boards):
        raise InputError([_placed(problem, experiment, lane, role)])
    return needs


def _placed(problem: Problem, experiment: Experiment, lane: int, role: str) -> Problem:
    """At the key that caused it, which for a role's board may be the experiment's own, or one of its list."""
    key, shared = problem.key or "", not role or experiment.roles[role].board == Board()
    message = problem_of(role, problem.message, key).message
    if shared and experiment.board_axis:
        message = _in_lane(experiment, lane, message)
        key = f"board.{lane}{key.removeprefix('board')}" if key.startswith("board") else key
    own = key.startswith("workload") or (key.startswith("board") and not shared)
    return Problem(message, key=problem_of(role, "", key).key if own else key)


def _in_lane(experiment: Experiment, lane: int, message: str) -> str:
    return f"for the board {quote(experiment.board_axis[lane].label)}: {message}" if experiment.board_axis else message


def _refusal(role: str, message: str) -> InputError:
    return InputError([problem_of(role, message, "workload.use")])
