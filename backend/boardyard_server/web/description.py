"""The OpenAPI document, with what FastAPI cannot see: bodies that endpoints read themselves, and the middleware."""

from typing import Any

from fastapi import FastAPI

from boardyard.experiment.model import Experiment
from boardyard.wire.automation import Event
from boardyard_server.web.guard import is_open
from boardyard_server.web.idempotency import HEADER, LONGEST_KEY, UPLOADS

_SCHEMAS = "#/components/schemas/"
_ERROR = {"application/json": {"schema": {"$ref": f"{_SCHEMAS}ErrorBody"}}}
_ERRORS = {
    "4XX": {"description": "The request is wrong, or not allowed.", "content": _ERROR},
    "5XX": {"description": "The lab failed, is away or is full.", "content": _ERROR},
}
_KEY = {
    "name": HEADER,
    "in": "header",
    "description": "For a day, the same request with the same key gets the first answer and is not done again.",
    "schema": {"type": "string", "minLength": 1, "maxLength": LONGEST_KEY},
}
_SEE_OTHER = {"description": f"A repeat under an {HEADER}, whose first answer is not kept. See `Location`."}


class DescribedApi(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            _complete(super().openapi())
        return super().openapi()


def _complete(document: dict[str, Any]) -> None:
    components = document["components"]
    for model in (Experiment, Event):
        schema = model.model_json_schema(ref_template=_SCHEMAS + "{model}")
        components["schemas"] = {**schema.pop("$defs", {}), model.__name__: schema, **components["schemas"]}
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            operation["responses"] |= _ERRORS  # FastAPI gives them the media type of the endpoint's own answer.
            if is_open(method.upper(), path):
                operation["security"] = []
            elif method == "post" and path not in UPLOADS:
                operation.setdefault("parameters", []).append(_KEY)
                if "201" in operation["responses"]:
                    operation["responses"]["303"] = _SEE_OTHER
