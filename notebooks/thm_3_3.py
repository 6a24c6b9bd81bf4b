# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Theorem 3.3: on a round set, a hint buys logarithmic regret
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

show_claim("thm-3.3")

# %% [markdown]
# ## The idea
#
# Moving along $-v_t$ always lowers the loss, so one might go as far that way as the set allows. But the hint
# says nothing about the directions across it, and that strategy never learns them.

# %%
show_claim("naive-linear")
show_checks("naive-linear")

# %% [markdown]
# Algorithm 1 learns a point $\hat{x}_t$ and pushes it along $-v_t$ to the boundary. Seen as a function of
# $\hat{x}_t$, the loss then takes on the boundary's curvature and is exp-concave, so EWOO, which plays the mean
# of the density $\exp(-\beta \sum \hat{c})$, has logarithmic regret. We compute that mean on the continuum.
# Online Newton Step is no substitute, because the virtual loss has an unbounded gradient at the rim.
#
# ## Why this adversary
#
# Random losses test nothing: the hint is then so useful that the regret is negative. Two adversaries force a
# logarithm.
#
# - The **fixed hint** alternates $c = (\alpha, \pm s)$ under $v = e_1$, with $s^2 = 1 - \alpha^2$. The learner
#   always leans the wrong way, and its slope in $\ln T$ should tend to $s^2 / (2\alpha)$.
# - The **mirror** alternates $c = (\pm\sin\theta, \cos\theta)$ with $v = (\mp\sin\theta, \cos\theta)$, where
#   $\cos 2\theta = \alpha$. The best point is on the rim and EWOO's mean stays inside it, so every push goes
#   sideways. Laplace's method at the rim predicts the slope
#   $\frac{1}{\alpha}(1 + \frac{(d-1)(1-\alpha)}{2(1+\alpha)}) + \frac{\sin^2\theta}{2\cos\theta}$,
#   beside the bound's $d/\alpha$.
#
# ## The result

# %%
show_figure("thm-3-3-rates")
show_rates("thm-3.3")

# %% [markdown]
# The bound is checked at every round of every game, on the disc, an ellipse, $L_p$ balls and Euclidean balls of
# higher dimension. A seeded search over periodic sequences and their greedy variants also tries to break it.
# It is not told of the mirror. Its best sequence is played for as long as the mirror, and must break a bound
# that is made too small. The witness is the worst of these and the two adversaries above.

# %%
show_checks("thm-3.3")

# %% [markdown]
# ## Which factors of the bound are real
#
# A factor is *attained* if some adversary makes Algorithm 1 pay it. It is *needed* if the exact minimax player
# pays it too, since no learner does better than that one. It is not needed if some learner avoids it: gradient
# descent on a strongly convex surrogate has a bound without $d$ (see `conjecture-2`). The factor $G$ is a change
# of units, which every learner pays.

# %%
show_figure("thm-3-3-factors")
show_table("thm-3-3-factors")

# %% [markdown]
# ## Above three dimensions
#
# If hints and losses stay in a plane, the integral has three dimensions whatever $d$ is. Other games need the
# particle sampler, which is not told about the plane when we compare the two.

# %%
show_table("ewoo-sampler")

# %% [markdown]
# ## Limits
#
# The sets are ellipsoids and $L_p$ balls. The search covers short periodic sequences on the disc, and with few
# evaluations it may miss the worst. The slack is over all games, and shrinks as they grow longer: it is an upper
# estimate. Under one hint a slope takes a multiple of $1/\alpha^2$ rounds to settle, so fits at small
# margins may be undecided. Minimax slopes near their limit slowly; their exponents compare games
# that are equally far along. Sampled games are short, and have a standard error in place of an error estimate.
