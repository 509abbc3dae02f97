import concurrent.futures
import pickle
import re
import threading
from pathlib import Path

import numpy as np
import pytest
import vcop

COPY = """
.arg n = 8
.buffer src, {type}, [n], IBUFL, in
.buffer dst, {type}, [n], IBUFH, out
copy: VLOOP COMP, I4: n
  VAGEN A0, I4: {size}
  VLD{suffix}_1PT src[A0], V0
  VST{suffix}_1PT_ALWS V0, dst[A0]
"""

LOOKUP = """
void look(__vptr_uint8 src, __vptr_int16 table, __vptr_int16 dst, int n) {
  __vector x, y;
  _LOOKUP(1, 1);
  for (int i = 0; i < n * STEPS; i++) {
    __agen from = i, still = 0, to = i * 2;
    x = src[from].onept();
    y = table[still].lookup(x);
    dst[to].table_npt() = y;
  }
}
"""


def copier(type="s16", suffix="H", size=2):
    return vcop.assemble(COPY.format(type=type, suffix=suffix, size=size))


def camera():
    return vcop.read_array(vcop.programs_folder() / "images/camera-128.png")


def test_runs_a_bundled_program():
    image = camera()
    result = vcop.load("threshold", arguments={"limit": np.uint8(100)}).run({"src": image}, check=True)
    np.testing.assert_array_equal(result["dst"], np.where(image > 100, image, 0))
    assert result.diagnostics == []
    assert list(result) == ["src", "dst"]
    [command] = result.commands
    assert (command.label, command.iterations) == ("threshold", 128 * 128 // 8)
    assert command.engine == vcop.load("threshold").run({"src": image}).commands[0].engine
    assert result.cycles == command.overhead + sum(command.causes.values())


@pytest.mark.parametrize(
    "dtype, type, suffix",
    [("i1", "s8", "B"), ("u1", "u8", "BU"), ("i2", "s16", "H"), ("u2", "u16", "HU"), ("i4", "s32", "W"),
     ("u4", "u32", "WU")],
)
def test_results_have_their_buffers_types(dtype, type, suffix):
    limits = np.iinfo(dtype)
    dst = copier(type, suffix, limits.bits // 8).run({"src": [limits.min, 1, limits.max]})["dst"]
    assert dst.dtype == dtype
    assert dst.tolist() == [limits.min, 1, limits.max]


@pytest.mark.parametrize(
    "values",
    [np.arange(12)[::-3], np.arange(4, dtype=">u2"), np.arange(4, dtype=np.uint64), np.arange(4, dtype=np.longlong),
     np.array([True, False]), np.broadcast_to(np.int8(-7), (5,)), range(3)],
)
def test_takes_any_integer_array(values):
    assert copier().run({"src": values})["dst"].tolist() == [int(value) for value in values]


def test_takes_a_transposed_image():
    image = camera()[:16, :8].T
    np.testing.assert_array_equal(vcop.load("threshold", {"limit": -1}).run({"src": image})["dst"], image)


def test_results_are_arrays_of_their_own():
    result = copier().run({"src": [1, 2]})
    first = result["dst"]
    first[0] = 9
    assert result["dst"].tolist() == [1, 2]
    del result
    assert first.tolist() == [9, 2]


@pytest.mark.parametrize(
    "attempt, name",
    [
        (lambda: vcop.assemble("VLOOP COMB"), "operand"),
        (lambda: vcop.load("no such program"), "cannot-read"),
        (lambda: vcop.load("threshold", {"limit": 0.5}), "usage"),
        (lambda: vcop.load("threshold", {"limit": 2**64}), "usage"),
        (lambda: vcop.load("threshold", {"limit": [1, 2]}), "usage"),
        (lambda: copier().run(), "missing-input"),
        (lambda: copier().run({"src": [0.5]}), "value-type"),
        (lambda: copier().run({"src": np.ma.masked_equal([1, 2], 2)}), "value-type"),
        (lambda: copier().run({"src": [40000]}), "value-range"),
        (lambda: copier().run({"src": np.array([2**63], np.uint64)}), "value-range"),
        (lambda: copier().run({"src": np.zeros((0,), int)}), "shape-mismatch"),
        (lambda: copier().run({"src": [1]}, engine="fast"), "usage"),
        (lambda: copier().run({"src": [1]}, fill=256), "usage"),
        (lambda: copier().run({"src": [1]}, dma=vcop.DmaFigures(ddr_bytes=0)), "usage"),
        (lambda: copier().run({"src": [1]}, dram="ddr9"), "usage"),
        (lambda: copier().run({"src": [1]}, dram=True), "usage"),
        (lambda: copier().run({"src": [1]}, dram_channels=2), "usage"),
        (lambda: copier().run({"src": [1]}, dram="ddr3-1066", dram_channels=3), "usage"),
        (lambda: copier().run({"src": [1]}, dram="ddr3-1066", dma=vcop.DmaFigures(ddr_bytes=8)), "usage"),
        (lambda: copier().run({"src": [1]}, clock_mhz=float("nan")), "usage"),
        (lambda: copier().run({"src": [1]})["other"], "unknown-buffer"),
    ],
)
def test_refuses_with_the_cause(attempt, name):
    with pytest.raises(vcop.Error, match=re.escape(f"[{name}]")) as caught:
        attempt()
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics[0].name == name


def test_reports_on_a_file_in_another_encoding(tmp_path):
    path = tmp_path / "caf\udce9.vasm"
    path.write_bytes(b'.assert 0, "caf\xe9"\n')
    with pytest.raises(vcop.Error) as caught:
        vcop.load(path)
    assert (caught.value.diagnostics[0].file, caught.value.diagnostics[0].line) == (str(path), 1)


def test_an_input_gives_a_table_its_shape():
    program = vcop.compile(LOOKUP, {"n": 3, "STEPS": "(1)"}, places={"table": "IBUFH"})
    result = program.run({"src": [2, 0, 1], "table": [-5, 6, 7]})
    assert result["dst"].tolist() == [7, -5, 6]
    assert result.buffers["table"] == vcop.Buffer("table", np.dtype("i2"), (3,), "IBUFHA", True, False, (0, 0))


def test_a_fault_holds_the_result_so_far():
    program = vcop.compile(LOOKUP, {"n": 3, "STEPS": 1})
    with pytest.raises(vcop.Fault, match=r"source.k:8:.*\[out-of-bounds\]") as caught:
        program.run({"src": [1, 200, 0], "table": [5, 6]})
    assert not caught.value.result.finished
    assert caught.value.result["dst"].tolist() == [6, 0, 0]


def test_fills_at_random_by_the_seed():
    program = vcop.assemble(".buffer unset, u8, [64], WBUF")
    first, again, other = (program.run(fill="random", seed=seed)["unset"].tolist() for seed in (1, 1, 2))
    assert first == again != other
    assert set(program.run(fill=7)["unset"]) == {7}


def test_splits_the_time_of_dram():
    profile = vcop.load("sobel").run({"src": camera()}, dram="ddr3-1066", dram_channels=2, clock_mhz=800).profile
    # Each channel moves 8 bytes in a clock, which is a cycle and a half.
    assert profile.ddr_cycles.data == pytest.approx(sum(t.burst_bytes for t in profile.transfers) / 16 * 1.5, abs=1)
    assert profile.ddr_cycles.row_misses > 0
    assert profile.cores == [vcop.Core(profile.vcop_cycles, profile.dma_cycles, 0, 0)]


def test_profiles_transfers_under_the_given_figures():
    program = vcop.load("sobel")
    usual = program.run({"src": camera()}).profile
    slow = program.run({"src": camera()}, dma=vcop.DmaFigures(ddr_bytes=1)).profile
    assert slow.dma_cycles > usual.dma_cycles
    assert slow.vcop_cycles == usual.vcop_cycles == sum(command.cycles for command in usual.commands)
    assert usual.transfers[-1].bytes == 128 * 128
    assert program.run({"src": camera()}, timing=False).cycles is None


def test_compares_and_saves(tmp_path):
    result = copier().run({"src": [1, 2]})
    assert result.differences("dst", [1, 3], tolerance=1) == ""
    assert "got 2, expected 3" in result.differences("dst", [1, 3])
    vcop.write_array(tmp_path / "dst.npy", result["dst"])
    assert np.load(tmp_path / "dst.npy").tolist() == [1, 2]


def test_probes_each_tile():
    program = vcop.assemble("""
.frame src, u8, [2, 4], in
.buffer part, u8, [2], IBUFL
.tiles y: 2, x: 2
  FETCH src[y, 2 * x], part
.endtiles
""")
    result = program.run({"src": np.arange(8).reshape(2, 4)}, probes=["part"])
    assert result["probe.part"].tolist() == [[[0, 1], [2, 3]], [[4, 5], [6, 7]]]
    with pytest.raises(vcop.Error):
        program.run({"src": np.arange(8).reshape(2, 4)})["probe.part"]


def test_compares_rows_in_any_order():
    result = vcop.assemble(".buffer pairs, u8, [2, 2], WBUF = {5, 6, 1, 2}").run()
    assert result.unordered_differences("pairs", [[1, 2], [5, 6]]) == ""
    assert result.unordered_differences("pairs", [[2, 1], [5, 6]]) != ""


def test_one_program_serves_threads_with_different_shapes():
    program = copier()
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda n: program.run({"src": range(n)})["dst"].tolist(), range(1, 20))
    assert list(results) == [list(range(n)) for n in range(1, 20)]


def test_a_run_releases_the_gil(tmp_path):
    # The run blocks in the library, on a pipe that only another Python thread can feed.
    pytest.importorskip("posix").mkfifo(tmp_path / "late.vasm")
    source = '.arg n = 1\n.buffer src, u8, [n], WBUF, in\n.if n > 1\n.include "late.vasm"\n.endif\n'
    program = vcop.assemble(source, name=tmp_path / "main.vasm")
    results = []
    thread = threading.Thread(target=lambda: results.append(program.run({"src": [1, 2]})))
    thread.start()
    (tmp_path / "late.vasm").write_text(".buffer late, u8, [1], WBUF = 5\n")
    thread.join()
    assert results[0]["late"].tolist() == [5]


def test_the_manual_s_examples_run(tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    assert blocks
    monkeypatch.chdir(root)
    exec("\n".join(blocks), {})


def test_a_stream_keeps_its_state():
    blocks = [{"taps": [16384, -8192, 3], "src": [0, 16384]}, {"src": [0, 0]}]
    results = vcop.load("fir").stream(blocks, check=True)
    assert [result["dst"].tolist() for result in results] == [[0, 8192], [-4096, 2]]


def test_secure_frames_are_copied_in_software():
    tensor = np.ones((1, 1, 2, 5), np.int8)
    result = vcop.load("concat", {"secure": 1}).run({"a": tensor, "b": -tensor}, dma=vcop.DmaFigures(cpu_copy=65))
    assert np.array_equal(result["dst"], np.concatenate([tensor, -tensor], 1))
    assert {diagnostic.name for diagnostic in result.diagnostics} == {"software-copy"}
    assert [transfer.software for transfer in result.profile.transfers] == [True] * 4
    assert result.profile.software_cycles == 4 * (10 * 10 + 40)


def test_misshapen_mappings_raise_error():
    program = vcop.load("threshold")
    image = np.zeros((8, 8), np.uint8)
    with pytest.raises(vcop.Error, match="the inputs must be a dict of names and values, not ndarray"):
        program.run(image)
    with pytest.raises(vcop.Error, match="the names of the inputs must be strings, not 0"):
        program.run({0: image})
    with pytest.raises(vcop.Error, match="the arguments must be a dict"):
        vcop.load("threshold", [100])
    with pytest.raises(vcop.Error, match="the argument 'limit' has no values"):
        vcop.load("threshold", {"limit": np.zeros(0, int)})
