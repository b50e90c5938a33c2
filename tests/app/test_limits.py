import json

import numpy as np
import pytest

from somlab.app.limits import MB, Limits
from somlab.app.schemas.points import pack_points
from somlab.core.errors import InputError


@pytest.mark.parametrize("name", Limits.model_fields)
def test_an_operator_can_change_each_limit(monkeypatch, name):
    monkeypatch.setenv(f"SOMLAB_{name.upper()}", "7")
    assert getattr(Limits.from_environment(), name) == 7


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("SOMLAB_MAX_ROW", "7", "no limit called max_row. The limits are: max-file-mb"),
        ("SOMLAB_MAX_ROWS", "many", "whole number above 0, not 'many'"),
        ("SOMLAB_MAX_CELLS", "0", "whole number above 0, not '0'"),
        ("SOMLAB_MAX_FILE_MB", "inf", "a number above 0, not 'inf'"),
    ],
)
def test_a_mistyped_limit_is_named(monkeypatch, variable, value, words):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=words):
        Limits.from_environment()


@pytest.mark.parametrize("max_cells", [2_000_000, 50_000_000])
def test_the_largest_table_that_loads_fits_in_a_request(max_cells):
    limits = Limits(max_cells=max_cells)
    bytes_a_cell = len(json.dumps(pack_points(np.ones((3_000, 10))))) / 30_000
    assert max_cells * bytes_a_cell < limits.max_request_mb * MB < limits.max_held_mb * MB
