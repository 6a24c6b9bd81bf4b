# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Hedge's relatives: convex losses, covers and other regularisers
#
# The poster places Hedge beside three neighbours: the learners for convex losses, Hedge on a finite grid, and
# dual averaging.
#
# ## Play a game
#
# The loss on $[-1, 1]$ is $s^4 - s^2 + bs$ in every round, which has two valleys. For $b > 0$ the left one is
# deeper. A few early rounds push the learners to the right. Change the parameters in the second cell, and run
# again.

# %%
import matplotlib.pyplot as plt
import numpy as np

from hintsight import api
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

# %%
rounds, tilt, misleading_rounds = 500, 0.2, 10

# %%
line, t = api.box(-1, 1), np.arange(1, rounds + 1)
tilts = np.where(t <= misleading_rounds, -tilt, tilt)
losses = api.polynomial(np.column_stack([np.ones(rounds), -np.ones(rounds), tilts]), powers=[[4], [2], [1]])

learners = {
    "gradient descent": api.GradientDescent(line, scale=0.2),
    "Hedge": api.Hedge(),
    "Hedge on two cells": api.CoverHedge(fineness=1 / 2),
}
plt.figure(figsize=(5, 2.6))
for name, learner in learners.items():
    plt.plot(t, api.play(line, learner, losses).regret, label=name)
plt.gca().set(xlabel="rounds", ylabel="regret")
plt.legend()
plt.show()

# %% [markdown]
# Gradient descent sees only the slope under its feet, and stays in the wrong valley. Hedge sees the whole loss,
# and moves over. So does Hedge on two cells, but it can never do better than the better of their midpoints.
#
# ## Convex losses

# %%
show_claim("hedge-table-convex")

# %% [markdown]
# A convex loss lies above its tangent, so the gradient at one point speaks for the whole set. Against slopes that
# alternate in sign, each step of gradient descent is a step the wrong way, which forces its $\sqrt{t}$. See that
# in (a), and in (b) what happens without convexity.

# %%
show_figure("hedge-relatives-table")

# %% [markdown]
# The fitted exponent is $1/2$. Follow-the-Leader, which jumps to the best point so far, is the control.

# %%
show_rates("hedge-table-convex")
show_checks("hedge-table-convex")

# %% [markdown]
# ## Exp-concave losses

# %%
show_claim("hedge-table-expconcave")

# %% [markdown]
# A loss $\ell$ is $\alpha$-*exp-concave* if $e^{-\alpha \ell}$ is concave. The main example is minus the
# logarithm of a portfolio's return. EWOO, short for exponentially weighted online optimisation, plays the mean of
# Hedge's density, and its regret is about the logarithm of one over the volume of that density's peak.
#
# If one of $n + 1$ assets always wins, the peak sits in a corner, with a volume of the order $t^{-n}$. If the
# assets take turns, it lies inside, with a volume of the order $t^{-n/2}$. See that the fitted slopes in $\ln t$
# are $n$ and $n/2$.

# %%
show_rates("hedge-table-expconcave")

# %% [markdown]
# EWOO on portfolios is Cover's universal portfolio, whose finite sum checks our integrals.

# %%
show_checks("hedge-table-expconcave")

# %% [markdown]
# ## Learning on a cover, as printed

# %%
show_claim("hedge-cover-printed")

# %% [markdown]
# A *cover* cuts the set into small cells, and plays one point for each. As in the game above, the best point of
# the set can beat all of those in every round. See how far the regret ends above the printed bound.

# %%
show_checks("hedge-cover-printed")

# %% [markdown]
# ## The cover and the continuum

# %%
show_claim("hedge-cover")

# %% [markdown]
# With the factor $T$ restored, the cells must shrink as $1/\sqrt{T}$, so there are $T^{n/2}$ of them. Both
# learners play the same random quadratics. See that their regrets in (b) are alike, while their work in (c) is
# not.

# %%
show_figure("hedge-cover")

# %% [markdown]
# Work is counted, not timed. The cover updates every cell. The continuum adds up the loss's coefficients, and
# draws an action by making proposals until one is accepted. The large covers cannot be built, so these quadratics
# have their axes along the cube's, and the cover's regret is then a sum over the coordinates. A premise checks
# that on covers that we do build. The last control shows that the saving needs a density that is easy to draw
# from.

# %%
show_checks("hedge-cover")

# %% [markdown]
# ## Dual averaging

# %%
show_claim("dual-averaging")

# %% [markdown]
# A *regulariser* $\psi$ charges a density for being concentrated. The entropy charges $n \ln(1/d)$ for a width
# $d$, and a squared $p$-norm charges a power of $1/d$. See in (b) that this greater reluctance costs a higher
# power of $t$.

# %%
show_figure("dual-averaging")

# %% [markdown]
# A fixed slope into a corner makes the learner pay for its reluctance, and alternating slopes make it pay for its
# rate. Both reach the bound's exponent.

# %%
show_rates("dual-averaging")
show_checks("dual-averaging")

# %% [markdown]
# ## Lemma 4: a smooth conjugate

# %%
show_claim("icml-lemma-4")

# %% [markdown]
# The lemma says that a small change of the losses moves dual averaging's density only a little. We try it on
# random step functions of many sizes. Each regulariser comes close to the limit, and the entropy passes it in the
# wrong norm.

# %%
show_checks("icml-lemma-4")

# %% [markdown]
# ## Lemma 5: regret against a density

# %%
show_claim("icml-lemma-5")

# %% [markdown]
# In each round we compare with the density that makes the bound tightest, among about a hundred candidates.
# Alternating slopes take nearly all of the bound.

# %%
show_checks("icml-lemma-5")

# %% [markdown]
# ## Densities and points

# %%
show_claim("icml-supplement-2")

# %% [markdown]
# A uniform density on a tiny box around the best point loses almost nothing more than that point. The control is
# a best point that stands alone, which no density can see.

# %%
show_checks("icml-supplement-2")

# %% [markdown]
# ## Limits
#
# The played games are in up to three dimensions, but for the continuum's side of the comparison with a cover.
# Theorem 3 is checked with a uniform density around the best point, as in the paper's own example; the best
# density could give a smaller bound. The count of work leaves out two eigendecompositions of order $n$ a round.
