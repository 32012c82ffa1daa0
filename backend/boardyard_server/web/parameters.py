"""A query parameter that an endpoint does not take is refused. A misspelt filter would otherwise select everything."""

from collections.abc import Callable

from fastapi import Depends
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Cookie, Header, Path
from fastapi.routing import APIRoute
from starlette.requests import HTTPConnection

from boardyard.documents.tree import quote
from boardyard.documents.validation import did_you_mean
from boardyard.errors import InputError
from boardyard_server.web.guard import is_open

_taken: dict[Callable[..., object], list[str]] = {}


def _names(route: APIRoute) -> list[str]:
    if route.endpoint not in _taken:
        fields = get_flat_params(route.dependant)
        # The fields of a model of parameters are not marked as the query's.
        _taken[route.endpoint] = [one.alias for one in fields if not isinstance(one.field_info, Path | Header | Cookie)]
    return _taken[route.endpoint]


async def _known(connection: HTTPConnection) -> None:
    """Open calls are exempt, as an OpenID provider adds parameters of its own."""
    scope = connection.scope
    if scope["type"] != "http" or not scope["query_string"] or is_open(scope["method"], scope["path"]):
        return
    names = _names(scope["route"])
    for name in connection.query_params:
        if name not in names:
            advice = did_you_mean(name, names) or f"; it takes {', '.join(names) or 'none'}"
            raise InputError(f"this call has no parameter {quote(name)}{advice}")


KnownParameters = Depends(_known)
