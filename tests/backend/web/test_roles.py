"""Every endpoint, called by every role."""

import re
from uuid import uuid4

import pytest
from fastapi.routing import iter_route_contexts
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from boardyard_server.app import create_app
from tests.backend.server import Server

AGENT = frozenset({"agent"})
ADMINS = frozenset({"admin"})
MEMBERS = ADMINS | {"member"}
VIEWERS = MEMBERS | {"viewer"}
ANYONE = VIEWERS | AGENT | {"stranger"}

# Who gets past the guard. Paths that start with a slash are under /api/v1, and those with `~` at the root.
ALLOWED = {
    "GET /health": ANYONE,
    "GET /limits": VIEWERS,
    "GET /openapi.json": VIEWERS,
    "GET /schema/experiment": VIEWERS,
    "GET ~/signin": ANYONE,
    "GET ~/{path}": VIEWERS,
    "WS /events": VIEWERS,
    # Experiments
    "POST /experiments": MEMBERS,
    "GET /experiments": VIEWERS,
    "GET /experiments/{experiment_id}": VIEWERS,
    "GET /experiments/{experiment_id}/runs": VIEWERS,
    "GET /experiments/{experiment_id}/latest": VIEWERS,
    "GET /experiments/{experiment_id}/progress": VIEWERS,
    "GET /experiments/{experiment_id}/definition": VIEWERS,
    "GET /experiments/{experiment_id}/queue": VIEWERS,
    "GET /experiments/{experiment_id}/summary": VIEWERS,
    "GET /experiments/{experiment_id}/comparison": VIEWERS,
    "GET /history": VIEWERS,
    "GET /queue": VIEWERS,
    "GET /experiments/{experiment_id}/builds": VIEWERS,
    "POST /experiments/{experiment_id}/cancel": MEMBERS,
    "DELETE /experiments/{experiment_id}": MEMBERS,
    "POST /experiments/{experiment_id}/rerun": MEMBERS,
    "GET /experiments/{experiment_id}/differences": VIEWERS,
    "POST /crates": MEMBERS,
    "GET /builds/{build_id}/log": VIEWERS,
    "GET /builtins": VIEWERS,
    "POST /drafts/check": MEMBERS,
    "POST /drafts/submit": MEMBERS,
    "GET /experiments/{experiment_id}/plots": VIEWERS,
    "GET /experiments/{experiment_id}/plots/{number}": VIEWERS,
    "GET /experiments/{experiment_id}/plots/{number}/{form}": VIEWERS,
    "GET /export-formats": VIEWERS,
    "GET /experiments/{experiment_id}/export": VIEWERS,
    # Runs
    "GET /runs/{run_id}/export": VIEWERS,
    "GET /runs/{run_id}": VIEWERS,
    "POST /runs/{run_id}/cancel": MEMBERS,
    "GET /runs/{run_id}/log": VIEWERS,
    "GET /runs/{run_id}/artifacts/{path}": VIEWERS,
    "GET /runs/{run_id}/regions": VIEWERS,
    "GET /runs/{run_id}/traces": VIEWERS,
    "GET /runs/{run_id}/trace/overview": VIEWERS,
    "GET /runs/{run_id}/trace/integral": VIEWERS,
    "GET /runs/{run_id}/trace/quantiles": VIEWERS,
    "GET /runs/{run_id}/trace/tail": VIEWERS,
    "GET /runs/{run_id}/trace/chunks": VIEWERS,
    "GET /runs/{run_id}/trace/samples": VIEWERS,
    "POST /recordings": MEMBERS,
    "POST /recordings/{attempt_id}/reports": MEMBERS,
    "POST /recordings/{attempt_id}/traces": MEMBERS,
    "POST /recordings/{attempt_id}/samples": MEMBERS,
    "POST /recordings/{attempt_id}/finish": MEMBERS,
    "POST /imports": MEMBERS,
    "POST /imports/staged": MEMBERS,
    "GET /imports/{import_id}": VIEWERS,
    "POST /imports/{import_id}/reports": MEMBERS,
    "POST /imports/{import_id}/commit": MEMBERS,
    "DELETE /imports/{import_id}": MEMBERS,
    "GET /runs/{run_id}/trace/bins": VIEWERS,
    # Files
    "POST /files": MEMBERS | AGENT,
    "POST /files/missing": MEMBERS,
    "GET /files/{sha256}": VIEWERS | AGENT,
    # Boards
    "GET /boards": VIEWERS,
    "WS /agents/connect": AGENT,
    "WS /agents/holds/{hold_id}": AGENT,
    "GET /agents": VIEWERS,
    "PUT /boards/{name}/mode": ADMINS,
    "PUT /agents/{name}/mode": ADMINS,
    "POST /boards/{name}/check": ADMINS,
    "DELETE /boards/{name}": ADMINS,
    "DELETE /agents/{name}": ADMINS,
    # Reservations
    "POST /reservations": MEMBERS,
    "GET /reservations": VIEWERS,
    "GET /reservations/{reservation_id}": VIEWERS,
    "PATCH /reservations/{reservation_id}": MEMBERS,
    "DELETE /reservations/{reservation_id}": MEMBERS,
    "POST /boards/{name}/power-cycle": MEMBERS,
    "WS /console": MEMBERS,
    # Automation
    "GET ~/metrics": VIEWERS,
    "GET /events/stream": VIEWERS,
    "POST /schedules": MEMBERS,
    "GET /schedules": VIEWERS,
    "GET /schedules/{schedule_id}": VIEWERS,
    "PATCH /schedules/{schedule_id}": MEMBERS,
    "DELETE /schedules/{schedule_id}": MEMBERS,
    "POST /webhooks": MEMBERS,
    "GET /webhooks": VIEWERS,
    "DELETE /webhooks/{webhook_id}": MEMBERS,
    "POST /webhooks/{webhook_id}/ping": MEMBERS,
    "GET /webhooks/{webhook_id}/deliveries": VIEWERS,
    "POST /webhooks/{webhook_id}/deliveries/{delivery_id}/retry": MEMBERS,
    # People
    "POST /session": ANYONE,
    "GET /session/ways": ANYONE,
    "POST /session/password": ANYONE,
    "POST /session/token": ANYONE,
    "POST /session/invitation": ANYONE,
    "POST /session/oidc": ANYONE,
    "GET /session/oidc/callback": ANYONE,
    "POST /agents/enrol": ANYONE,
    "PUT /password": VIEWERS,
    "GET /users": ADMINS,
    "POST /users": ADMINS,
    "PATCH /users/{name}": ADMINS,
    "POST /users/{name}/invitation": ADMINS,
    "GET /audit": ADMINS,
    "GET /session": VIEWERS,
    "DELETE /session": VIEWERS,
    "POST /signin-links": VIEWERS,
    "POST /tokens": VIEWERS,
    "GET /tokens": VIEWERS,
    "DELETE /tokens/{token_id}": VIEWERS,
}


