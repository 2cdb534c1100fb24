"""What is known of the public table Madelon."""

MADELON_INFORMATIVE = [
    28, 48, 64, 105, 128, 153, 241, 281, 318, 336, 338, 378, 433, 442, 451, 453, 455, 472, 475, 493,
]  # fmt: skip
"""Positions from 0. Each correlates with another column at over 0.68; none of the rest reaches 0.1."""
"""Positions from 0. Each correlates with another column at over 0.68; none of the rest reaches 0.1."""
