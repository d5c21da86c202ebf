import pytest


@pytest.fixture
def step_of():
    """The step of a module's derivation with this label; `index` chooses among namesakes."""

    def find(module, label, index=0):
        return [step for step in module.derive().steps if step.label == label][index]

    return find


@pytest.fixture
def shown(step_of):
    """That step's expression, with values put in for the symbols of these names."""

    def find(module, label, index=0, /, **values):
        expression = step_of(module, label, index).expression
        symbols = [symbol for symbol in expression.free_symbols if symbol.name in values]
        return expression.subs({symbol: values[symbol.name] for symbol in symbols})

    return find
