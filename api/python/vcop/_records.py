"""The plain values that the module hands out. Cycles are estimates, and 0 with timing off."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True)
class Diagnostic:
    """A warning, an error or a fault. Lines and columns count from 1, and are 0 where there is none."""

    name: str
    severity: Literal["warning", "error", "fault"]
    file: str
    line: int
    column: int
    message: str
    notes: tuple[str, ...] = ()
    text: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self.text


class Error(Exception):
    """A bad program, file, name, option or array. `diagnostics` has each cause."""

    def __init__(self, message: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


def refusal(name: str, message: str) -> Error:
    """An error that has no place in a file."""
    text = f"error: {message} [{name}]"
    return Error(text, [Diagnostic(name, "error", "", 0, 0, message, text=text)])


@dataclass(frozen=True)
class Command:
    """The sums over all runs of one command.

    `name` is its label, or else its kernel and its line. `cycles` is `overhead` plus the sum of `causes`.
    """

    name: str
    label: str
    file: str
    line: int
    kind: Literal["COMP", "TLU", "HIST"]
    runs: int
    iterations: int
    cycles: int
    overhead: int
    causes: dict[str, int]
    bottleneck: str
    engine: Literal["jit", "reference"]


@dataclass(frozen=True)
class Transfer:
    """The sums over all executions of one FETCH, DRAIN or DMA. With `software`, the scalar core does the copying."""

    name: str
    descriptors: int
    rows: int
    bytes: int
    ddr_bytes: int
    burst_bytes: int
    software: bool


@dataclass(frozen=True)
class Core:
    """One core's cycles: busy, lost because other cores used DDR, and spent waiting for them."""

    vcop_cycles: int
    dma_cycles: int
    sharing_cycles: int
    waiting_cycles: int


@dataclass(frozen=True)
class DdrCycles:
    """The cycles in which DDR had work; for two channels of DRAM, their mean. Without DRAM all are `data`."""

    data: int
    row_misses: int
    turning: int
    refresh: int


@dataclass(frozen=True)
class Profile:
    """Where the cycles of a run went. VCOP, DMA and cores overlap, so their cycles may add up to more than `cycles`."""

    cycles: int
    vcop_cycles: int
    dma_cycles: int
    switch_cycles: int
    ddr_bytes: int
    commands: list[Command]
    transfers: list[Transfer]
    cores: list[Core]
    ddr_cycles: DdrCycles
    software_cycles: int


@dataclass(frozen=True)
class Buffer:
    """A buffer, a frame or a view. `slack` is the bytes before and after it that its accesses may reach."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    memory: str
    is_input: bool
    is_output: bool
    slack: tuple[int, int]


@dataclass(frozen=True)
class DmaFigures:
    """What the timing of transfers assumes, in bytes and VCOP's cycles. None leaves a figure at its default."""

    channel_bytes: int | None = None
    channel_cycles: int | None = None
    ddr_bytes: int | None = None
    burst_bytes: int | None = None
    latency: int | None = None
    switch_cycles: int | None = None
    cpu_copy: int | None = None  # in MB/s
