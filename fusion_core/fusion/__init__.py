"""The two papers' fusion equations, their rivals, and this project's own fusion.

P1 fuses utterances: `utterances` has its eq. 3 to 5, and `prior_adaptation` its section 3.2.
P2 fuses systems: `adapted` has its eq. 1 to 3, and `baselines` the simple rules that it has to beat.
Beyond them are `order_statistics` (P1's weights, learned), `learned` (P2's relevance factor, learned), and
`auto` with its parts `warping`, `variance_levels` and `defence`.
"""
