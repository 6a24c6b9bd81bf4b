# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Theorem 4.2: the rounder the set, the more a hint is worth
#
# Algorithm 2 keeps a separate sum of past losses for each hint. When a hint comes, it plays the *leader*: the
# action that is best for that hint's sum. The theorem bounds its regret on sets whose boundary is curved, such as
# the $L_q$ ball $\{x : \sum_i |x_i|^q \leq 1\}$. That is the disc for $q = 2$, and nears the square as $q$ grows.
#
# ## Play a game
#
# The hint is always $(1, 0)$, where the ball is flattest. The losses alternate between $(\alpha, s)$ and
# $(\alpha, -s)$, with $s^2 = 1 - \alpha^2$. Change the parameters in the second cell, and run again.

# %%
import matplotlib.pyplot as plt
import numpy as np

from hintsight import api
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

# %%
q, alpha, rounds = 3, 0.5, 2000

# %%
ball = api.LpBall(q)
hints = np.tile([1.0, 0.0], (rounds, 1))
losses = np.column_stack([np.full(rounds, alpha), np.sqrt(1 - alpha**2) * (-1) ** np.arange(rounds)])

learner = api.AlgorithmTwo(ball)
for t, (hint, loss) in enumerate(zip(hints[:6], losses[:6], strict=True), 1):
    action = learner.act(hint)
    learner.update(loss)
    print(f"round {t}: plays {action.round(2) + 0}, meets {loss.round(2)}, pays {loss @ action:.2f}")

# %% [markdown]
# The best fixed action, $(-1, 0)$, pays $-\alpha$ a round. In every second round the leader leans away from the
# last loss, and so into the next. It leans less as the sum grows longer, but on a flat ball only slowly.

# %%
game = api.replay(losses, hints, ball, "hint-set")
plt.figure(figsize=(5, 2.6))
plt.plot(np.arange(1, rounds + 1), game.curve)
plt.gca().set(xlabel="rounds", ylabel="regret")
plt.show()
print(f"The regret is {game.regret:.1f}, and the theorem allows {game.bound:.1f}.")

# %% [markdown]
# ## The theorem

# %%
show_claim("thm-4.2")

# %% [markdown]
# Within one hint's rounds, the sum of the losses grows by at least $\alpha \|c_t\|$ along that hint. So each new
# loss turns the sum by an angle of about $1/(\alpha t)$, and on the $L_q$ ball the leader then moves by
# $(\alpha t)^{-1/(q-1)}$ at most. The regret is at most the sum of these moves.
#
# The game above forces exactly that. Here it is again, for millions of rounds and several $q$. See in (c) that
# the fitted exponents lie on the theorem's curve.

# %%
show_figure("thm-4-2-rates")

# %% [markdown]
# The bound is linear in the number of hints $|V|$, because the proof charges each leader for all $T$ rounds.
# They share the rounds, so for $q > 2$ Hölder's inequality gives the smaller factor $|V|^{1/(q-1)}$. Panel (b)
# below shows it, with hints that are distinct but nearly equal.

# %%
show_figure("thm-4-2-dependence")

# %% [markdown]
# The rate counts as attained if two things agree with theory for every $q$: the exponent of $T$, and the share of
# the bound that the regret takes in the long run. A bound coded four times too large would still hold, and have
# the same exponent, but its share would be wrong.

# %%
show_rates("thm-4.2")

# %% [markdown]
# The checker, which `hintsight check` runs on your own theorems, then searches for the worst game on each set.
# The table sets its worst ratio beside the long run's. On the flattest balls the worst comes in the very first
# rounds, and so says little about long games.

# %%
show_table("thm-4-2-slack")

# %% [markdown]
# Every check stays below 1. The controls are games that must pass 1, to show that the checks can fail.

# %%
show_checks("thm-4.2")

# %% [markdown]
# ## Where a hint beats no hint

# %%
show_claim("beats-square-root")

# %% [markdown]
# Without hints the best possible regret grows as $\sqrt{T}$. The theorem's exponent $(q-2)/(q-1)$ passes $1/2$ at
# $q = 3$, so on flatter balls gradient descent, which ignores the hints, has the better rate.
#
# ## On the cube

# %%
show_claim("ftl-cube")

# %% [markdown]
# The cube's leader jumps from corner to corner, and never learns. See the exponent climb to 1 as $q$ grows.

# %%
show_rates("ftl-cube")

# %% [markdown]
# ## Limits
#
# A search can miss the worst game, so the bound may be tighter than it looks here. That Algorithm 2 pays this rate
# does not mean that every learner must: that question is the paper's first conjecture.
