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
# Follow-the-Leader plays the action that would have been best on all the losses so far. In general that can go
# badly. The lemma says that it goes well on a curved set, as long as the sum of the losses keeps growing in one
# direction, the hint $v$.
#
# ## Play a game
#
# The losses are $(\alpha, s)$ and $(\alpha, -s)$ in turn, with $s^2 = 1 - \alpha^2$, so their sum grows by $\alpha$
# a round along $v = (1, 0)$. The set is the $L_p$ ball. Change the parameters in the second cell, and run again.

# %%
import matplotlib.pyplot as plt
import numpy as np

from hintsight import api
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

# %%
p, margins, rounds = 2, [0.05, 0.5], 60

# %%
plt.figure(figsize=(5, 2.8))
for alpha in margins:
    learner, hint, sideways = api.AlgorithmTwo(api.LpBall(p)), np.array([1.0, 0.0]), []
    for t in range(rounds):
        sideways.append(learner.act(hint)[1])  # under one hint, Algorithm 2 is Follow-the-Leader
        learner.update(np.array([alpha, np.sqrt(1 - alpha**2) * (-1) ** t]))
    plt.plot(np.arange(1, rounds + 1), sideways, ".-", linewidth=0.6, label=f"α = {alpha}")
plt.gca().set(xlabel="round", ylabel="action, across the hint")
plt.legend()
plt.show()

# %% [markdown]
# The leader swings from round to round, and its regret comes from these swings. They die out as the sum of the
# losses grows longer, and do so sooner for the larger margin.
#
# ## The lemma

# %%
show_claim("lemma-4.1")

# %% [markdown]
# The lemma asks less than Theorem 4.2: only the sums must agree with the hint, and the losses may have any size.
# So we also play losses whose norms span three decades, losses that often point against the hint, and the worst
# games that the checker behind `hintsight check` can find. Every entry of the table stays below 1.

# %%
show_table("leader-sequences")

# %% [markdown]
# Alternating losses force the lemma's rate: each fitted exponent, and each share of the bound, agrees with theory.

# %%
show_rates("lemma-4.1")

# %% [markdown]
# The witness is the checker's worst game. Tiny losses cost nothing, yet can send the leader to the wrong side.

# %%
show_checks("lemma-4.1")

# %% [markdown]
# ## The two steps of its proof

# %%
show_claim("leader-steps")

# %% [markdown]
# A player who knew the next leader would have no regret, so Follow-the-Leader's regret is at most what its moves
# cost. On a curved set a move is small once the sum is long. Both steps hold in every round. The control gives the
# disc the constant that the paper prints for it, with which the disc does not meet the lemma's hypothesis.

# %%
show_checks("leader-steps")

# %% [markdown]
# ## Any hints, through a net

# %%
show_claim("hint-net")

# %% [markdown]
# Algorithm 2 learns nothing from a hint that it sees only twice. A *net* is a finite set of directions with one
# near every hint, and a *cell* is all the hints that share one. Rounding each hint to the net costs half the margin.
#
# Our adversary's hints never repeat, and visit every cell. See in (a) that the net turns linear regret into
# logarithmic, and in (b) what that costs in higher dimensions.

# %%
show_figure("hint-net")

# %% [markdown]
# With the net, the exponents are those of Theorem 4.2.

# %%
show_rates("hint-net")

# %% [markdown]
# ## Limits
#
# The long games against the net are in the plane. In higher dimensions we check on sampled hints that the net is
# fine enough. The paper's own net is in an appendix that our copy lacks.
