"""The process that `bulk.py` starts: the application on a loopback port, at low priority."""

import os
import signal
import socket
import sys
import threading


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    threading.Thread(target=_end_with_parent, daemon=True).start()

    import uvicorn

    from somlab.app.serving.startup import UVICORN_SETTINGS, create_worker

    app = create_worker(forwards_bulk=False)
    if sys.platform != "win32":
        os.nice(10)
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, **UVICORN_SETTINGS)).run([listener])


if __name__ == "__main__":
    main()
