import pytest
import torch

from core.engines.transformer import avx2
from core.engines.transformer.int8 import Int8Linear

pytestmark = pytest.mark.skipif(not avx2.is_supported(), reason="the 8-bit layer needs AVX2")


def error(layer, inputs):
    with torch.no_grad():
        exact = layer(inputs)
        return ((Int8Linear(layer)(inputs) - exact).norm(dim=-1) / exact.norm(dim=-1)).max()


@pytest.mark.parametrize("tokens", [1, 7, 8, 9, 530])
@pytest.mark.parametrize(("inputs", "outputs"), [(64, 136), (576, 64)])
def test_it_agrees_with_the_layer_that_it_replaces(tokens, inputs, outputs):
    torch.manual_seed(0)
    assert error(torch.nn.Linear(inputs, outputs), torch.randn(1, tokens, inputs)) < 0.03


def test_one_huge_input_leaves_other_tokens_and_blocks_precise():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(128, 64), torch.randn(2, 128)
    inputs[0, 5] = 3000
    assert error(layer, inputs) < 0.03


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_products_do_not_overflow(sign):
    """The rotation turns a lone value into 64 equal ones."""
    layer, inputs = torch.nn.Linear(64, 8, bias=False), torch.eye(64)[:1]
    layer.weight.data = sign * inputs.repeat(8, 1)
    assert error(layer, inputs) < 0.03


def test_zeros_give_zeros():
    assert not Int8Linear(torch.nn.Linear(64, 8, bias=False))(torch.zeros(3, 64)).any()
