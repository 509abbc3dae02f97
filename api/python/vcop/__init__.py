"""Run VCOP programs, in assembly or Kernel-C, on NumPy arrays.

    program = vcop.load("threshold", arguments={"limit": 100})
    result = program.run({"src": image}, check=True)
    assert np.array_equal(result["dst"], np.where(image > 100, image, 0))
"""

from __future__ import annotations

import numbers
import os
import pathlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _convert, _native
from ._convert import IntegerArray, Path
from ._records import Buffer, Command, Core, DdrCycles, Diagnostic, DmaFigures, Error, Profile, Transfer, refusal

__all__ = [
    "Buffer",
    "Command",
    "Core",
    "DdrCycles",
    "Diagnostic",
    "DmaFigures",
    "Error",
    "Fault",
    "Profile",
    "Program",
    "Result",
    "Transfer",
    "assemble",
    "compile",
    "load",
    "programs_folder",
    "read_array",
    "write_array",
]
__version__ = _native.version

# Tracebacks and help() then show the public names.
for _record in (Buffer, Command, Core, DdrCycles, Diagnostic, DmaFigures, Error, Profile, Transfer):
    _record.__module__ = __name__


class Result:
    """What a run left behind: its buffers by name, its cycles and its diagnostics."""

    def __init__(self, native: _native.Result) -> None:
        self._native = native

    def __getitem__(self, name: str) -> IntegerArray:
        """A new array with the type, the shape and the contents of a buffer. An unknown name raises Error."""
        return _convert.from_native(self._native.read(name))

    def __iter__(self) -> Iterator[str]:
        """The names of the buffers."""
        return iter(self.buffers)

    def __repr__(self) -> str:
        return f"<vcop.Result: {', '.join(self)}; {self.cycles} cycles; {len(self.diagnostics)} diagnostics>"

    def differences(self, name: str, expected: ArrayLike, tolerance: int = 0) -> str:
        """Empty if a buffer is within `tolerance` of `expected`; else how many elements differ, and the first few."""
        array = _convert.to_native(expected, "the expected array")
        return self._native.differences(name, array, _convert.integer(tolerance, "tolerance", 0))

    def unordered_differences(self, name: str, expected: ArrayLike) -> str:
        """As differences(), for a list whose rows may come in any order, and must be exact."""
        return self._native.unordered_differences(name, _convert.to_native(expected, "the expected array"))

    @property
    def finished(self) -> bool:
        """Whether the run reached its end. Only the result of a Fault did not."""
        return self._native.finished()

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """The warnings from assembling or compiling, and then all that the run raised."""
        return self._native.diagnostics()

    @property
    def buffers(self) -> dict[str, Buffer]:
        """The type, the shape and the place of each buffer and frame."""
        return {buffer.name: buffer for buffer in self._native.buffers()}

    @property
    def cycles(self) -> int | None:
        """An estimate for the whole run, transfers included; None with timing off."""
        return self._native.cycles()

    @property
    def commands(self) -> list[Command]:
        """The iterations and the cycles of each command, in the order of the program."""
        return self.profile.commands

    @property
    def profile(self) -> Profile:
        """Where the cycles went."""
        return self._native.profile()

    @property
    def host_seconds(self) -> float:
        """What the emulation took, without loading and copying."""
        return self._native.host_seconds()


class Fault(Error):
    """A fault ended a run. It is the last of `diagnostics`, and `result` has the buffers as it left them."""

    def __init__(self, result: Result) -> None:
        diagnostics = result.diagnostics
        super().__init__(str(diagnostics[-1]), diagnostics)
        self.result = result

    def __reduce__(self) -> tuple[type[Error], tuple[str, list[Diagnostic]]]:
        # A result cannot be pickled, so another process gets a plain Error.
        return Error, (str(self), self.diagnostics)


