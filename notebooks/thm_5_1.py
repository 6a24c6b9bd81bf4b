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
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

show_claim("thm-5.1")

# %% [markdown]
# ## The idea
#
# If one action minimises every loss that the hint allows, play it. Otherwise some mixture of the losses has a
# mean with two minimisers, $x$ and $y$, which differ on a loss of the mixture. Draw from it independently.
# No learner can expect to do better than $x$. But $\sum_t c_t \cdot (x - y)$ is a random walk with mean zero, and
# the comparator, who chooses afterwards, gains its positive part: a constant times $\sqrt{T}$.
#
# ## Why this adversary
#
# A lower bound speaks of every learner, so beating a few says nothing. We compute the value of the game, which is
# the regret when both sides play best, by backward induction on how often each loss has been played.
#
# On the $L_1$ ball take $c = (\alpha, \pm s)$ with $s^2 = 1 - \alpha^2$. Fair signs force nothing, because their
# mean points at a vertex that stays the best. The mean must lie on a kink of the support function, where
# $|c_1| = |c_2|$. From $\alpha = 1/\sqrt{2}$ up no mixture reaches a kink, and the game is trivial.
#
# ## The result

# %%
show_figure("thm-5-1-values")
show_rates("thm-5.1")
show_checks("thm-5.1")

# %% [markdown]
# The minimax adversary answers each action with the loss that leaves the most regret to come. No learner should end
# below the value against it, and the minimax player should end on it. Algorithm 1 needs a strongly convex set, and
# cannot play here.

# %%
show_table("thm-5-1-learners")

# %% [markdown]
# ## The paper's example
#
# On the cube the coordinates are separate games. Two of them have fair signs, and each costs the mean distance of
# a simple random walk from its start, whatever the hint reveals of the others.

# %%
show_claim("cube-example")
show_checks("cube-example")

# %% [markdown]
# ## Limits
#
# The loss sets are finite and the polyhedra bounded. The random games have two to four losses in two to five
# dimensions. Their exact values are for short horizons; the growth beyond is that of the certificate's walk,
# evaluated in closed form. Our copy of the paper lacks the appendix with the proof, so the argument above is ours.
