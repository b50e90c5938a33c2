"""`python -m somlab.app`, for when the `somlab` script is not on the path."""

from somlab.app.cli import app

if __name__ == "__main__":
    app(prog_name="somlab")
