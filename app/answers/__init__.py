"""What the API says, computed from a request. None of it needs a server."""
