"""The papers' equations, with the viewer's current numbers put in."""

import streamlit as st

from fusion_core.fusion.utterances import fuse_utterances


def pair_weights(first: float, second: float, *, prior_score: float, prior_variance: float) -> None:
    for line in pair_lines(first, second, prior_score=prior_score, prior_variance=prior_variance):
        st.latex(line)


def pair_lines(first: float, second: float, *, prior_score: float, prior_variance: float) -> list[str]:
    """P1 eq. 5 and 3 in LaTeX, worked for one pair of frame scores."""
    fused = fuse_utterances(
        [[first], [second]], method="zero-sum", prior_score=prior_score, prior_variance=prior_variance
    )
    one, two = fused.weights[:, 0]

    def term(score: float) -> str:
        return rf"e^{{({score:g} {-prior_score + 0.0:+g})^2 / {2 * prior_variance:g}}}"

    return [
        r"\alpha^{(k)} = \frac{e^{(s^{(k)} - \tilde\mu_p)^2 / 2\tilde\sigma_p^2}}"
        r"{\sum_j e^{(s^{(j)} - \tilde\mu_p)^2 / 2\tilde\sigma_p^2}} \qquad \text{(P1 eq. 5)}",
        rf"\alpha^{{(1)}} = \frac{{{term(first)}}}{{{term(first)} + {term(second)}}} = {one:.3f}",
        rf"s = \sum_k \alpha^{{(k)}} s^{{(k)}} = {one:.3f} \cdot ({first:g}) + {two:.3f} \cdot ({second:g})"
        rf" = {fused.score:.3f} \qquad \text{{(P1 eq. 3)}}",
    ]
