"""Turns dates and categories into the numbers that the engine takes."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import TYPE_CHECKING, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine import InputError

if TYPE_CHECKING:
    from pandas import DataFrame


def is_frame(table: object) -> TypeGuard["DataFrame"]:
    return hasattr(table, "columns") and hasattr(table, "assign")


def _as_array(table: ArrayLike) -> ArrayLike:
    """NumPy would leave Python's and pandas' own dates and durations as objects."""
    if not isinstance(table, list | tuple | np.ndarray):
        return table
    array = np.asarray(table)
    for kind, dtype in [(date, "datetime64[us]"), (timedelta, "timedelta64[us]")]:
        if array.dtype == object and array.size > 0 and all(isinstance(cell, kind) for cell in array.flat):
            return array.astype(dtype)
    return array if array.dtype.kind in "Mm" else table


def date_columns(table: ArrayLike) -> list[int]:
    if is_frame(table):
        return [place for place, dtype in enumerate(table.dtypes) if dtype.kind == "M"]
    array = _as_array(table)
    return list(range(array.shape[-1])) if isinstance(array, np.ndarray) and array.dtype.kind == "M" else []


def with_dates_as_days(table: ArrayLike) -> ArrayLike:
    """Days, as the window counts them, in place of durations and of dates, which start at 1970-01-01."""
    if is_frame(table):
        timed = {name: dtype.kind for name, dtype in table.dtypes.items() if dtype.kind in "Mm"}
        frame = table.copy() if timed else table
        for name, kind in timed.items():
            frame[name] = with_dates_as_days(frame[name].to_numpy(dtype=f"{kind}8[us]"))
        return frame
    array = _as_array(table)
    if not isinstance(array, np.ndarray) or array.dtype.kind not in "Mm":
        return table
    return np.divide(array - np.zeros((), array.dtype), np.timedelta64(1, "D"))


def category_places(name: str, values: Iterable[object], categories: list[str]) -> NDArray[np.float64]:
    places = {category: place for place, category in enumerate(categories)}
    try:
        return np.array([places[str(value)] for value in values], dtype=np.float64)
    except KeyError as unknown:
        raise InputError(f"{unknown} is not a category of {name!r}, which has {', '.join(categories)}.") from None


def select_inputs(table: ArrayLike, categories: dict[str, list[str]]) -> ArrayLike:
    """A project's inputs, by name if the table has names and otherwise by position. Categories become places."""
    if is_frame(table) and any(isinstance(name, str) for name in table.columns):
        if missing := [name for name in categories if name not in table.columns]:
            raise InputError(f"The model needs the columns {list(categories)}, and X lacks {missing}.")
        table = with_dates_as_days(table[list(categories)])
    if not any(categories.values()):
        return with_dates_as_days(table)
    cells = np.array(table, dtype=object, ndmin=2)
    for column, (name, choices) in zip(cells.T, categories.items(), strict=False):
        if choices:
            column[:] = category_places(name, column, choices)
    return cells
