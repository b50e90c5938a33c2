"""Serving under a path prefix, whether or not the proxy in front strips it."""

from starlette.responses import RedirectResponse
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send


def route_path(scope: Scope) -> str:
    """The path without the prefix."""
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


class EitherPrefix:
    """uvicorn puts `root_path` before every path, so a prefix that the proxy kept comes twice."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (prefix := scope.get("root_path")) and self._is_doubled(scope, prefix):
            if route_path(scope) == prefix:  # Relative addresses need the closing slash.
                return await RedirectResponse(f"{prefix}/")(scope, receive, send)
            scope["path"] = route_path(scope)
        return await self.app(scope, receive, send)

    @staticmethod
    def _is_doubled(scope: Scope, prefix: str) -> bool:
        # The prefix may itself look like one of our routes, as /lessons does.
        return f"{route_path(scope)}/".startswith(f"{prefix}/") and all(
            route.matches(dict(scope))[0] == Match.NONE for route in scope["app"].routes
        )
