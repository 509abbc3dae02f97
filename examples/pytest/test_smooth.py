"""Checks a Kernel-C kernel against a NumPy model. Copy this folder, and run `pytest` in it."""

from pathlib import Path

import numpy as np
import pytest
import vcop


def model(image, weights):
    wide = image.astype(np.int32)
    total = wide[:, :-2] * weights[0] + wide[:, 1:-1] * weights[1] + wide[:, 2:] * weights[2]
    return np.clip((total + 8) >> 4, 0, 255).astype(np.uint8)


def smooth(image, weights, **options):
    height, width = image.shape
    program = vcop.load(
        Path(__file__).with_name("smooth.k"),
        arguments={"width": width, "height": height, "weights": weights},
        shapes={"dst": (height, width - 2)},
    )
    return program.run({"src": image}, **options)


def noise(shape):
    return np.random.default_rng(1).integers(0, 256, shape, dtype=np.uint8)


@pytest.mark.parametrize("shape", [(1, 3), (5, 10), (17, 45), (64, 130)])
@pytest.mark.parametrize("weights", [(4, 8, 4), (-8, 32, -8)])
def test_agrees_with_the_model(shape, weights):
    image = noise(shape)
    # A random fill shows up a result that depends on memory which nothing has set.
    result = smooth(image, weights, fill="random")
    np.testing.assert_array_equal(result["dst"], model(image, weights))


def test_does_nothing_that_silicon_gets_wrong():
    assert smooth(noise((8, 34)), (4, 8, 4), check=True).diagnostics == []


def test_keeps_to_its_budget():
    result = smooth(noise((64, 130)), (4, 8, 4))
    assert result.cycles / result["dst"].size < 0.55