class Program:
    """A program from load(), assemble() or compile(). It never changes, and may run on several threads at once."""

    def __init__(self, native: _native.Program) -> None:
        self._native = native

    @property
    def warnings(self) -> list[Diagnostic]:
        """The warnings from assembling or compiling."""
        return self._native.warnings()

    def run(
        self,
        inputs: Mapping[str, ArrayLike] | None = None,
        *,
        engine: Literal["auto", "reference", "jit"] = "auto",
        timing: bool = True,
        check: bool = False,
        single_buffer: bool = False,
        fill: int | Literal["random"] = 0,
        seed: int = 1,
        max_iterations: int = 1_000_000_000,
        dma: DmaFigures = DmaFigures(),
        dram: str | None = None,
        dram_channels: int = 1,
        clock_mhz: float = 650,
        threads: int = 0,
        extra_warnings: Iterable[str] = (),
        probes: Iterable[str] = (),
    ) -> Result:
        """Runs on a machine of its own, from reset, and without the GIL.

        Args:
            inputs: Integer arrays, by the buffer's name. Their shapes set arguments, and no value is clipped.
            engine: Both engines give the same results.
            timing: Whether the cycle model runs.
            check: Watch every lane for what silicon gets silently wrong, on the reference engine.
            single_buffer: Fetch, compute and drain each tile in turn, with no overlap.
            fill: Each byte of memory that nothing has set, or "random".
            seed: Of a random fill.
            max_iterations: The limit on iterations and DMA rows.
            dma: What the timing of transfers assumes.
            dram: The DRAM to model in place of flat DDR, such as "ddr3-1066".
            dram_channels: How many of those are interleaved: 1 or 2.
            clock_mhz: VCOP's clock, which turns rates in MB/s, such as the DRAM's, into cycles.
            threads: The most host threads for the cores, which changes no result; 0 for one for each processor.
            extra_warnings: The warnings to report among those that must be named, or "all".
            probes: The buffers to record in every tile. The result "probe.NAME" then has a plane for each tile.

        Raises:
            Error: An input or an option is bad.
            Fault: A fault ended the run.
        """
        if engine not in _native.Engine.__members__:
            raise refusal("usage", f"engine must be 'auto', 'reference' or 'jit', not {engine!r}")
        if not isinstance(dram, (str, type(None))):
            raise refusal("usage", f"dram must be a name, such as 'ddr3-1066', not {dram!r}")
        if not isinstance(clock_mhz, numbers.Real):
            raise refusal("usage", f"clock_mhz must be a number, not {clock_mhz!r}")
        is_random = fill == "random"
        figures = {name: n if n is None else _convert.integer(n, name) for name, n in vars(dma).items()}
        options = _native.RunOptions(
            engine=_native.Engine.__members__[engine],
            timing=timing,
            check=check,
            single_buffer=single_buffer,
            fill=0 if is_random else _convert.integer(fill, "fill, unless it is 'random',", 0, 255),
            max_iterations=_convert.integer(max_iterations, "max_iterations", 0),
            random_fill=_convert.integer(seed, "seed", 0) if is_random else None,
            dma=_native.DmaFigures(**figures),
            extra_warnings=[extra_warnings] if isinstance(extra_warnings, str) else list(extra_warnings),
            probes=[probes] if isinstance(probes, str) else list(probes),
            dram=dram,
            dram_channels=_convert.integer(dram_channels, "dram_channels"),
            clock_mhz=float(clock_mhz),
            threads=_convert.integer(threads, "threads", 0),
        )
        arrays = {
            name: _convert.to_native(values, f"the input '{name}'")
            for name, values in _convert.named(inputs, "the inputs").items()
        }
        result = Result(self._native.run(arrays, options))
        if not result.finished:
            raise Fault(result)
        return result

    def stream(self, items: Iterable[Mapping[str, ArrayLike]], **options: Any) -> Iterator[Result]:
        """Runs on each item as it is asked for, with the options of run(). What is marked `state` keeps its contents.

        The first item has all the inputs, and sets the shapes. A later one has those that differ from the first's.
        """
        runner = Program(self._native.stream())
        for item in items:
            yield runner.run(item, **options)


def load(
    path: Path,
    arguments: Mapping[str, ArrayLike] | None = None,
    *,
    include_folders: Iterable[Path] = (),
    kernel: str | None = None,
    shapes: Mapping[str, int | Sequence[int]] | None = None,
    places: Mapping[str, str] | None = None,
    schedule: bool = True,
    cores: int | None = None,
) -> Program:
    """Loads a .vasm, a .k or a .vbc file, or a bundled program by its name.

    Args:
        path: The file, or a name such as "sobel".
        arguments: Values for `.arg`. For Kernel-C: integers and lists for parameters, and integers or text for macros.
        include_folders: Where else to look for included files.
        kernel: Which kernel of a Kernel-C file; needed if it has several.
        shapes: The shapes of a kernel's pointers, where neither an input nor its addresses tell.
        places: The memories of a kernel's pointers, such as "IBUFH". Others go where they are fastest.
        schedule: Whether Kernel-C's operations may leave the order of the source.
        cores: How many cores share the work, from 1 to 4. By default a source has one, and bytecode keeps its own.

    Raises:
        Error: The program cannot be read, or has errors.
    """
    options = _convert.assembly_options(arguments, include_folders, schedule, cores, kernel, shapes, places)
    found = _native.find_program(os.fsencode(path), os.fsencode(programs_folder()))
    return Program(_native.load(found, options))


def assemble(
    source: str,
    arguments: Mapping[str, ArrayLike] | None = None,
    *,
    name: Path = "source.vasm",
    include_folders: Iterable[Path] = (),
    schedule: bool = True,
    cores: int | None = None,
) -> Program:
    """As load(), for the text of assembly. `name` appears in diagnostics, and includes are relative to it."""
    options = _convert.assembly_options(arguments, include_folders, schedule, cores)
    return Program(_native.assemble(source, options, os.fsencode(name)))


def compile(
    source: str,
    arguments: Mapping[str, ArrayLike] | None = None,
    *,
    name: Path = "source.k",
    include_folders: Iterable[Path] = (),
    kernel: str | None = None,
    shapes: Mapping[str, int | Sequence[int]] | None = None,
    places: Mapping[str, str] | None = None,
    schedule: bool = True,
    cores: int | None = None,
) -> Program:
    """As load(), for the text of Kernel-C. `name` appears in diagnostics, and includes are relative to it."""
    options = _convert.assembly_options(arguments, include_folders, schedule, cores, kernel, shapes, places)
    return Program(_native.compile(source, options, os.fsencode(name)))


def read_array(path: Path) -> IntegerArray:
    """Reads a data file, such as a PNG or a CSV file, as `vcop run --in` does."""
    return _convert.from_native(_native.read_array(os.fsencode(path)))


def write_array(path: Path, values: ArrayLike) -> None:
    """Writes a data file in the format of its extension, as `vcop run --out` does."""
    _native.write_array(os.fsencode(path), _convert.to_native(values, "the array"))


def programs_folder() -> pathlib.Path:
    """The folder of the bundled programs, with their tests and images."""
    package = pathlib.Path(__file__).parent
    inside = package / "programs"
    return (inside if inside.is_dir() else package / _native.installed_programs).resolve()
