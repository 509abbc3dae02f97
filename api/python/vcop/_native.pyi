"""The types of module.cpp."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from ._records import Buffer, Diagnostic, Profile

version: str
installed_programs: str

class ElementType:
    __members__: ClassVar[dict[str, ElementType]]
    @property
    def name(self) -> str: ...

_ArrayParts = tuple[ElementType, Sequence[int], NDArray[Any]]

class Array:
    @property
    def type(self) -> ElementType: ...
    @property
    def shape(self) -> list[int]: ...

class Engine:
    __members__: ClassVar[dict[str, Engine]]

class AssemblyOptions:
    def __init__(
        self,
        arguments: Mapping[str, int],
        include_folders: Sequence[bytes],
        kernel: str | None,
        lists: Mapping[str, Sequence[int]],
        definitions: Mapping[str, str],
        shapes: Mapping[str, Sequence[int]],
        places: Mapping[str, str],
        schedule: bool,
        cores: int | None,
    ) -> None: ...

class DmaFigures:
    def __init__(
        self,
        channel_bytes: int | None,
        channel_cycles: int | None,
        ddr_bytes: int | None,
        burst_bytes: int | None,
        latency: int | None,
        switch_cycles: int | None,
        cpu_copy: int | None,
    ) -> None: ...

class RunOptions:
    def __init__(
        self,
        engine: Engine,
        timing: bool,
        check: bool,
        single_buffer: bool,
        fill: int,
        max_iterations: int,
        random_fill: int | None,
        dma: DmaFigures,
        extra_warnings: Sequence[str],
        probes: Sequence[str],
        dram: str | None,
        dram_channels: int,
        clock_mhz: float,
        threads: int,
    ) -> None: ...

class Result:
    def finished(self) -> bool: ...
    def read(self, name: str, /) -> Array: ...
    def cycles(self) -> int | None: ...
    def host_seconds(self) -> float: ...
    def diagnostics(self) -> list[Diagnostic]: ...
    def buffers(self) -> list[Buffer]: ...
    def profile(self) -> Profile: ...
    def differences(self, name: str, expected: _ArrayParts, tolerance: int, /) -> str: ...
    def unordered_differences(self, name: str, expected: _ArrayParts, /) -> str: ...

class Program:
    def warnings(self) -> list[Diagnostic]: ...
    def run(self, inputs: Mapping[str, _ArrayParts], options: RunOptions, /) -> Result: ...
    def stream(self) -> Program: ...  # it has only run()

def load(path: bytes, options: AssemblyOptions, /) -> Program: ...
def assemble(source: str, options: AssemblyOptions, name: bytes, /) -> Program: ...
def compile(source: str, options: AssemblyOptions, name: bytes, /) -> Program: ...
def find_program(name: bytes, folder: bytes, /) -> bytes: ...
def read_array(path: bytes, /) -> Array: ...
def write_array(path: bytes, array: _ArrayParts, /) -> None: ...
