"""The geometry of the pages' charts, as SVG paths. Each is 100 high, and is stretched to fit its place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isfinite

type Point = tuple[float, float]

HEIGHT = 100
BAR_WIDTH = 0.8
TALLEST_BAR = 0.55
"""Of the height, so that the line mostly runs above the bars."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def y(self, value: float) -> float:
        """From the top. A value that is off the scale lies on its edge."""
        share = (value - self.low) / ((self.high - self.low) or 1)
        return round(HEIGHT * (1 - min(max(share, 0), 1)), 1)

    def points(self, values: Iterable[float | None]) -> list[Point | None]:
        """One in the middle of each place, and None where there is no value."""
        return [
            (place + 0.5, self.y(value)) if value is not None and isfinite(value) else None
            for place, value in enumerate(values)
        ]


def bars(sizes: Sequence[float]) -> str:
    scale, margin = Scale(0, max(sizes) / TALLEST_BAR), (1 - BAR_WIDTH) / 2
    return "".join(
        f"M{place + margin:g} {HEIGHT}V{scale.y(size):g}h{BAR_WIDTH}V{HEIGHT}"
        for place, size in enumerate(sizes)
    )


def line(points: Iterable[Point | None]) -> str:
    """It passes over the gaps."""
    joined = "L".join(f"{point[0]:g} {point[1]:g}" for point in points if point)
    return joined and f"M{joined}"


def dots(points: Iterable[Point | None]) -> str:
    """Strokes of no length, whose round ends stay round however the chart is stretched."""
    return "".join(f"M{point[0]:g} {point[1]:g}h0" for point in points if point)
