"""The page's display geometry, against plain NumPy."""

import numpy as np
import pytest


def call(applet, module, name, *arguments):
    imported = f"(await import('./static/js/{module}.js'))"
    return applet.read(f"{imported}.{name}(...argument)", list(arguments))


def area(cell):
    x, y = np.transpose(cell) if len(cell) else np.zeros((2, 1))
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def test_voronoi_cells_tile_the_pane_and_hold_only_their_nearest_places(applet):
    box = {"left": 10, "top": 20, "width": 300, "height": 200}
    random = np.random.default_rng(0)
    for sites in (
        random.uniform(-50, 350, (60, 2)),
        random.integers(1, 5, (30, 2)) * 50.0,  # Coincident nodes, and corners on bisectors.
        np.linspace((0, 0), (300, 100), 9),
        np.array([[40.0, 40.0]]),
    ):
        cells = call(applet, "draw/voronoi", "voronoiCells", sites.tolist(), box)
        assert sum(map(area, cells)) == pytest.approx(300 * 200)
        for index, cell in enumerate(cells):
            if area(cell) > 1e-6:
                assert np.linalg.norm(sites - np.mean(cell, axis=0), axis=1).argmin() == index


def test_ticks_and_figures_are_round_at_any_scale(applet):
    assert call(applet, "draw/viewport", "ticks", -0.05, 0.33, 4) == [0, 0.1, 0.2, 0.3]
    assert call(applet, "draw/viewport", "ticks", 1e9, 1e9 + 4, 2) == [1e9, 1e9 + 2, 1e9 + 4]
    assert call(applet, "draw/viewport", "ticks", 3, 3, 5) == []
    shares = [0, 0.0507, 0.000123, 1]
    percents = [call(applet, "format", "percent", share).split()[0] for share in shares]
    assert percents == ["0.00", "5.07", "0.012", "100.00"]
