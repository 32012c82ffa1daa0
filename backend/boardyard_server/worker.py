"""The Celery app, for worker and beat. Each task can run twice, and the sweep finds again what the broker lost."""

from itertools import batched
from uuid import UUID

from boardyard_server.backend import Backend
from boardyard_server.blobs.garbage import collect_blobs
from boardyard_server.builds.builder import build_waiting
from boardyard_server.builds.service import collect_builds, unfinished
from boardyard_server.dispatch import SETTLED_AT_ONCE, Task, celery_app
from boardyard_server.events.log import forget_old
from boardyard_server.events.relay import relay
from boardyard_server.experiments.service import delete_expired
from boardyard_server.files.service import collect_files
from boardyard_server.imports.staging import collect_imports
from boardyard_server.imports.uploads import any_unread, read_uploads
from boardyard_server.runs.settling import overdue, settle, with_many_samples
from boardyard_server.schedules.turns import any_turn_due, take_due_turns
from boardyard_server.settings import Settings
from boardyard_server.traces.folding import merge_short_chunks
from boardyard_server.users.service import collect_tokens
from boardyard_server.web.keys import collect_keys
from boardyard_server.webhooks.deliveries import any_due
from boardyard_server.webhooks.sender import deliver_due

backend = Backend(Settings())
app = celery_app(backend.settings.broker_url)
app.conf.beat_schedule = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in (
        (Task.SWEEP.value, backend.settings.sweep_seconds),
        (Task.COLLECT.value, backend.settings.sweep_seconds * 6),
    )
}


@app.task(name=Task.SETTLE.value)
def settle_attempts(*attempts: str) -> None:
    """One with many samples gets a task of its own, so that it holds up no other."""
    ids = set(map(UUID, attempts))
    slow = with_many_samples(backend, ids) if len(ids) > 1 else set()
    for attempt_id in slow:
        settle_attempts.delay(str(attempt_id))
    settle(backend, *ids - slow)


@app.task(name=Task.MERGE.value)
def merge(trace_id: int) -> None:
    merge_short_chunks(backend, trace_id)


@app.task(name=Task.BUILD.value)
def build() -> None:
    build_waiting(backend)


@app.task(name=Task.IMPORT.value)
def import_uploads() -> None:
    read_uploads(backend)


@app.task(name=Task.DELIVER.value)
def deliver() -> None:
    deliver_due(backend)


@app.task(name=Task.SUBMIT_TIMED.value)
def submit_timed() -> None:
    take_due_turns(backend)


@app.task(name=Task.SWEEP.value)
def sweep() -> None:
    for some in batched(overdue(backend), SETTLED_AT_ONCE, strict=False):
        settle_attempts.delay(*map(str, some))
    if unfinished(backend):
        build.delay()
    if any_unread(backend):
        import_uploads.delay()
    if any_turn_due(backend):
        submit_timed.delay()
    relay(backend)
    if any_due(backend):
        deliver.delay()


@app.task(name=Task.COLLECT.value)
def collect() -> None:
    delete_expired(backend)
    collect_builds(backend)
    collect_imports(backend)
    with backend.transaction() as db:
        collect_tokens(db)
        collect_keys(db)
        collect_files(db)
    collect_blobs(backend)
    forget_old(backend)
