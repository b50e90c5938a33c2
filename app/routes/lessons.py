"""The lessons' pages and pictures, and judging a challenge."""

from typing import Literal

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from somlab.app.costs.requests import PLANNING, scene_cost
from somlab.app.lessons import pictures
from somlab.app.lessons.lesson import Section
from somlab.app.lessons.reading import inline
from somlab.app.lessons.shelf import COURSE, Entry, lesson_files, open_lesson
from somlab.app.scene import Scene
from somlab.app.schemas.base import Schema
from somlab.app.schemas.requests import Index
from somlab.app.serving.lanes import lanes_of
from somlab.app.serving.responses import Computed
from somlab.app.serving.routing import api_router
from somlab.app.templating import render_page
from somlab.app.work import Work, total

router = api_router()

GONE = "The lesson has changed since this page was opened. Reload it."


class Attempt(Schema):
    lesson: str
    section: Index
    scene: Scene


def _entries(request: Request) -> list[Entry]:
    state = request.app.state
    return [open_lesson(path, state.limits) for path in lesson_files(state.lessons_folder).values()]


def _section(request: Request, name: str, number: int) -> Section:
    path = lesson_files(request.app.state.lessons_folder).get(name)
    lesson = open_lesson(path, request.app.state.limits).lesson if path else None
    if not lesson or not 0 <= number < len(lesson.sections):
        raise HTTPException(404, GONE)
    return lesson.sections[number]


@router.get("/lessons", include_in_schema=False)
@router.get("/lessons/", include_in_schema=False)
def index(request: Request) -> HTMLResponse:
    entries = _entries(request)
    course, added = entries[: len(COURSE)], entries[len(COURSE) :]
    return render_page(request, "lessons/index.html", page="lessons", course=course, added=added)


@router.get("/lessons/{name}", include_in_schema=False)
def lesson(name: str, request: Request) -> HTMLResponse:
    entries = _entries(request)
    entry = next((it for it in entries if it.name == name), None)
    if not entry or not entry.lesson:
        problem = entry.mistake if entry else f"There is no lesson called “{name}” here."
        page = render_page(request, "lessons/mistake.html", page="lessons", problem=problem)
        page.status_code = 422 if entry else 404
        return page
    following = (it for it in entries[entries.index(entry) + 1 :] if it.lesson)
    return render_page(
        request,
        "lessons/lesson.html",
        page="lessons",
        name=name,
        lesson=entry.lesson,
        place=f"Lesson {COURSE.index(name) + 1} of {len(COURSE)}" if name in COURSE else None,
        following=next(following, None),
        inline=inline,
    )


@router.get("/lessons/{name}/{number}/{moment}.svg", include_in_schema=False)
def picture(name: str, number: int, moment: Literal["start", "end"], request: Request) -> Response:
    section = _section(request, name, number)
    if not section.scene:
        raise HTTPException(404, GONE)
    if moment in section.pictures:
        return Response(section.pictures[moment], media_type="image/svg+xml")
    step = 0 if moment == "start" else None
    runs = pictures.outcomes(section.scene, step, request.app.state.limits)

    def draw() -> Work[Response]:
        section.pictures[moment] = yield from pictures.picture(runs)
        return Response(section.pictures[moment], media_type="image/svg+xml")

    return Computed(draw(), total(run.cost for run in runs))


@router.post("/api/challenge", responses={404: {"description": "There is no such challenge"}})
async def challenge(body: Attempt, request: Request) -> Response:
    """Whether a student's scene solves the challenge in a lesson's section, counted from 0."""
    section = await run_in_threadpool(_section, request, body.lesson, body.section)
    task, given, limits = section.challenge, section.scene, request.app.state.limits
    if not task or not given:
        raise HTTPException(404, GONE)
    reading = total([PLANNING, scene_cost(given), scene_cost(body.scene)])
    cost = await lanes_of(request).compute(
        lambda: reading if task.foul(given, body.scene) else task.cost(body.scene, limits), reading
    )
    return Computed(task.judge(given, body.scene, limits), cost)
