"""Small SVG charts whose colours come from the style sheet, so that they suit light and dark."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

WIDTH = 340
_TOP, _RIGHT, _BOTTOM = 10, 14, 38


class Mark(NamedTuple):
    tag: str
    attributes: dict[str, str | float]
    text: str = ""


@dataclass
class Chart:
    """Marks are placed in data units. `label` is the chart's text form."""

    label: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    height: int = 200
    left: int = 42
    width: int = WIDTH
    marks: list[Mark] = field(default_factory=list)

    def x(self, value: float) -> float:
        low, high = self.x_range
        return round(
            self.left + (value - low) / (high - low) * (self.width - self.left - _RIGHT), 1
        )

    def y(self, value: float) -> float:
        low, high = self.y_range
        return round(_TOP + (high - value) / (high - low) * (self.height - _TOP - _BOTTOM), 1)

    def line(self, style: str, points: Iterable[tuple[float, float]]) -> None:
        places = " ".join(f"{self.x(x)},{self.y(y)}" for x, y in points)
        self.marks.append(Mark("polyline", {"class": style, "points": places}))

    def dot(self, style: str, x: float, y: float, radius: float = 4) -> None:
        self.marks.append(
            Mark("circle", {"class": style, "cx": self.x(x), "cy": self.y(y), "r": radius})
        )

    def cross(self, style: str, x: float, y: float) -> None:
        path = f"M{self.x(x)} {self.y(y)}m-3-3l6 6m0-6l-6 6"
        self.marks.append(Mark("path", {"class": style, "d": path}))

    def bar(self, style: str, start: float, end: float, value: float) -> None:
        path = f"M{self.x(start)} {self.y(0)}V{self.y(value)}H{self.x(end)}V{self.y(0)}z"
        self.marks.append(Mark("path", {"class": style, "d": path}))

    def text(self, style: str, x: float, y: float, text: str) -> None:
        """Unlike the others, placed in pixels."""
        self.marks.append(Mark("text", {"class": style, "x": x, "y": y}, text))

    def x_axis(self, title: str, ticks: Mapping[float, str], *, grid: bool = True) -> None:
        for value, text in ticks.items():
            if grid:
                self.line("grid", [(value, y) for y in self.y_range])
            self.text("middle", self.x(value), self.height - _BOTTOM + 15, text)
        self.text("middle", self.x(sum(self.x_range) / 2), self.height - 5, title)

    def y_axis(self, ticks: Mapping[float, str], *, grid: bool = True) -> None:
        for value, text in ticks.items():
            if grid:
                self.line("grid", [(x, value) for x in self.x_range])
            self.text("end", self.left - 7, self.y(value) + 4, text)


def ticks(low: float, high: float, most: int = 6) -> dict[float, str]:
    """Round whole numbers between the two."""
    steps = (base * 10**power for power in range(9) for base in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= most)
    return {value: str(value) for value in range(-int(-low // step) * step, int(high) + 1, step)}
