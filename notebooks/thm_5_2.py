# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Theorem 5.2: on the Euclidean ball, a hint does not beat the logarithm
#
# With hints, the regret on the disc can be as low as $\log T$. This notebook shows that it cannot be lower.
#
# ## Play it
#
# The adversary picks one of the two losses $(\alpha, \pm s)$ in each round, with $s = \sqrt{1 - \alpha^2}$, and the
# hint is always $(1, 0)$. The game's *value* is the regret when both sides play as well as possible. We put Algorithm 2
# beside it, against losses that take turns. Change the parameters, and run the cells again.

# %%
import numpy as np

from hintsight import api
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

alpha = 0.5
horizons = [4, 16, 64, 256, 1024]

# %%
s = np.sqrt(1 - alpha**2)
losses = np.array([[alpha, s], [alpha, -s]])
rounds = np.resize(losses, (max(horizons), 2))
played = api.replay(rounds, np.tile([1.0, 0.0], (len(rounds), 1)), "l2", "hint-set")
for horizon in horizons:
    value = api.minimax(losses, "l2", horizon).value
    print(f"T = {horizon:4}: value {value:.3f}, Algorithm 2 {played.curve[horizon - 1]:.3f}")

# %% [markdown]
# Each time that $T$ grows fourfold, each column gains roughly the same amount again. That is how a logarithm grows.
#
# ## The theorem

# %%
show_claim("thm-5.2")

# %% [markdown]
# On a ball each direction has its own minimiser, so the game is trivial only if all losses point the same way.
# Otherwise the learner has to estimate the direction of the mean loss. After $t$ rounds its estimate has a variance
# of order $1/t$. The ball's curvature turns that into a loss of the same order, and these add up to $\ln T$.
#
# Fair signs leave nothing to estimate, and force only a constant. So our adversary draws the signs' bias once, from
# a Beta distribution, and hides it. We compute exactly what the best learner for that adversary pays on average.
# In panel (b), see this curve level off above zero, while that of fair signs falls to zero.

# %%
show_figure("thm-5-2-values")

# %% [markdown]
# The slopes of the two enclosing curves meet their theory. The value's own slope still creeps upwards, so we
# assert no figure for it.

# %%
show_rates("thm-5.2")

# %% [markdown]
# The *minimax adversary* answers each action with the loss that leaves the most regret to come. In the table, no
# learner ends below the minimax player.

# %%
show_table("thm-5-2-learners")

# %% [markdown]
# The first control puts the same test to fair signs, where it must fail, and does.

# %%
show_checks("thm-5.2")

# %% [markdown]
# ## Limits
#
# Two losses in a plane are enough for a lower bound, but say nothing of how it depends on the dimension.
# Our copy of the paper lacks the appendix with the proof, so the hidden bias is our choice.
