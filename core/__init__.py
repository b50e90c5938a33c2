"""The mathematics and data. Knows nothing of HTTP, HTML or the terminal."""
