"""Tables out: the points or the nodes of a frame, as CSV."""

from fastapi import Response

from somlab.app.answers.export import export_text
from somlab.app.costs.requests import export_cost
from somlab.app.schemas.export import ExportRequest
from somlab.app.serving.responses import Computed
from somlab.app.serving.routing import api_router
from somlab.core.tables.export import encode_csv

router = api_router()


@router.post("/api/export", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export(body: ExportRequest) -> Response:
    """Points with their label, node and position along the curve; or the nodes."""

    def answer() -> Response:
        kind, media_type = (
            ("csv", "csv") if body.separator == "," else ("tsv", "tab-separated-values")
        )
        return Response(
            encode_csv(export_text(body)),
            media_type=f"text/{media_type}",
            headers={"Content-Disposition": f'attachment; filename="{body.what}.{kind}"'},
        )

    return Computed(answer, export_cost(body))
