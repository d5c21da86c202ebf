import pytest
import torch

from numerics.training.optimisers import LBFGS, Adam


def test_schedules():
    assert [Adam(3, 2.0).step_size(step) for step in range(3)] == [2, 2, 2]
    assert [Adam(4, 2.0, warmup=4).step_size(step) for step in range(4)] == [0.5, 1, 1.5, 2]
    falling = Adam(5, 2.0, cosine=True, warmup=2)
    assert [falling.step_size(step) for step in range(5)] == pytest.approx([1, 2, 2, 1.5, 0.5])


@pytest.mark.parametrize("warmup", [-1, 4])
def test_warmup_must_fit(warmup):
    with pytest.raises(ValueError, match="warmup <= steps"):
        Adam(3, 0.1, warmup=warmup)


def test_under_a_constant_gradient_adam_moves_by_the_sum_of_its_step_sizes():
    x = torch.zeros(1, dtype=torch.float64)

    def backward():
        x.grad = torch.ones_like(x)
        return x.sum()

    assert Adam(5, 2.0, cosine=True, warmup=2).minimise([x], backward) == 5
    assert x.item() == pytest.approx(-7, rel=2e-8)  # Adam's epsilon is 1e-8


@pytest.mark.parametrize(("options", "expected"), [({}, 2 - 0.1), ({"decoupled": True}, 2 * 0.95)])
def test_weight_decay_goes_through_the_gradient_unless_decoupled(options, expected):
    x = torch.full((1,), 2.0, dtype=torch.float64)

    def backward():
        x.grad = torch.zeros_like(x)
        return x.sum()

    Adam(1, 0.1, weight_decay=0.5, **options).minimise([x], backward)
    assert x.item() == pytest.approx(expected, rel=2e-8)  # Adam's epsilon is 1e-8


@pytest.mark.parametrize("scale", [1e-5, 1e-9])  # under the change, then the gradient, tolerance
def test_only_exhaustive_lbfgs_minimises_a_small_loss(scale):
    def finish(optimiser):
        x = torch.tensor([1.0, -1.0], dtype=torch.float64)
        curvature = scale * torch.tensor([1.0, 2.0], dtype=torch.float64)

        def backward():
            x.grad = curvature * x
            return x.grad @ x / 2

        return optimiser.minimise([x], backward), x.norm()

    steps, distance = finish(LBFGS(100))
    assert steps <= 1 and distance > 1
    assert finish(LBFGS(100, exhaustive=True))[1] < 0.1


@pytest.mark.parametrize("optimiser", [Adam(1, 0.1), LBFGS(1)])
@pytest.mark.parametrize("before", [True, False])
def test_denormals_are_flushed_only_while_training(optimiser, before):
    def flushed():
        return bool(torch.tensor(1e-30) * 1e-10 == 0)

    x, seen = torch.ones(1), set()

    def backward():
        seen.add(flushed())
        x.grad = x.clone()
        return x @ x / 2

    if not torch.set_flush_denormal(before):
        pytest.skip("this CPU cannot flush denormals")
    try:
        optimiser.minimise([x], backward)
        assert (seen, flushed()) == ({True}, before)
    finally:
        torch.set_flush_denormal(False)
