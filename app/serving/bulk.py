"""Large requests are passed, unread, to a second process that runs the same application.

Parsing megabytes of JSON, CSV or a workbook holds Python's interpreter lock for up to seconds, and
would freeze every drawing in the lecture hall. In a process of its own it holds up only its like,
and if it runs out of memory, the class carries on.
"""

import asyncio
import string
import subprocess
import sys
from collections import deque
from contextlib import closing, suppress
from functools import partial
from urllib.parse import quote

import h11
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from somlab.app.limits import MB, Limits
from somlab.app.serving.connection import while_connected
from somlab.app.serving.errors import refusal_for, unavailable
from somlab.app.serving.prefix import route_path

_PIECE_BYTES = 256_000
_OWN_HEADERS = (b"connection", b"date", b"transfer-encoding")


class BulkProcess:
    """The second process. It ends when its standard input closes, so it never outlives us."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._port: asyncio.Task[int] | None = None

    def start(self) -> asyncio.Task[int]:
        """Starts it unless it is running. The task gives its port once its kernels are warm."""
        if self._process is None or self._port is None or self._process.poll() is not None:
            self.stop()
            command = [sys.executable, "-P", "-m", "somlab.app.serving.bulk_server"]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._port = asyncio.create_task(asyncio.to_thread(self._read_port, self._process))
        return self._port

    async def port(self) -> int:
        return await asyncio.shield(self.start())

    @staticmethod
    def _read_port(process: subprocess.Popen[bytes]) -> int:
        """0 if the process ended first."""
        with suppress(ValueError):
            return int(process.stdout.readline()) if process.stdout else 0
        return 0

    def stop(self) -> None:
        if self._process:
            with self._process as process:
                process.kill()
            self._process = None


class ForwardBulk:
    def __init__(self, app: ASGIApp, bulk: BulkProcess, limits: Limits) -> None:
        self.app = app
        self.bulk = bulk
        self.limits = limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            return await self.app(scope, receive, send)
        try:
            pieces = deque([piece async for piece in Request(scope, receive).stream()])
        except (HTTPException, ClientDisconnect) as error:
            return await refusal_for(error)(scope, receive, send)

        async def receive_again() -> Message:
            if not pieces:
                return await receive()
            return {"type": "http.request", "body": pieces.popleft(), "more_body": bool(pieces)}

        if sum(map(len, pieces)) <= self.limits.max_inline_mb * MB:
            return await self.app(scope, receive_again, send)
        forward = partial(self._forward, scope, pieces, receive)
        return await while_connected(forward, receive, send, self.limits.max_stall_seconds)

    async def _forward(
        self, scope: Scope, pieces: deque[bytes], receive: Receive, send: Send
    ) -> None:
        has_begun = False

        async def send_and_note(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            if not (port := await self.bulk.port()):
                raise ConnectionError
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            with closing(writer):
                connection = h11.Connection(h11.CLIENT)
                await _write_request(connection, writer, scope, pieces)
                await _relay_response(connection, reader, send_and_note)
        except (OSError, h11.RemoteProtocolError):
            # An answer that has begun is left unfinished, which tells the client that it was cut.
            if not has_begun:
                error = unavailable("The part of the server that takes large data is restarting.")
                await refusal_for(error)(scope, receive, send)


async def _write_request(
    connection: h11.Connection, writer: asyncio.StreamWriter, scope: Scope, pieces: deque[bytes]
) -> None:
    query = quote(scope["query_string"], safe=string.punctuation)
    headers = [("host", "localhost"), ("content-length", str(sum(map(len, pieces))))]
    target = f"/{quote(route_path(scope).lstrip('/'))}?{query}"
    writer.write(connection.send(h11.Request(method="POST", target=target, headers=headers)))
    while pieces:
        writer.write(connection.send(h11.Data(pieces.popleft())))
        await writer.drain()


async def _relay_response(
    connection: h11.Connection, reader: asyncio.StreamReader, send: Send
) -> None:
    while True:
        match event := connection.next_event():
            case h11.Response():
                headers = [header for header in event.headers if header[0] not in _OWN_HEADERS]
                status = event.status_code
                await send({"type": "http.response.start", "status": status, "headers": headers})
            case h11.Data():
                await send(
                    {"type": "http.response.body", "body": bytes(event.data), "more_body": True}
                )
            case h11.EndOfMessage():
                return await send({"type": "http.response.body"})
            case h11.NEED_DATA:
                connection.receive_data(await reader.read(_PIECE_BYTES))
            case _:
                raise ConnectionError
