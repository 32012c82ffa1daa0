"""What `boardyard.connect` returns."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self
from uuid import UUID

from boardyard.client.answers import Historian
from boardyard.client.pages import items
from boardyard.client.run import Run
from boardyard.client.submission import Submission
from boardyard.client.transport import Transport, as_id
from boardyard.wire.lab import BoardStatus
lazy from boardyard.client.automation import Schedules, Webhooks
lazy from boardyard.client.crates import send_crate
lazy from boardyard.client.events import Events
lazy from boardyard.client.farm import Farm
lazy from boardyard.client.imports import import_files
lazy from boardyard.client.people import People
lazy from boardyard.client.recording import Recorder
lazy from boardyard.client.sending import send
lazy from boardyard.experiment.bundle import bundle
lazy from boardyard.experiment.model import Experiment
lazy from boardyard.experiment.pins import Pins
lazy from boardyard.limits import Limits
lazy from boardyard.readers.options import parse_options
lazy from boardyard.wire.exports import ExportFormat
lazy from boardyard.wire.people import NewToken, TokenInfo
lazy from boardyard.wire.queue import QueueEntry
lazy from boardyard.wire.reproducing import ImportedCrate
lazy from boardyard.wire.results import Progress


class Lab(Historian):
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.url = transport.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    @cached_property
    def limits(self) -> Limits:
        theirs = self._transport.get("/limits").json()
        return Limits(**{name: value for name, value in theirs.items() if name in Limits.model_fields})

    def submit(
        self,
        experiment: str | Path | Mapping[str, Any] | Experiment,
        set: Pins | None = None,
        *,
        key: str | None = None,
        baseline: str | None = None,
        labels: Mapping[str, str | int] | None = None,
    ) -> Submission:
        """Submit a file, a built-in experiment by its name, or a mapping. `set` pins parameters.

        For a day, submitting the same again with the same `key` gives the first submission.
        `baseline`, an experiment's id or name, stands in place of that of each check that has one.
        `labels`, such as its commit, join its own.
        """
        bundled = bundle(experiment, set, self.limits, baseline, labels)
        answer = send(self._transport, "/experiments", bundled, key, runs=False)
        return self.experiment(answer.json()["id"])

    @cached_property
    def schedules(self) -> Schedules:
        return Schedules(self._transport, lambda: self.limits)

    @cached_property
    def webhooks(self) -> Webhooks:
        return Webhooks(self._transport)

    def events(self, types: Sequence[str] = (), after: int | None = None, follow: bool = True) -> Events:
        """From now on, or after that id, where 0 is the oldest that is kept. Without `follow`, only those there are."""
        return Events(self._transport, types, after, follow)

    def record(self, name: str) -> Recorder:
        """A run that this program makes itself. Use it in a `with` block, at whose end it is durable."""
        return Recorder(self._transport, name)

    def import_files(
        self,
        *files: str | Path,
        name: str | None = None,
        labels: Mapping[str, str | int] | None = None,
        repeats: bool = False,
        progress: Callable[[int, int], None] | None = None,
        wait: bool = True,
        **options: object,
    ) -> Submission:
        """Store files of meters and tools as the runs of one experiment: all of them, or none.

        `options` are the fields of `boardyard.readers.options.Options`. With `repeats` the files are repeats of one
        measurement. `progress` is told the bytes that have been read, and those of all the files.
        """
        about: dict[str, object] = {"repeats": repeats} | ({} if name is None else {"name": name})
        about["labels"] = {key: str(value) for key, value in (labels or {}).items()}
        paths, most = list(map(Path, files)), self.limits.import_bytes
        experiment = import_files(self._transport, paths, parse_options(options), about, most, progress)
        return experiment.wait() if wait else experiment

    def import_crate(self, path: str | Path, progress: Callable[[int, int], None] | None = None) -> ImportedCrate:
        """Store an experiment that a lab exported as `crate`, whole and under its own id, or else nothing."""
        return send_crate(self._transport, Path(path), self.limits.crate_bytes, progress)

    def experiment(self, experiment_id: UUID | str) -> Submission:
        return Submission(self._transport, as_id(experiment_id, "an experiment"))

    def experiments(
        self,
        limit: int = 50,
        *,
        owner: str | None = None,
        state: str | None = None,
        name: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> list[Progress]:
        """Newest first. `since` and `until` bound the time of submission; one without a zone is local."""
        times = {key: at.astimezone().isoformat() for key, at in (("since", since), ("until", until)) if at}
        filters = {"owner": owner, "state": state, "name": name, **times}
        return list(items(self._transport, "/experiments", Progress, limit, **filters))

    def run(self, run_id: UUID | str) -> Run:
        return Run(self._transport, as_id(run_id, "a run"))

    def queue(self, owner: str | None = None, limit: int | None = None) -> list[QueueEntry]:
        """What waits and why, oldest first: one entry for each lane of each experiment."""
        return list(items(self._transport, "/queue", QueueEntry, limit, owner=owner))

    def boards(
        self,
        *,
        states: Sequence[str] = (),
        tags: Sequence[str] = (),
        agent: str | None = None,
        holder: str | None = None,
    ) -> list[BoardStatus]:
        """Those in any of the `states` that have all the `tags`."""
        found = self._transport.get("/boards", state=list(states), tag=list(tags), agent=agent, holder=holder)
        return list(map(BoardStatus.model_validate, found.json()))

    @cached_property
    def farm(self) -> Farm:
        return Farm(self._transport)

    def export_formats(self) -> list[ExportFormat]:
        return list(map(ExportFormat.model_validate, self._transport.get("/export-formats").json()))

    def sign_in_link(self) -> str:
        """It signs one browser in, within a day."""
        return str(self._transport.call("POST", "/signin-links").json()["url"])

    @property
    def people(self) -> People:
        return People(self._transport)

    def create_token(
        self,
        name: str,
        kind: Literal["api", "agent", "enrolment"] = "api",
        *,
        role: str | None = None,
        expires_in: float | Literal["never"] | None = None,
    ) -> NewToken:
        """`role` limits an API token. `expires_in` is in seconds; an API token's default is 90 days."""
        wanted = {"name": name, "kind": kind, "role": role, "expires_in": expires_in}
        return NewToken.model_validate_json(self._transport.call("POST", "/tokens", json=wanted).content)

    def tokens(self) -> list[TokenInfo]:
        """Your own, or for an admin everyone's."""
        return list(items(self._transport, "/tokens", TokenInfo))

    def revoke_token(self, token_id: UUID | str) -> None:
        self._transport.call("DELETE", f"/tokens/{as_id(token_id, 'a token')}")
