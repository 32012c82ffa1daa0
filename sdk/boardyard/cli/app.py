"""Finds the command that was asked for, imports only that one, and turns errors into an exit status."""

import io
import json
import pkgutil
import sys
from dataclasses import asdict
from typing import Annotated, Any, NoReturn
lazy from importlib.metadata import entry_points, version

import typer
from typer.core import TyperGroup

from boardyard.cli.terminal import ExitStatus, printable, tell
from boardyard.errors import AccessError, BoardyardError, InputError
lazy from boardyard.documents.validation import did_you_mean

_OWN = {
    "run": "boardyard.cli.submitting:run",
    "results": "boardyard.cli.experiments:results",
    "plots": "boardyard.cli.plots:plots",
    "summary": "boardyard.cli.summary:summary",
    "compare": "boardyard.cli.compare:compare",
    "history": "boardyard.cli.history:history",
    "export": "boardyard.cli.export:export",
    "tail": "boardyard.cli.tail:tail",
    "import": "boardyard.cli.imports:import_files",
    "rerun": "boardyard.cli.reproducing:rerun",
    "differences": "boardyard.cli.reproducing:differences",
    "logs": "boardyard.cli.runs:logs",
    "artifacts": "boardyard.cli.runs:artifacts",
    "experiments": "boardyard.cli.experiments:experiments",
    "queue": "boardyard.cli.queue:queue",
    "cancel": "boardyard.cli.experiments:cancel",
    "delete": "boardyard.cli.experiments:delete",
    "boards": "boardyard.cli.boards:boards",
    "reserve": "boardyard.cli.reservations:reserve",
    "reservations": "boardyard.cli.reservations:reservations",
    "extend": "boardyard.cli.reservations:extend",
    "release": "boardyard.cli.reservations:release",
    "console": "boardyard.cli.console:console",
    "power-cycle": "boardyard.cli.console:power_cycle",
    "board": "boardyard.cli.boards:app",
    "agents": "boardyard.cli.boards:agents",
    "cwl": "boardyard.cli.cwl:app",
    "schedule": "boardyard.cli.schedules:app",
    "webhook": "boardyard.cli.webhooks:app",
    "events": "boardyard.cli.events:events",
    "link": "boardyard.cli.lab:link",
    "login": "boardyard.cli.login:login",
    "logout": "boardyard.cli.login:logout",
    "password": "boardyard.cli.login:password",
    "users": "boardyard.cli.users:app",
    "audit": "boardyard.cli.users:audit",
    "token": "boardyard.cli.tokens:app",
}
# The server and the agent supply these as entry points, since the SDK imports neither. Their summaries are
# here so that `--help` need not import them.
_SUPPLIED = {
    "up": "Run a whole lab on this machine.",
    "agent": "Drive this host's boards for a lab.",
}
_LOOK: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None, "pretty_exceptions_enable": False}


def _command(name: str, target: Any, **options: Any) -> Any:
    if isinstance(target, typer.Typer):
        return typer.main.get_group(target)
    holder = typer.Typer(**_LOOK)
    holder.command(name, **options)(target)
    return typer.main.get_command(holder)


def _supplied(name: str) -> Any:
    return entry_points(group="boardyard.commands")[name].load()


class _LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [*_SUPPLIED, *_OWN]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in _SUPPLIED:
            return _command(cmd_name, lambda: None, help=_SUPPLIED[cmd_name])
        return _command(cmd_name, pkgutil.resolve_name(_OWN[cmd_name])) if cmd_name in _OWN else None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in _SUPPLIED:
            return args[0], _command(args[0], _supplied(args[0])), args[1:]
        if args[0] not in _OWN and not args[0].startswith("-"):
            ctx.fail(f'No such command "{args[0]}"{did_you_mean(args[0], self.list_commands(ctx))}')
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_LazyCommands, no_args_is_help=True, context_settings={"help_option_names": ["--help", "-h"]}, **_LOOK
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"boardyard {version('boardyard')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Run experiments on a farm of boards, and see what they cost in time and energy.

    The lab is found by BOARDYARD_URL and BOARDYARD_TOKEN, or else it is this machine's `boardyard up`, or that of
    `boardyard login`.
    """


def main() -> NoReturn:
    # httpx imports its own command line if it can, and with it Rich and Pygments: a third of our start-up.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(app(prog_name="boardyard", standalone_mode=False))
    except typer.Abort:
        sys.exit(ExitStatus.INTERRUPTED)
    except typer.TyperException as error:  # a mistake in the arguments
        error.show()  # type: ignore[attr-defined]
        _leave(error, ExitStatus.BAD_INPUT)
    except (BoardyardError, OSError) as error:
        for line in str(error).split("\n"):
            tell(printable(line))
        users_fault = isinstance(error, InputError | AccessError | OSError)
        _leave(error, ExitStatus.BAD_INPUT if users_fault else ExitStatus.NO_LAB)


def _leave(error: Exception, status: ExitStatus) -> NoReturn:
    if "--json" in sys.argv:  # the one document is then what the REST API would have answered
        problems = [asdict(problem) for problem in getattr(error, "problems", [])]
        message = error.format_message() if isinstance(error, typer.TyperException) else str(error)
        typer.echo(json.dumps({"message": message, "problems": problems}))
    sys.exit(status)
