"""Speaker-verification systems: speech in, scores out.

P1's eq. 2 is in `gmm_ubm`, and P2's seven systems are in `levels`.
"""
