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
# Algorithm 1 pushes a proposed point $x$ against the hint until it meets the boundary, and plays the result. The
# *virtual loss* $\hat{c}(x)$ is what that result costs. The proof has three steps: $\hat{c}$ is curved, the inner
# learner EWOO has small regret on curved losses, and the real regret is no larger than that.
#
# ## Play a game
#
# The hint points up, and the loss is as far from it as the margin $\alpha$ allows, on either side in turn. Change
# the parameters in the second cell, and run again; $p$ may be anything above 1 and up to 2.

# %%
import matplotlib.pyplot as plt
import numpy as np

from hintsight import api
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

# %%
p, alpha, rounds = 2, 0.5, 2

# %%
ball, hint = api.LpBall(p), np.array([0.0, 1.0])
learner = api.AlgorithmOne(ball, alpha)
points = np.outer(np.linspace(-1, 1, 201), [1, 0])

plt.figure(figsize=(5, 2.8))
for t in range(1, rounds + 1):
    loss = np.array([np.sqrt(1 - alpha**2) * (-1) ** t, alpha])
    proposed, action = learner.virtual_action, learner.act(hint)
    learner.update(loss)
    plt.plot(points[:, 0], ball.push(points, hint) @ loss, color=f"C{t % 2}")
    plt.plot(proposed[0], loss @ action, "o", color=f"C{t % 2}")
    plt.annotate(t, (proposed[0], loss @ action), (0, 6), textcoords="offset points", ha="center")
plt.gca().set(xlabel="proposed point, across the hint", ylabel="virtual loss", xticks=[-1, 0, 1])
plt.show()

# %% [markdown]
# The real losses are linear, yet both virtual losses are curved like a bowl. Each dot is the loss that the learner
# really paid in that round, above the point that it proposed, and it lies on that round's curve.
#
# ## The virtual loss is curved

# %%
show_claim("virtual-curvature")

# %% [markdown]
# See in (b) where the curvature comes from: a midpoint is pushed further than the two ends are on average.

# %%
show_figure("virtual-loss")

# %% [markdown]
# We measure that gap for random pairs of points on several $L_p$ balls. It is never below the promised one, and
# on the cube, which is the control, it vanishes.

# %%
show_checks("virtual-curvature")

# %% [markdown]
# ## It is exp-concave

# %%
show_claim("lemma-3.1")

# %% [markdown]
# A loss $f$ is $\beta$-*exp-concave* if $e^{-\beta f}$ is concave. In the plane the largest such $\beta$ is the
# least value of $\hat{c}'' / \hat{c}'^2$, which we search for. Panel (a) shows that the lemma's $\beta$ is safe,
# and on the disc almost exact. The other two panels belong to the sections below.

# %%
show_figure("virtual-audit")

# %% [markdown]
# The control takes the constant $C$ that the paper prints for $L_p$ balls, which is eight times too large. The disc
# does not meet the lemma's hypothesis with that $C$, and the conclusion then fails too. The lemma itself is right.

# %%
show_checks("lemma-3.1")

# %% [markdown]
# ## EWOO learns such losses

# %%
show_claim("prop-2.2")

# %% [markdown]
# EWOO gives each point the weight $e^{-\beta \sum \hat{c}}$, and proposes the weighted mean. See the weight gather
# at the rim, around the best action.

# %%
show_figure("ewoo-density")

# %% [markdown]
# The mirror adversary of Theorem 3.3's notebook forces the logarithm, with the slope that theory predicts. With a
# $\beta$ that is far too large, which is the control, the bound breaks.

# %%
show_rates("prop-2.2")
show_checks("prop-2.2")

# %% [markdown]
# ## Real regret is at most virtual regret

# %%
show_claim("lemma-3.2")

# %% [markdown]
# The learner pays exactly its virtual loss, while the fixed point that it is compared with can only gain from being
# pushed. We solve for the best such point after every round. Both checks hold up to rounding, and both fail for a
# learner that leaves out the push.

# %%
show_checks("lemma-3.2")

# %% [markdown]
# ## When the margin is unknown

# %%
show_claim("alpha-doubling")

# %% [markdown]
# Guess $\alpha = 1$. When a round's margin falls short, halve the guess until it fits, and start afresh. A stretch
# with the guess $2^{-k}$ costs at most $2^k B_1$, the round that ends it at most $2GR$, and $k \leq K$. See that
# the regret keeps the slope of Algorithm 1 told the last guess. The control divides its guess by 16 in place of 2,
# and then learns too slowly for the bound.

# %%
show_rates("alpha-doubling")
show_checks("alpha-doubling")

# %% [markdown]
# ## Limits
#
# The true $\beta$ is a minimum over a grid, so it may be a little smaller. Proposition 2.2 is a cited result about
# all exp-concave losses; here it meets only the virtual ones. The doubling scheme is ours, and may differ from the
# one in the paper's appendix.
