"""Proposition 6, the network side: the tree that computes the parity, and the gap to it."""

from operator import mul

import numpy as np
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from numerics.papers.dichotomy.parities import corners, run_parity_tree
from theory.papers.dichotomy import parity_gap, prop6
from theory.symbols import k


@paper.claim(
    "prop6.network.gate",
    "Section 13",
    "A ReLU block of constant size multiplies two signs, as ((a + b)^2 - (a - b)^2)/4 with a "
    "piecewise-linear square.",
    derivation=prop6.derive,
)
def gate(evidence: Evidence) -> None:
    evidence.test(
        prop6.products(prop6.papers_gate) == prop6.products(mul),
        "Two ReLUs give the square exactly at -2, 0 and 2, so four give the product, and no error "
        "builds up in the tree",
        by=prop6.derive().part("The paper's gate"),
    )


@paper.claim(
    "prop6.network",
    "Proposition 6",
    "A ReLU network of depth ceil(log2 k) with O(k) neurons computes the parity of order k.",
    depends_on=["prop6.network.gate"],
    derivation=prop6.derive,
)
def network(evidence: Evidence) -> None:
    tree, depth = prop6.derive().part("The network"), prop6.tree_depth()
    evidence.derived(depth, "The hidden layers of a balanced tree of gates", name="depth", by=tree)
    summary = "Two ReLUs for each gate"
    evidence.derived(prop6.most_neurons(), summary, name="neurons", side="upper", fixed=(), by=tree)

    def agree(order: int) -> bool:
        signs = corners(order)
        values, widths = run_parity_tree(signs)
        size = depth.subs(k, order), prop6.tree_neurons(depth).subs(k, order)
        return np.array_equal(values, signs.prod(axis=1)) and (len(widths), sum(widths)) == size

    evidence.tie(
        "The tree has that size and the right truth table", agree, order=st.integers(1, 12)
    )


@paper.claim(
    "prop6.gap",
    "Proposition 6",
    "The gap between the samples that KRR and the networks need on a parity is exponential in k "
    "(read: as a ratio of sample sizes, where the paper fixes the budget).",
    depends_on=["prop6.samples", "prop6.network"],
    derivation=parity_gap.derive,
)
def gap(evidence: Evidence) -> None:
    evidence.test(
        parity_gap.base() > 1,
        f"At the error 1/2 the ratio is at least of the order of {parity_gap.least_gap()}, against "
        "all networks of 4k neurons. This uses the true bound on KRR, and not the printed one",
        over="2 <= k <= d/2",
    )
    evidence.note(
        "The text speaks of a fixed sample budget. At any fixed budget both errors are bounded, so "
        "the gap is read as in Theorem 4: a ratio of sample sizes.",
        kind="reading",
    )


@paper.claim(
    "prop6.sgd",
    "Sections 5 and 13",
    "SGD on a two-layer network provably learns the parity, with a width and a sample size that "
    "are polynomial in d and exponential only in k.",
)
def sgd(evidence: Evidence) -> None:
    evidence.note(
        "Two well-known results, by their abstracts, say less. Daniely and Malach (Learning "
        "Parities with Neural Networks, 2020) learn parities under certain distributions. Barak "
        "et al. (Hidden Progress in Deep Learning, 2022) report d^O(k) examples and iterations.",
        kind="reading",
    )
    evidence.undecided(
        "The claim rests on references [36] and [43], and the audited text has no bibliography, so "
        "they could not be identified. No finite run decides it."
    )
