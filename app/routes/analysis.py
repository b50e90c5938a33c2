"""Looking closely: into one frame, or at the shape of the data."""

from typing import Any

from fastapi import Response

from somlab.app.answers.inspection import inspect_frame
from somlab.app.answers.prepared import PreparedData
from somlab.app.costs.requests import diagnosis_cost, inspection_cost
from somlab.app.schemas.data import DataRequest
from somlab.app.schemas.requests import InspectRequest
from somlab.app.serving.responses import Computed
from somlab.app.serving.routing import api_router
from somlab.core import diagnose

router = api_router()


@router.post("/api/inspect")
async def inspect(body: InspectRequest) -> Response:
    """One frame in depth: residuals, the update's terms, measures, maps and class scores."""
    return Computed(inspect_frame(body), inspection_cost(body))


@router.post("/api/diagnose")
async def diagnose_points(body: DataRequest) -> Response:
    """Whether the data are linear, quasilinear or nonlinear, and the start that suits them."""

    def compute() -> dict[str, Any]:
        data = PreparedData(body)
        diagnosis = diagnose(data.points)
        return diagnosis._asdict() | {"curve": data.in_original_units(diagnosis.curve)}

    return Computed(compute, diagnosis_cost(body))
