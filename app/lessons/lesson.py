"""A lesson once it has been read, and the test of all that it says."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from markupsafe import Markup

from somlab.app.lessons.challenges import Challenge
from somlab.app.lessons.checks import Check
from somlab.app.lessons.outcomes import varied
from somlab.app.limits import Limits
from somlab.app.scene import Scene
from somlab.app.work import finish
from somlab.core import InputError


class MistakeError(InputError):
    def __init__(self, file: str, line: int, cause: object) -> None:
        super().__init__(f"{file}, line {line}: {cause}")


@dataclass(frozen=True)
class Question:
    ask: str
    choices: list[str]
    answer: str


@dataclass
class Section:
    """What lies under one `##` heading. All that follows its question waits for the answer."""

    heading: Markup | None = None
    parts: list[Markup | Question | Challenge] = field(default_factory=list)
    claims: list[Check] = field(default_factory=list)
    scene: Scene | None = None
    fragment: str = ""
    is_cover: bool = False
    pictures: dict[str, str] = field(default_factory=dict)  # Each is drawn once.

    @property
    def question(self) -> Question | None:
        return next((part for part in self.parts if isinstance(part, Question)), None)

    @property
    def challenge(self) -> Challenge | None:
        return next((part for part in self.parts if isinstance(part, Challenge)), None)


@dataclass(frozen=True)
class Lesson:
    file: str
    title: str
    summary: str
    sections: list[Section]

    @property
    def cover(self) -> int | None:
        """The section whose scene stands for the lesson."""
        staged = [number for number, section in enumerate(self.sections) if section.scene]
        return min(staged, key=lambda number: not self.sections[number].is_cover, default=None)

    def untruths(self, limits: Limits) -> Iterator[MistakeError]:
        """Claims that fail, and challenges that are solved as given or not by their solution."""
        for section in self.sections:
            if not section.scene:
                continue
            for item in filter(None, [*section.claims, section.challenge]):
                try:
                    _verify(item, section.scene, limits)
                except InputError as error:
                    yield MistakeError(self.file, item.line, error)


def _verify(item: Check | Challenge, scene: Scene, limits: Limits) -> None:
    if isinstance(item, Check):
        if not (finding := finish(item.test(scene, limits))).holds:
            raise InputError(finding.text)
        return
    if finish(item.judge(scene, scene, limits))["solved"]:
        raise InputError("The challenge is solved before the student has changed anything.")
    if item.solution:
        verdict = finish(item.judge(scene, varied(scene, item.solution, limits), limits))
        misses = [goal["text"] for goal in verdict["goals"] if not goal["holds"]]
        if not verdict["solved"]:
            raise InputError(f"The solution fails. {verdict['foul'] or ' '.join(misses)}")
