# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Section 1: other kinds of hint, and no hint
#
# The paper places itself beside two earlier models. In one the player knows a coordinate of the coming loss, and in
# the other it has an estimate of the whole loss. Each gives a direction that the loss agrees with, and so a hint.
#
# ## Play a game
#
# The losses are $(\sqrt{1 - \sigma^2}, \pm\sigma)$ in turn, and the estimate is always $(\sqrt{1 - \sigma^2}, 0)$,
# which is off by $\sigma$. Algorithm 2 uses only its direction. Optimistic gradient descent takes a step ahead
# along it. Change the parameters in the second cell, and run again.

# %%
import matplotlib.pyplot as plt
import numpy as np

from hintsight import api
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

# %%
sigma, rounds = 0.8, 2000

# %%
hints = np.tile([1.0, 0.0], (rounds, 1))
losses = np.column_stack([np.full(rounds, np.sqrt(1 - sigma**2)), sigma * (-1) ** np.arange(rounds)])

plt.figure(figsize=(5, 2.8))
for game in api.replay(losses, hints, "l2", ["hint-set", "optimistic"]):
    plt.plot(np.arange(2, rounds + 1, 2), game.curve[1::2], label=game.title)
plt.gca().set(xlabel="rounds", ylabel="regret")
plt.legend()
plt.show()

# %% [markdown]
# Algorithm 2's regret soon flattens out, like $\ln T$. That of optimistic descent keeps growing, like $\sqrt{T}$.
#
# ## An estimate, used as a direction

# %%
show_claim("relative-error")

# %% [markdown]
# Estimates within $\sigma \|c\|$ of the loss $c$ fill a ball, which seen from the origin reaches $\arcsin \sigma$
# to each side of $c$. So their directions have the margin $\sqrt{1 - \sigma^2}$, which is more than the paper's
# $1 - \sigma$. Panel (a) shows the two cones, and (c) that the regret follows the narrower.

# %%
show_figure("notions-of-hint")

# %% [markdown]
# The claim is true but loose. In the last row, Algorithm 2's regret has the exponent $-1/2$ in $1 - \sigma$, where
# the claim allows $-1$. Algorithm 1 is told the margin $1 - \sigma$, and pays for that caution: its slope is
# about $1/(1 - \sigma)$, though these games are too short to settle it.

# %%
show_rates("relative-error")

# %% [markdown]
# ## An estimate, used as a place

# %%
show_claim("optimistic-descent")

# %% [markdown]
# See the exponents near $1/2$ in $T$ and near 1 in $\sigma$. A small $\sigma$ needs the longest game to settle.

# %%
show_rates("optimistic-descent")

# %% [markdown]
# ## One known coordinate

# %%
show_claim("hazan-megiddo")

# %% [markdown]
# The coordinate's sign is the hint. An exponent of 0 in $T$ means logarithmic growth, and the last row shows the
# factor $1/\alpha$.

# %%
show_rates("hazan-megiddo")

# %% [markdown]
# ## No hint

# %%
show_claim("no-hint-rate")

# %% [markdown]
# Against losses with fair random signs every learner expects to lose nothing, while the best action gains the length
# of a random walk. This is the $\sqrt{T}$ that hints are meant to beat. The premise below compares that length's
# formula with two real learners, averaged over every sequence of signs in a short game.

# %%
show_checks("no-hint-rate")

# %% [markdown]
# ## Not checked: EWOO's running time

# %%
show_claim("ewoo-runtime")

# %% [markdown]
# ## Not checked: the appendices

# %%
show_claim("hint-appendices")

# %% [markdown]
# ## Not checked: uniformly convex losses

# %%
show_claim("uniformly-convex-losses")
