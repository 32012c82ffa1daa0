"""The sizes past which a lab refuses."""

from pydantic import BaseModel, PositiveInt


class Limits(BaseModel, frozen=True, extra="forbid"):
    """Each is a setting of the server, such as `BOARDYARD_LIMITS__RUNS`. Agents and clients ask for them."""

    experiment_bytes: PositiveInt = 1_000_000
    experiment_nesting: PositiveInt = 32
    runs: PositiveInt = 100_000
    workload_bytes: PositiveInt = 20_000_000_000
    artifact_bytes: PositiveInt = 20_000_000_000
    import_bytes: PositiveInt = 20_000_000_000
    crate_bytes: PositiveInt = 100_000_000_000
    traces: PositiveInt = 1_000
    metrics: PositiveInt = 10_000
    regions: PositiveInt = 10_000_000
    log_bytes: PositiveInt = 256_000_000
