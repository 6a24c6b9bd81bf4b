# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Past the paper: the optimal rate on $L_q$ balls
#
# This is numerical evidence on a question that the paper leaves open. It is no part of the replication.
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

show_claim("conjecture-1")

# %% [markdown]
# ## The idea
#
# Let $p = q/(q-1)$, let $A = \alpha T$ be the cumulative loss along the hint, and $k$ that across it. The best fixed
# action gains $(A^p + |k|^p)^{1/p} \approx A + |k|^p A^{1-p}/p$. Random signs make $|k|$ about $\sqrt{T}$, which
# gives regret of order $T^{1 - p/2} = T^{(q-2)/(2(q-1))}$: half the exponent of Theorem 4.2.
#
# Follow-the-Leader does worse because it reacts most sharply to $k$ near zero, where the ball is flat. Smoothed FTL
# ignores what a random walk would explain: it plays $-\nabla (A^p + \sum_i (k_i^2 + t/d)^{p/2})^{1/p}$.
#
# ## Why this adversary
#
# The losses $(\alpha, \pm s)$ under a hint on an axis are those on which Algorithm 2 attains the paper's rate, so
# they are the place to ask whether another learner does better. We compute the game's exact value, the Bayes regret
# against fair signs below it, and smoothed FTL's worst case over all $2^T$ sequences above it.
#
# ## The result

# %%
show_figure("conjecture-1-exponents")
show_table("conjecture-1-exponents")
show_checks("conjecture-1")

# %% [markdown]
# ## The dimension matters
#
# Cycle the fair signs through $d - 1$ coordinates. Each is a walk of $T/(d-1)$ steps, and the same expansion gives
# regret of order $(dT)^{(q-2)/(2(q-1))}$ for every learner. At $d = T + 1$ that is the paper's exponent again. So no
# bound that is free of $d$ has a smaller one. That does not make Theorem 4.2 tight, nor count against the conjecture:
# the theorem's own factor $R^{q/(q-1)}$ is the same power of $d$.

# %%
show_rates("conjecture-1")

# %% [markdown]
# ## Limits
#
# This covers one fixed hint on an axis, and two losses of length 1. A larger set of losses, or hints that move, can
# only raise the value. Smoothed FTL is made for this game: it smooths by the round's number, so on losses much
# shorter than 1 it smooths too much, and it is no general replacement for Algorithm 2.
#
# Near $q = 2$ the power is so small that $\ln T$ rivals it at any horizon within reach. The value's own fit is
# therefore only asked to stay below three quarters of the paper's exponent; the half is tested on the two curves
# that enclose it.
