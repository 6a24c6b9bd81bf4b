# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Theorem 5.1: on a polyhedron, a hint does not beat the square root
#
# A hint helps on a round set. This notebook shows that it does not help on a set with corners.
#
# ## Play it
#
# A lower bound speaks of every learner, so beating a few says nothing. We need the *value* of the game: the regret
# when both the learner and the adversary play as well as possible. Here the set is the $L_1$ ball, a diamond, and the
# adversary picks one of the two losses $(\alpha, \pm s)$ in each round, with $s = \sqrt{1 - \alpha^2}$. The hint is
# always $(1, 0)$. Change the parameters, and run the cells again.

# %%
import numpy as np

from hintsight import api
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

alpha = 0.5  # try 0.8: then one corner is best for both losses
horizons = [4, 16, 64, 256, 1024]

# %%
s = np.sqrt(1 - alpha**2)
losses = [[alpha, s], [alpha, -s]]
for horizon in horizons:
    game = api.minimax(losses, "l1", horizon)
    print(f"T = {horizon:4}: value {game.value:6.3f}, which is {game.value / np.sqrt(horizon):.3f} times √T")
print(game.certificate)

# %% [markdown]
# The value settles at a fixed multiple of $\sqrt{T}$, and the last line says why. Now let Algorithm 2 play eight
# rounds in which the losses take turns. Its first guesses are costly, but it soon settles on the best corner:
# taking turns is not how this adversary wins.

# %%
rounds = np.tile(losses, (4, 1))
hints = np.tile([1.0, 0.0], (len(rounds), 1))
print("regret after each round:", api.replay(rounds, hints, "l1", "hint-set").curve.round(2))

# %% [markdown]
# ## The theorem

# %%
show_claim("thm-5.1")

# %% [markdown]
# If one action minimises every loss that the hint allows, play it. Otherwise some mixture of the losses has a
# mean with two minimisers, $x$ and $y$, which differ on a loss of the mixture. Draw from it independently.
# No learner can expect to do better than $x$. But $\sum_t c_t \cdot (x - y)$ is a random walk with mean zero, and
# the best action in hindsight gains its positive part: a constant times $\sqrt{T}$.
#
# In panel (a), see that no learner's curve dips below the dashed value. In (b), see that fair signs, at probability
# one half, force nothing: their mean points at a corner that stays the best.

# %%
show_figure("thm-5-1-values")

# %% [markdown]
# The fitted exponents are one half, for the value and for the draws.

# %%
show_rates("thm-5.1")

# %% [markdown]
# The *minimax adversary* answers each action with the loss that leaves the most regret to come. In the table, no
# learner ends below the minimax player. Algorithm 1 needs a round set, and cannot play here.

# %%
show_table("thm-5-1-learners")

# %% [markdown]
# The first control puts the same test to the disc, where it must fail, and does.

# %%
show_checks("thm-5.1")

# %% [markdown]
# ## The paper's example on the cube

# %%
show_claim("cube-example")

# %% [markdown]
# On the cube the coordinates are separate games. Two of them have fair signs, and each costs the mean distance of
# a random walk from its start, whatever the hint reveals of the others. The checks find exactly that cost.

# %%
show_checks("cube-example")

# %% [markdown]
# ## Limits
#
# The loss sets are finite and the polyhedra bounded. The random games have two to four losses in two to five
# dimensions. Their exact values are for short horizons, and the growth beyond comes from a formula for the random walk.
# Our copy of the paper lacks the appendix with the proof, so the argument above is ours.
