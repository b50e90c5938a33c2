"""Working for a client only while it is there and reading."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from starlette.types import Message, Receive, Send


async def while_connected(
    respond: Callable[[Send], Coroutine[Any, Any, None]],
    receive: Receive,
    send: Send,
    stall_seconds: float,
) -> None:
    """Runs `respond(send)`, and cancels it if the client leaves, or stalls for that long."""

    async def send_in_time(message: Message) -> None:
        stalled = asyncio.get_running_loop().call_later(stall_seconds, responding.cancel)
        try:
            await send(message)
        finally:
            stalled.cancel()

    async def watch_client() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        responding.cancel()

    responding = asyncio.create_task(respond(send_in_time))
    watching = asyncio.create_task(watch_client())
    try:
        await asyncio.wait([responding])
    finally:
        responding.cancel()
        watching.cancel()
    if not responding.cancelled():
        responding.result()
