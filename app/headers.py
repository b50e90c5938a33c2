"""The headers that let any course page embed the applet, and let nothing foreign run in it."""

from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# A sandboxed frame has an opaque origin, so even our own modules and answers cross origins.
CORS_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Retry-After, Content-Disposition",
}
_COMMON_HEADERS = {
    **CORS_HEADERS,
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob: data:; "
    "object-src 'none'; base-uri 'self'; form-action 'self'"
)
_EMBEDDABLE = ("embed", "lessons")


def route_path(scope: Scope) -> str:
    """The path without the prefix that a proxy serves us under."""
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


class ResponseHeaders:
    """Adds the headers above where a route has not set its own, and compresses downloads."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.compressing_app = GZipMiddleware(app, compresslevel=6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        is_embeddable = route_path(scope).lstrip("/").partition("/")[0] in _EMBEDDABLE
        policy = _POLICY if is_embeddable else f"{_POLICY}; frame-ancestors 'self'"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _COMMON_HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Content-Security-Policy", policy)
            await send(message)

        # Answers to a POST are streams or fresh numbers: gzip would only delay them.
        app = self.compressing_app if scope["method"] == "GET" else self.app
        return await app(scope, receive, send_with_headers)
