# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The virtual loss: Theorem 3.3's proof, step by step
#
# ## The statements

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

show_claim("virtual-curvature")
show_claim("lemma-3.1")
show_claim("lemma-3.2")
show_claim("prop-2.2")

# %% [markdown]
# ## The idea
#
# The virtual loss $\hat{c}(x)$ is the least loss on the chord through $x$ along the hint. By equation (1) the
# player can reach that point without knowing $c$, so the real loss equals the virtual one, while the virtual
# comparator can only be better (Lemma 3.2). The boundary's curvature makes $\hat{c}$ exp-concave (Lemma 3.1), and
# EWOO has logarithmic regret on such losses (Proposition 2.2).

# %%
show_figure("virtual-loss")
show_figure("ewoo-density")

# %% [markdown]
# ## Why these experiments
#
# - **Curvature.** We test midpoints of random pairs on $L_p$ balls, also for $p > 2$, where Section 6 would start
#   from this property. The control is the cube.
# - **Lemma 3.1.** In the plane $\hat{c}$ depends on one coordinate, so its true parameter is the least
#   $\hat{c}'' / \hat{c}'^2$. We search over chords, hints and losses, and check the search against a closed form on
#   the disc. In higher dimensions we test midpoints. The control takes $C$ from the paper's printed modulus.
# - **Lemma 3.2.** It speaks of single paths, so we solve for the virtual comparator after every round, with a
#   certified bracket. Where no hint can push the best point further, the lemma is an equality; hints from all
#   round the disc part the two regrets. The control leaves out the push.
# - **Proposition 2.2.** The mirror forces its rate. The control claims a far larger $\beta$.
#
# ## The result

# %%
show_figure("virtual-audit")
show_checks("virtual-curvature")
show_checks("lemma-3.1")
show_checks("lemma-3.2")
show_checks("prop-2.2")

# %% [markdown]
# ## When $\alpha$ is unknown
#
# Guess $\alpha = 1$. When a round's margin falls short, halve the guess until it fits and start afresh. An epoch
# with guess $2^{-k}$ costs at most $2^k B_1$, the round that ends it at most $2GR$, and $k \leq K$. The sum is within
# a factor of four of the bound for a known $\alpha$, but for the $2GRK$. The staircase adversary lowers its margin
# just enough to force each restart. A learner that restarts without halving plays $-v$ for ever, and is the control.

# %%
show_claim("alpha-doubling")
show_rates("alpha-doubling")
show_checks("alpha-doubling")

# %% [markdown]
# ## Limits
#
# The true parameter is a minimum over a grid, so it is an upper estimate. As $\alpha \to 0$ it nears the claimed
# one on the disc, until rounding leaves the check undecided. Proposition 2.2 is a cited result about all exp-concave
# losses; here it meets only the virtual ones. The doubling scheme is ours, and may differ from the appendix's.
