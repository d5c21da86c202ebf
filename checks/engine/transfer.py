"""Carries what became of a claim to another process that has loaded the same claims."""

import io
import pickle
from typing import Any

import sympy as sp

from checks.engine.audit import Audit
from checks.engine.paper import Claim


class _Packer(pickle.Pickler):
    def persistent_id(self, value: Any) -> str | None:
        return value.full_id if isinstance(value, Claim) else None  # it holds functions


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, audit: Audit) -> None:
        super().__init__(io.BytesIO(packed))
        self._claims = {claim.full_id: claim for claim in audit.claims}

    def persistent_load(self, full_id: str) -> Claim:
        return self._claims[full_id]


def pack(audit: Audit, claim: Claim) -> bytes:
    packed = io.BytesIO()
    _Packer(packed).dump((claim, audit.results.get(claim), audit.errors.get(claim)))
    return packed.getvalue()


def unpack(audit: Audit, packed: bytes) -> None:
    """Enters the claim in `audit`. Only for bytes from our own workers."""
    with sp.evaluate(False):  # or SymPy would simplify each expression again
        claim, result, error = _Unpacker(packed, audit).load()
    audit.record(claim, result, error)
