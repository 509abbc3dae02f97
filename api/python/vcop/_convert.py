"""From Python's and NumPy's values to those of the native module, and back. What does not fit raises Error."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._records import refusal

Path = Union[str, "os.PathLike[str]"]
IntegerArray = NDArray["np.integer[Any]"]
_Value = TypeVar("_Value")

INT64_MAX = 2**63 - 1
_ELEMENT_TYPES = {np.dtype(name): member for name, member in _native.ElementType.__members__.items()}


def integer(value: Any, what: str, least: int = -INT64_MAX - 1, most: int = INT64_MAX) -> int:
    """Accepts NumPy's integers too, but no float."""
    try:
        number = operator.index(value)
    except TypeError:
        raise refusal("usage", f"{what} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        raise refusal("usage", f"{what} must be {least} to {most}, not {number}")
    return number


def named(values: Mapping[str, _Value] | None, what: str) -> Mapping[str, _Value]:
    """None stands for an empty mapping."""
    if values is None:
        return {}
    if not isinstance(values, Mapping):
        raise refusal("usage", f"{what} must be a dict of names and values, not {type(values).__name__}")
    for name in values:
        if not isinstance(name, str):
            raise refusal("usage", f"the names of {what} must be strings, not {name!r}")
    return values


def integer_array(values: ArrayLike, what: str) -> IntegerArray:
    """A contiguous array of a type that the library has. It is `values` itself where that will do."""
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise refusal("value-type", f"{what} has masked elements; give them a value with filled()")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise refusal("shape-mismatch", f"{what} is not an array: {error}") from None
    if array.dtype.kind not in "biu":
        raise refusal("value-type", f"{what} must hold integers, not {array.dtype}; convert it with astype()")
    dtype = np.dtype(np.uint8) if array.dtype.kind == "b" else array.dtype.newbyteorder("=")
    if dtype == np.uint64:
        if array.size > 0 and int(array.max()) > INT64_MAX:
            raise refusal("value-range", f"{what} holds {array.max()}, which no buffer can")
        dtype = np.dtype(np.int64)
    return np.ascontiguousarray(array, dtype)


def to_native(values: ArrayLike, what: str) -> tuple[_native.ElementType, Sequence[int], IntegerArray]:
    array = integer_array(values, what)
    return _ELEMENT_TYPES[array.dtype], array.shape, array


def from_native(array: _native.Array) -> IntegerArray:
    """The result takes over the array's bytes."""
    exporter: Any = array
    return np.frombuffer(exporter, np.dtype(array.type.name)).reshape(array.shape)


def assembly_options(
    arguments: Mapping[str, ArrayLike] | None,
    include_folders: Iterable[Path],
    schedule: bool,
    cores: int | None,
    kernel: str | None = None,
    shapes: Mapping[str, int | Sequence[int]] | None = None,
    places: Mapping[str, str] | None = None,
) -> _native.AssemblyOptions:
    numbers: dict[str, int] = {}
    definitions: dict[str, str] = {}
    for name, value in named(arguments, "the arguments").items():
        what = f"the argument '{name}'"
        if isinstance(value, str):
            definitions[name] = value
        elif isinstance(value, (Sequence, np.ndarray)):
            array = integer_array(value, what)
            if array.size == 0:
                raise refusal("usage", f"{what} has no values")
            definitions[name] = ";".join(",".join(map(str, row)) for row in array.reshape(-1, array.shape[-1]))
        else:
            numbers[name] = integer(value, what)
    folders = [include_folders] if isinstance(include_folders, (str, os.PathLike)) else include_folders
    return _native.AssemblyOptions(
        arguments=numbers,
        include_folders=[os.fsencode(folder) for folder in folders],
        kernel=kernel,
        lists={},
        definitions=definitions,
        shapes={
            name: integer_array(shape, f"the shape of '{name}'").ravel().tolist()
            for name, shape in named(shapes, "the shapes").items()
        },
        places=dict(named(places, "the places")),
        schedule=schedule,
        cores=None if cores is None else integer(cores, "cores"),
    )
