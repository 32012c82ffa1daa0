"""What holds for every experiment that a lab ran, and so must for one that it has just read from a crate."""

from uuid import UUID

from sqlalchemy.orm import Session

from boardyard.documents.tree import quote
from boardyard.errors import InputError
from boardyard.experiment import model
from boardyard.experiment.cases import Points, cases_of
from boardyard.experiment.fields import MOST_FILES
from boardyard.experiment.roles import MOST_ROLES
from boardyard.limits import Limits
from boardyard_server.analysis.checks.tables import Judgement
from boardyard_server.crates.layout import refusal
from boardyard_server.crates.records import BUILDS, BUILT_FILES, OF_AN_ATTEMPT
from boardyard_server.database.engine import binary_cursor
from boardyard_server.experiments.tables import Experiment

_MOST_TRIES = 21
_RUNS = "FROM runs AS run WHERE experiment_id = %(experiment)s"
_ATTEMPTS = f"FROM attempts AS it WHERE run_id IN (SELECT id {_RUNS})"
_COUNTED = ", ".join(f"count(*) FILTER (WHERE state = '{one}')" for one in ("passed", "failed", "broken", "cancelled"))
_FAULTS = {
    "its runs are not those that it counts": f"""SELECT FROM experiments WHERE id = %(experiment)s
        AND (passed, failed, broken, cancelled) <> (SELECT {_COUNTED} {_RUNS})""",
    "its runs are not numbered in order": f"SELECT {_RUNS} HAVING count(*) = 0 OR max(number) >= count(*)",
    "a run is not at a point of the grid": f"SELECT {_RUNS} AND (point >= %(points)s OR lane >= %(lanes)s)",
    "a run names an attempt that is not its own": f"""SELECT {_RUNS} AND attempt_id IS NOT NULL
        AND (SELECT run_id FROM attempts WHERE id = run.attempt_id) IS DISTINCT FROM run.id""",
    "an attempt names a try that is not its run's": f"""SELECT {_ATTEMPTS}
        AND (SELECT run_id FROM attempts WHERE id = it.crew) IS DISTINCT FROM run_id""",
    "it has two builds of a workload for one architecture": f"""SELECT FROM builds AS it WHERE {BUILDS.parent.among}
        GROUP BY workload, architecture HAVING count(*) > 1""",
    "an input is not among the workload's files": """SELECT FROM inputs AS it WHERE experiment_id = %(experiment)s
        AND (SELECT 1 FROM workload_files WHERE (experiment_id, sha256) = (it.experiment_id, it.sha256)) IS NULL""",
}
_TRACES = f"FROM traces AS it WHERE {OF_AN_ATTEMPT.among}"
_ARTIFACTS = f"FROM artifacts AS it WHERE {OF_AN_ATTEMPT.among}"


def check_rows(db: Session, experiment_id: UUID, definition: model.Experiment | None, limits: Limits) -> None:
    points, lanes = (definition.grid.count, len(definition.board_axis) or 1) if definition else (limits.runs, 1)
    given = {"experiment": experiment_id, "points": points, "lanes": lanes}

    def found(query: str) -> bool:
        return binary_cursor(db).execute(f"SELECT EXISTS ({query})", given).fetchone() == (True,)

    for fault, query in _FAULTS.items():
        if found(query):
            raise refusal(fault)
    for what, most, groups, amount in _bounds(limits):
        if found(f"SELECT {groups} HAVING {amount} > {most}"):
            raise InputError(f"the crate has more than this lab's limit of {most:,} {what}")
    uses = {role: use.workload for role, use in db.get_one(Experiment, experiment_id).uses.items()}
    if uses != {role: one.use for role, one in (definition.workloads if definition else {}).items() if one.use}:
        raise refusal("its built-in workloads are not those of its definition")
    if definition and (judgement := db.get(Judgement, experiment_id)) and judgement.baselines:
        _check_baselines(definition, judgement)


def _check_baselines(definition: model.Experiment, judgement: Judgement) -> None:
    """A rerun is judged against these copies."""
    points = Points.of(definition.grid)
    for check in definition.checks:
        copy = judgement.baselines.get(check.name)
        if copy and not len(copy["points"]) == len(copy["samples"]) == len(cases_of(check, points)):
            raise refusal(f"the baseline of the check {quote(check.name)} does not fit the grid")


def _bounds(limits: Limits) -> list[tuple[str, int, str, str]]:
    inputs = "FROM inputs WHERE experiment_id = %(experiment)s"
    built = f"FROM built_files AS it WHERE {BUILT_FILES.parent.among} GROUP BY build_id"
    by_kind = "GROUP BY attempt_id, region, starts_with(name, 'board:')"
    return [
        ("attempts in a run", _MOST_TRIES * MOST_ROLES, f"{_ATTEMPTS} GROUP BY run_id", "count(*)"),
        ("traces in a run", limits.traces, f"{_TRACES} {by_kind}", "count(*)"),
        ("regions in a run", limits.regions, f"{_TRACES} AND region GROUP BY attempt_id", "sum(sealed_count) / 2"),
        ("artifacts in a run", MOST_FILES, f"{_ARTIFACTS} GROUP BY attempt_id", "count(*)"),
        ("bytes of artifacts in a run", limits.artifact_bytes, f"{_ARTIFACTS} GROUP BY attempt_id", "sum(size)"),
        ("inputs", MOST_FILES, inputs, "count(*)"),
        ("bytes of inputs", limits.workload_bytes, inputs, "sum(size)"),
        ("files in a build", MOST_FILES, built, "count(*)"),
        ("bytes in a build", limits.workload_bytes, built, "sum(size)"),
    ]
