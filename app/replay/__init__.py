"""Runs as one HTML file that needs no server."""

from somlab.app.replay.fitted import Replay, replay

__all__ = ["Replay", "replay"]
