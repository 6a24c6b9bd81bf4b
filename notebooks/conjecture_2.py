# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Past the paper: any hints in any dimension, and wrong hints
#
# This is numerical evidence about learners and bounds of our own, not replication.
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

show_claim("conjecture-2")

# %% [markdown]
# ## The idea
#
# Keep an inner point $\bar{x}$ in the ball, and spend the room between it and the rim on the hint: play
# $x = \bar{x} + (\|\bar{x}\|^2 - 1) v / 2$. This is feasible, since $r + (1 - r^2)/2 \leq 1$. As a function of
# $\bar{x}$ its loss is $(c \cdot v)$-strongly convex, and it equals $c \cdot \bar{x}$ on the rim, where the best
# action lies. Gradient descent on strongly convex losses then gives $\log T$, with no integral and no net.
# On an $L_q$ ball, $\|\bar{x}\|_q^q / q$ takes the square's place.
#
# ## Why this adversary
#
# The losses alternate as they do against Algorithm 2, but the hint moves a little after each pair of rounds.
# It is as useful as before, yet a learner that keeps a leader for each hint starts afresh every time.
#
# ## The result

# %%
show_figure("conjecture-2")
show_rates("conjecture-2")
show_checks("conjecture-2")

# %% [markdown]
# ## Wrong hints
#
# The paper assumes that every hint is right. Algorithm 1 always goes to the boundary along the hint, so a
# reversed hint sends it across the set. Algorithm 2 does not mind a hint's sign, but its leader for a useless
# hint is plain Follow-the-Leader, which alternating losses defeat. Surrogate descent survives both by trusting
# the hints less each time that one is wrong.

# %%
show_claim("wrong-hints")
show_figure("wrong-hints")
show_checks("wrong-hints")

# %% [markdown]
# ## Limits
#
# The conjecture speaks of all uniformly convex sets, and we play on $L_q$ balls. The adversary that forces the
# rate acts in a plane; only the random and greedy ones use every coordinate. Wrong hints come at fixed
# intervals, in two patterns.
