# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Theorem 3.3: on a round set, a hint buys logarithmic regret
#
# Algorithm 1 has two steps. An inner learner proposes a point, and the algorithm pushes that point against the
# hint until it meets the boundary. The inner learner is EWOO (exponentially weighted online optimisation): it
# weighs every point by how well its pushed image would have done so far, and proposes the weighted mean.
#
# ## Play a game
#
# The adversary is the *mirror*. Its hint leans to one side of the vertical and its loss to the other, as far apart
# as the margin $\alpha$ allows, and they swap sides in every round. Change the parameters in the second cell, and
# run again.

# %%
import matplotlib.pyplot as plt
import numpy as np

from hintsight import api
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

# %%
alpha, rounds = 0.5, 6000

# %%
lean = np.arccos(alpha) / 2 * (-1) ** np.arange(rounds)
hints = np.column_stack([-np.sin(lean), np.cos(lean)])
losses = np.column_stack([np.sin(lean), np.cos(lean)])

learner = api.AlgorithmOne(api.LpBall(2), alpha)
for t, (hint, loss) in enumerate(zip(hints[:4], losses[:4], strict=True), 1):
    proposed, action = learner.virtual_action, learner.act(hint)
    learner.update(loss)
    print(f"round {t}: proposes {proposed.round(2) + 0}, plays {action.round(2)}, pays {loss @ action:.2f}")

# %% [markdown]
# The best fixed action is $(0, -1)$. The proposals move towards it, but each push goes sideways, and the loss
# comes from that side. Below, the whole game is played by Algorithm 1, by gradient descent, which ignores the
# hints, and by the naive strategy, which trusts them alone. Gradient descent leads at first, but only
# Algorithm 1's regret flattens out.

# %%
plt.figure(figsize=(5, 2.8))
for game in api.replay(losses, hints, "l2", ["hint", "ogd", "naive"]):
    plt.loglog(np.arange(2, rounds + 1, 2), game.curve[1::2], label=game.title)
plt.gca().set(xlabel="rounds", ylabel="regret")
plt.legend()
plt.show()

# %% [markdown]
# ## Why the hint alone is not enough

# %%
show_claim("naive-linear")

# %% [markdown]
# Moving against the hint always lowers the loss, so one might go as far that way as the set allows. But the hint
# says nothing about the directions across it, and that strategy never learns them. Its regret matches the paper's
# formula to rounding, and Algorithm 1's, which is the control, does not.

# %%
show_checks("naive-linear")

# %% [markdown]
# ## The theorem

# %%
show_claim("thm-3.3")

# %% [markdown]
# Seen as a function of the proposed point, the loss after the push takes on the boundary's curvature. That is what
# gives EWOO logarithmic regret; the notebook on the virtual loss follows this proof step by step.
#
# Here is the mirror again, for far longer. See in (a) that the regret becomes a straight line in $\ln T$, and in
# (c) that random losses would have tested nothing.

# %%
show_figure("thm-3-3-rates")

# %% [markdown]
# The slope of that line can be predicted. Let the hint lean by $\varphi$ and the loss by $\psi$, with
# $\cos(\varphi + \psi) = \alpha$. Laplace's method at the rim of the ball gives the slope
# $\frac{1}{\alpha}(1 + \frac{d-1}{2} \tan\varphi \tan\psi) + \frac{1}{2} \sin\psi \tan\psi$, beside the bound's
# $d/\alpha$. The mirror has $\varphi = \psi$. The *narrow mirror* leans its hints less, and is worse in the long
# run. The *fixed hint* does not lean them at all, and the first term then vanishes. In the table, compare each
# estimate with its theory.

# %%
show_rates("thm-3.3")

# %% [markdown]
# The bound is checked at every round of every game, and the checker behind `hintsight check` also tries to break
# it. Every check stays below 1, while the controls, which are wrong on purpose, pass it. The witness is the
# checker's worst game. It is short, so the long games above come closer to the bound.

# %%
show_checks("thm-3.3")

# %% [markdown]
# ### Which factors of the bound are real
#
# A factor is *attained* if some adversary makes Algorithm 1 pay it. It is *needed* if the best possible learner
# pays it too; we compute that learner's regret exactly. See that the dimension is attained but not needed:
# surrogate descent, from the notebook on the second conjecture, avoids it.

# %%
show_figure("thm-3-3-factors")
show_table("thm-3-3-factors")

# %% [markdown]
# ### Above three dimensions
#
# EWOO's mean is an integral over the set, which in many dimensions must be sampled. Games that stay in a plane
# also have an exact answer. The table shows that the two agree within a few standard errors.

# %%
show_table("ewoo-sampler")

# %% [markdown]
# ## Limits
#
# The sets are ellipsoids and $L_p$ balls. The ratio of regret to bound still rises as the games grow longer, and
# a search can miss the worst game. Under one hint a slope takes a multiple of $1/\alpha^2$ rounds to settle, so
# fits at small margins may be undecided.
