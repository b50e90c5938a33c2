"""Readiness. The server listens only once its kernels are warm, so any answer means ready."""

from fastapi import APIRouter

router = APIRouter()


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    return {"status": "ok"}
