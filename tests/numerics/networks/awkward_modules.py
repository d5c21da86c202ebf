"""Modules on which a layer-by-layer tangent kernel could go wrong, each with rows that it takes."""

import warnings

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils import parametrizations
from torch.utils.checkpoint import checkpoint


class Using(nn.Module):
    """`function(self, x)`, with the given parts as attributes."""

    def __init__(self, function, **parts):
        super().__init__()
        self.function = function
        for name, part in parts.items():
            setattr(self, name, part)

    def forward(self, x):
        return self.function(self, x)


class Doubled(nn.Linear):
    def forward(self, x):
        return 2 * super().forward(x.sin())


class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, weights):
        return 3 * weights * ctx.saved_tensors[0] ** 2


def around(*middle):
    return nn.Sequential(nn.Linear(3, 12), *middle, nn.Tanh(), nn.Linear(12, 2))


def square(function):
    return around(Using(function, layer=nn.Linear(12, 12)))


def twice():
    layer = nn.Linear(12, 12)
    return around(layer, nn.Tanh(), layer)


def tied():
    first, second = nn.Linear(12, 12), nn.Linear(12, 12)
    second.weight = first.weight
    return around(first, nn.Tanh(), second)


def hooked():
    module = around()
    module[0].register_forward_hook(lambda layer, inputs, result: result * layer.weight[0, 0])
    module[2].register_forward_pre_hook(lambda layer, inputs: inputs[0].square())
    return module


def in_a_list():
    layer = nn.Linear(12, 12)
    return around(Using(lambda m, x: m.layer(x) @ m.held[0], layer=layer, held=[layer.weight]))


def old_weight_norm():
    with warnings.catch_warnings(action="ignore"):
        return around(nn.utils.weight_norm(nn.Linear(12, 12)))


def scripted():
    with warnings.catch_warnings(action="ignore"):
        return torch.jit.script(around(nn.Dropout()))


def partly_frozen():
    module = around(nn.Linear(12, 12))
    module[1].weight.requires_grad_(False)
    module[0].bias.requires_grad_(False)
    return module


def normalised():
    module = around(nn.BatchNorm1d(12), nn.Dropout(), nn.LayerNorm(12))
    module(torch.randn(20, 3))
    return module


def cancelling():
    """Its two halves cancel, so that its output is rounding alone."""
    module = nn.Sequential(nn.Linear(3, 200), nn.Tanh(), nn.Linear(200, 1, bias=False))
    for tensor, sign in (module[0].weight, 1), (module[0].bias, 1), (module[2].weight.T, -1):
        tensor.data[100:] = sign * tensor.data[:100]
    return module


def silent(module):
    for parameter in module[-1].parameters():
        nn.init.zeros_(parameter)
    return module


def slope_by_autograd(module, x):
    x = x.requires_grad_()
    return torch.autograd.grad(module.f(x).sum(), x, create_graph=True)[0]


def slope_by_transform(module, x):
    return torch.func.grad(lambda rows: module.f(rows).sum())(x)


def tokens(**options):
    table = nn.Embedding(7, 4, **options)
    return nn.Sequential(table, nn.Flatten(), nn.Tanh(), nn.Linear(12, 2))


def language_model():
    table, head = nn.Embedding(7, 4), nn.Linear(4, 7)
    head.weight = table.weight
    return nn.Sequential(table, nn.Tanh(), head)


VECTORS, SEQUENCES, IMAGES, TOKENS = (3,), (2, 3), (2, 5, 5), "tokens"
MODULES = {
    "plain": (around, VECTORS),
    "one output, squeezed": (lambda: Using(lambda m, x: m.f(x)[:, 0].squeeze(), f=around()), (3,)),
    "called twice": (twice, VECTORS),
    "tied": (tied, VECTORS),
    "short sequences": (lambda: around(nn.Linear(12, 12)), SEQUENCES),
    "long sequences": (lambda: around(nn.Linear(12, 12)), (9, 3)),
    "time first": (
        lambda: square(lambda m, x: m.layer(x.transpose(0, 1)).transpose(0, 1)),
        SEQUENCES,
    ),
    "transposed too": (lambda: square(lambda m, x: m.layer(x) @ m.layer.weight), VECTORS),
    "weight as input": (lambda: square(lambda m, x: x @ m.layer(m.layer.weight)), VECTORS),
    "constant input": (
        lambda: square(lambda m, x: x * m.layer(torch.ones_like(m.layer.bias))),
        VECTORS,
    ),
    "by keyword": (
        lambda: square(lambda m, x: functional.linear(weight=m.layer.weight, input=x)),
        VECTORS,
    ),
    "detached": (lambda: square(lambda m, x: m.layer(x) * m.layer(x.sin()).detach()), VECTORS),
    "unused": (lambda: square(lambda m, x: x), VECTORS),
    "in a list": (in_a_list, VECTORS),
    "subclass": (lambda: around(Doubled(12, 12)), VECTORS),
    "hooked": (hooked, VECTORS),
    "weight norm": (lambda: around(parametrizations.weight_norm(nn.Linear(12, 12))), VECTORS),
    "old weight norm": (old_weight_norm, VECTORS),
    "spectral norm": (lambda: around(parametrizations.spectral_norm(nn.Linear(12, 12))), VECTORS),
    "scripted": (scripted, VECTORS),
    "partly frozen": (partly_frozen, VECTORS),
    "in place": (lambda: nn.Sequential(nn.ELU(inplace=True), around(nn.ReLU(True))), VECTORS),
    "normalised": (normalised, VECTORS),
    "cancelling": (cancelling, VECTORS),
    "slope by autograd": (lambda: Using(slope_by_autograd, f=around()), VECTORS),
    "slope by transform": (lambda: Using(slope_by_transform, f=around()), VECTORS),
    "branching": (lambda: square(lambda m, x: branch(m.layer, x)), VECTORS),
    "own backward": (lambda: square(lambda m, x: Cube.apply(m.layer(x))), VECTORS),
    "checkpointed": (
        lambda: square(lambda m, x: checkpoint(m.layer, x, use_reentrant=False)),
        VECTORS,
    ),
    "convolution": (
        lambda: nn.Sequential(nn.Conv2d(2, 3, 2), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(12, 2)),
        IMAGES,
    ),
    "recurrent": (
        lambda: Using(lambda m, x: m.f(x)[0][:, -1], f=nn.LSTM(3, 2, batch_first=True)),
        SEQUENCES,
    ),
    "attention": (lambda: around(nn.TransformerEncoderLayer(12, 2, 8, batch_first=True)), (2, 3)),
    "embedding": (lambda: tokens(padding_idx=2), TOKENS),
    "sparse embedding": (lambda: tokens(sparse=True), TOKENS),
    "renormed embedding": (lambda: tokens(max_norm=1.0), TOKENS),
    "tied embedding": (language_model, TOKENS),
}


def branch(layer, x):
    return torch.stack([layer(row) if row[0] > 0 else row for row in x])


def build(name, count=5):
    """The same module and rows at every call."""
    make, shape = MODULES[name]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        rows = torch.randint(7, (count, 3)) if shape == TOKENS else torch.randn(count, *shape)
        return make(), rows
