# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Theorem 4.2: the rounder the set, the more a hint is worth
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

show_claim("thm-4.2")

# %% [markdown]
# ## The idea
#
# Algorithm 2 keeps one Follow-the-Leader for each hint. Within one hint's rounds the cumulative loss grows
# by at least $\alpha \|c_t\|$ along that hint, so each new loss turns it by an angle of order $1/(\alpha t)$.
# On a $q$-uniformly convex set the leader then moves by $(\alpha t)^{-1/(q-1)}$ at most, and the regret is
# at most the sum of these moves.
#
# ## Why this adversary
#
# Random losses test nothing: the hint is then so useful that the regret is negative. To make the leader move
# as far as the proof allows, put the hint on an axis, where the $L_q$ ball is flattest, and alternate
# $c = (\alpha, \pm\sqrt{1-\alpha^2})$. The leader always leans the wrong way. With the hint on the diagonal,
# where the ball is round, the same losses force only $\log T$.
#
# ## The result

# %%
show_figure("thm-4-2-rates")
show_rates("thm-4.2")
show_checks("thm-4.2")

# %% [markdown]
# The bound is linear in the number of hints, because the proof charges each leader for all $T$ rounds.
# They share the rounds, so Hölder's inequality gives the smaller factor $|V|^{1/(q-1)}$ for $q > 2$.
# Hints that are distinct but nearly equal should force exactly that: each leader starts from nothing, and
# the comparator loses nothing by serving them all.

# %%
show_figure("thm-4-2-dependence")

# %% [markdown]
# ## Where hints stop helping this algorithm
#
# The exponent $(q-2)/(q-1)$ passes $1/2$ at $q = 3$. On flatter balls gradient descent, which ignores the
# hints, has the better rate, and on the cube Follow-the-Leader learns nothing.

# %%
show_claim("beats-square-root")
show_claim("ftl-cube")
show_rates("ftl-cube")

# %% [markdown]
# ## Limits
#
# The sets are $L_q$ balls, and the adversaries act in a plane. The search covers short periodic sequences and
# their greedy variants, so the slack that it reports is an upper estimate. That this algorithm attains the rate
# does not make the rate optimal: that is the paper's first conjecture.
