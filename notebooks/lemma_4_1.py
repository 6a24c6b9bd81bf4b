# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Lemma 4.1: Follow-the-Leader under one hint, and a net for many
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

show_claim("lemma-4.1")

# %% [markdown]
# ## The idea
#
# A player who knew the next leader would have no regret, so Follow-the-Leader's regret is at most the sum of
# its steps $c_t \cdot (x_t - x_{t+1})$. On a curved set a step is small once the cumulative loss is long, and
# the hint keeps it long. Both halves of this argument are checked at every round.

# %%
show_claim("leader-steps")

# %% [markdown]
# ## Why these adversaries
#
# The lemma asks less than Theorem 4.2: only the partial sums must agree with the hint, and the norms are free.
# So beside the alternating losses we play norms that span three decades and are often zero, sequences in which
# many losses point against the hint, a single round, and the worst periodic sequence that a search finds.
#
# ## The result

# %%
show_table("leader-sequences")
show_checks("lemma-4.1")
show_checks("leader-steps")

# %% [markdown]
# ## Any hints, through a net
#
# Algorithm 2 learns nothing from a hint that it sees only twice. Moving each hint to the nearest point of an
# $\alpha/2$-net costs half the margin and leaves finitely many. A point covers only a small cap of the sphere,
# so every such net grows exponentially with the dimension.

# %%
show_claim("hint-net")
show_figure("hint-net")
show_rates("hint-net")

# %% [markdown]
# ## Limits
#
# The games are in the plane. In higher dimensions the net's covering radius is checked on sampled hints, beside
# the half diagonal of a cell that bounds it. The paper's own net is in an appendix that our copy lacks.