def endpoints():
    for route in iter_route_contexts(create_app().routes):
        path = (
            route.path_format.removeprefix("/api/v1")
            if route.path_format.startswith("/api/")
            else f"~{route.path_format}"
        )
        yield from (f"{method} {path}" for method in getattr(route, "methods", None) or ["WS"] if method != "HEAD")


@pytest.fixture(scope="module")
def server(new_database, tmp_path_factory):
    with Server(new_database(), tmp_path_factory.mktemp("roles")) as running:
        yield running


def status(server, http, endpoint):
    """With ids that name nothing and no body, so that the call changes nothing that another one needs."""
    method, path = endpoint.split()
    path = re.sub(r"\{\w+}", str(uuid4()), path.replace("{sha256}", "0" * 64))
    url = server.url + (path[1:] if path.startswith("~") else f"/api/v1{path}")
    if method != "WS":
        with http.stream(method, url) as answer:
            return answer.status_code
    headers = {name: value for name, value in http.headers.items() if name == "authorization"}
    try:
        with connect(f"ws{url[4:]}?topic=boards", additional_headers=headers, proxy=None):
            return 101
    except InvalidStatus as refused:
        return refused.response.status_code


def test_the_table_has_every_endpoint_and_no_other():
    assert set(endpoints()) == ALLOWED.keys()


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_role_gets_in_where_the_table_says_and_nowhere_else(server, role):
    if role in VIEWERS:
        http = server.user(role)
    else:
        token = server.lab.create_token("bench", "agent").token if role == "agent" else None
        http = server.enter_context(server.client(token))

    answers = {endpoint: status(server, http, endpoint) for endpoint in ALLOWED}

    refusals = (401, 303) if role == "stranger" else (403,)
    assert {one for one, code in answers.items() if code in refusals} == {
        one for one, allowed in ALLOWED.items() if role not in allowed
    }
    assert {one: code for one, code in answers.items() if code >= 500} == {}
