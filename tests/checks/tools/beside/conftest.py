import pytest

from tests.checks.tools.beside.sums import write_piles


@pytest.fixture
def folder(tmp_path):
    write_piles(tmp_path)
    return tmp_path
