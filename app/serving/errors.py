"""Every failure leaves the server as `{"error": "a sentence"}`."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from somlab.app.serving.headers import CORS_HEADERS
from somlab.core.errors import InputError, LimitError

RETRY_AFTER_SECONDS = 2
OUR_FAULT = "The server failed on this request, through no fault of yours. Try other settings."

_STATUS_SENTENCES = {
    "Not Found": "There is nothing at this address.",
    "Method Not Allowed": "This address does not take that HTTP method.",
}


class Problem(BaseModel):
    """Why a request was refused, in a sentence for the person who made it."""

    error: str


def unavailable(cause: str) -> HTTPException:
    sentence = f"{cause} Try again in a few seconds."
    return HTTPException(503, sentence, {"Retry-After": str(RETRY_AFTER_SECONDS)})


def busy(what: str) -> HTTPException:
    return unavailable(f"The server is busy: it already holds its limit of {what}.")


def explain_invalid(problems: Sequence[Mapping[str, Any]]) -> InputError:
    """The most telling of pydantic's complaints, as a sentence."""
    for problem in problems:
        if isinstance(cause := problem.get("ctx", {}).get("error"), InputError):
            return cause

    problem = problems[0]
    names = [part for part in problem["loc"] if isinstance(part, str)]
    is_whole_body = names in ([], ["body"])
    if is_whole_body:
        return InputError("Send a JSON object, with the header Content-Type: application/json.")

    name = f"“{names[-1][:60]}”"
    if problem["type"] == "missing":
        return InputError(f"The request lacks {name}.")
    if problem["type"] == "extra_forbidden":
        return InputError(f"There is no setting called {name} here.")
    complaint = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if complaint.startswith("Input should"):
        wanted = complaint.removeprefix("Input ").partition(", unable to")[0].partition(", got")[0]
        return InputError(f"{name} {wanted}, not {reprlib.repr(problem['input'])}.")
    return InputError(f"{name} cannot be used: {complaint[0].lower()}{complaint[1:200]}.")


def _refusal(status: int, sentence: str, headers: Mapping[str, str] | None = None) -> Response:
    # A 500 is sent from outside the middleware, so it needs the CORS headers from here.
    return JSONResponse({"error": sentence}, status, {**CORS_HEADERS, **(headers or {})})


def refusal_for(error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = explain_invalid(error.errors())
    match error:
        case LimitError():
            return _refusal(413, str(error))
        case InputError():
            return _refusal(422, str(error))
        case HTTPException():
            sentence = _STATUS_SENTENCES.get(error.detail, error.detail)
            return _refusal(error.status_code, sentence, error.headers)
        case ClientDisconnect():
            return _refusal(400, "The request was cut off.")
        case _:
            return _refusal(500, OUR_FAULT)


def answer_errors_in_sentences(app: FastAPI) -> None:
    async def answer(_request: Request, error: Exception) -> Response:
        return refusal_for(error)

    for kind in (InputError, RequestValidationError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, answer)
