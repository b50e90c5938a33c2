"""The scene in a link's fragment: base64url of zlib-compressed JSON."""

import base64
import zlib
from typing import Any
from urllib.parse import unquote

from pydantic_core import from_json, to_json

from somlab.core.errors import InputError, LimitError

# The page makes links of up to 32,000 characters.
MAX_LINK_CHARACTERS = 100_000
MAX_UNPACKED_BYTES = 2_000_000

_DAMAGED = (
    "This link is cut off or damaged, so its scene cannot be read. "
    "Copy the whole link again, or ask for the scene as a file."
)
_TOO_LARGE = "This link holds more than a link may. Ask for the scene as a file."


def encode_link(document: Any) -> str:
    """The fragment, from its `#`, that holds a scene document."""
    packed = base64.urlsafe_b64encode(zlib.compress(to_json(document)))
    return f"#scene={packed.decode().rstrip('=')}"


def decode_link(link: str) -> Any:
    """The document in a whole link, or in what follows its `#scene=`."""
    return parse_unpacked(unpack_link(link))


def parse_unpacked(text: bytes) -> Any:
    try:
        return from_json(text)
    except ValueError:
        raise InputError(_DAMAGED) from None


def unpack_link(link: str) -> bytes:
    """The document's text, whose length tells what reading it will cost."""
    if len(link) > MAX_LINK_CHARACTERS:
        raise LimitError(_TOO_LARGE)
    # Mail programs wrap long links, and sentences end in a full stop. The decoder skips both, and
    # zlib's checksum tells whether what remains is whole.
    text = unquote(link.rpartition("#scene=")[2]).encode("ascii", "ignore")
    inflater = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(text + b"==")
        unpacked = inflater.decompress(packed, MAX_UNPACKED_BYTES)
    except (ValueError, zlib.error):
        raise InputError(_DAMAGED) from None
    if inflater.eof:
        return unpacked
    raise LimitError(_TOO_LARGE) if inflater.unconsumed_tail else InputError(_DAMAGED)
