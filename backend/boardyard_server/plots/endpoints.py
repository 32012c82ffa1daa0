from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Path, Response

from boardyard.wire.plots import Picture, PlotData, PlotEntry
from boardyard_server.web.binary import download_headers
from boardyard_server.web.dependencies import TheBackend
lazy from boardyard_server.plots import service

router = APIRouter(prefix="/experiments/{experiment_id}/plots", tags=["plots"])
Number = Annotated[int, Path(ge=1)]
_MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}
_PICTURE: dict[int | str, dict[str, Any]] = {200: {"content": {name: {} for name in _MEDIA_TYPES.values()}}}


@router.get("")
def list_plots(experiment_id: UUID, backend: TheBackend) -> list[PlotEntry]:
    """Those of the experiment's file or, if it has none, the lab's choice for the runs that have passed so far."""
    return service.entries(backend, experiment_id)


@router.get("/{number}", response_model=PlotData)
def get_plot(experiment_id: UUID, number: Number, backend: TheBackend) -> Response:
    (plot,) = service.plot_data(backend, experiment_id, number)
    return Response(plot.model_dump_json(), media_type="application/json")


@router.get("/{number}/{form}", responses=_PICTURE, response_class=Response)
def get_picture(experiment_id: UUID, number: Number, form: Picture, backend: TheBackend) -> Response:
    headers = download_headers(f"plot-{number}.{form}")
    return Response(service.drawn(backend, experiment_id, number, form), headers=headers, media_type=_MEDIA_TYPES[form])
