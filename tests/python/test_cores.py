"""Several cores, from Python."""

import pytest

import vcop

OWNERS = """
.frame dst, u8, [4], out
.buffer who, u8, [1], IBUFH
.tiles t: 4, SPLIT
  VLOOP COMP
    VINITH_ONCE CORE, V0
    VAGEN A0
    VSTBU_1PT_ALWS V0, who[A0]
  DRAIN who, dst[t]
.endtiles
"""


@pytest.mark.parametrize("threads", [0, 1, 3])
def test_cores_share_the_tiles(threads):
    assert vcop.assemble(OWNERS, cores=3).run(threads=threads)["dst"].tolist() == [0, 0, 1, 2]


def test_a_race_is_a_fault():
    with pytest.raises(vcop.Fault, match=r"core 1 writes dst\[0\], which core 0 writes too"):
        vcop.assemble(OWNERS.replace("dst[t]", "dst[0]"), cores=2).run()


def test_bad_numbers_of_cores_raise_error():
    with pytest.raises(vcop.Error, match="there may be 1 to 4 cores, not 5"):
        vcop.load("median", cores=5)
    with pytest.raises(vcop.Error, match="cores"):
        vcop.load("median", cores="all")


def test_a_program_that_shares_nothing_says_so():
    assert [warning.name for warning in vcop.load("threshold", cores=2).warnings] == ["one-core"]
