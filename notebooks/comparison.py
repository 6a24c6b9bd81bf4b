# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The learners side by side, and yours among them
#
# The theorems bound a learner's regret in the worst case. They do not say which learner to use. So here every
# learner meets the same rounds, and we compare their regrets.
#
# ## Play a game
#
# Each round's hint is one of the four directions along the axes. The loss lies to its left or right, at the widest
# angle that the margin $\alpha$ allows. With the probability `wrong`, the hint is then reversed. Change the
# parameters in the second cell, and run again.

# %%
import matplotlib.pyplot as plt
import numpy as np

from hintsight import api
from hintsight.notebook import show_figure, show_table

# %%
learners = ["hint-set", "ftl", "ogd", "naive"]
alpha, wrong, rounds, seed = 0.5, 0.0, 500, 0

# %%
rng = np.random.default_rng(seed)
hint_angles = rng.integers(4, size=rounds) * np.pi / 2
loss_angles = hint_angles + rng.choice([-1, 1], rounds) * np.arccos(alpha)
hint_angles += np.pi * (rng.random(rounds) < wrong)
losses, hints = (np.column_stack([np.cos(angles), np.sin(angles)]) for angles in (loss_angles, hint_angles))

plt.figure(figsize=(5, 2.8))
for game in api.replay(losses, hints, "l2", learners):
    plt.plot(np.arange(1, rounds + 1), game.curve, label=game.title)
plt.gca().set(xlabel="rounds", ylabel="regret")
plt.legend()
plt.show()

# %% [markdown]
# The losses cancel on average, so no fixed action gains much. Follow-the-Leader and gradient descent ignore the
# hints, and do about as well as that. A learner that uses the hints gains up to $\alpha$ in every round, so its
# regret is negative. Set `wrong` to 0.5, where a hint tells nothing, and the gain is gone.
#
# ## Four adversaries
#
# An *adversary* is a rule that chooses the hints and the losses. The stored comparison has four. They play on the
# disc, unless the configuration says otherwise.
#
# - *Alternating* keeps one hint, and swings the loss to either side of it.
# - *Mirror* swings the hint against the loss.
# - *Greedy* keeps one hint, sees each action, and picks the loss within the margin that adds most regret.
# - *Random* is the game above, played many times.
#
# See that no learner wins everywhere. The *naive strategy* plays the point farthest against the hint. It is hard
# to beat on random losses, but its regret grows in proportion to $T$ in (b) and (c). Algorithms 1 and 2 gain almost
# as much on random losses, and stay low in every panel.

# %%
show_figure("comparison")

# %% [markdown]
# Here are the ends of those curves. Compare Algorithm 1 with gradient descent, which ignores the hints.

# %%
show_table("comparison-regrets")

# %% [markdown]
# ## Is a difference more than luck?
#
# Every learner meets the same random runs. So two learners' regrets can be subtracted run by run, and the luck that
# they share cancels. A difference is more than luck if its interval, from Low to High, leaves out zero.
#
# These tables use the names that you would type: `hint` is Algorithm 1, `hint-set` Algorithm 2, `ftl`
# Follow-the-Leader and `ogd` gradient descent.

# %%
show_table("comparison")

# %% [markdown]
# The next table has one row for each pair. A learner of your own appears in it beside every built-in one. To add
# one, name its file under `learners` in `config/config.yaml`. You can also add an adversary, wrong hints and a
# file of rounds, as `docs/bring-your-own.md` explains.

# %%
show_table("comparison-pairs")

# %% [markdown]
# ## Limits
#
# Four adversaries are not the worst case: a learner that wins here may have linear regret elsewhere. To search for
# its worst case, use `hintsight check`. Each interval stands alone, with no correction for their number. No verdict
# depends on this page.
