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
# ## The statements
#
# The paper places itself beside two earlier models. In one the player knows a coordinate of the loss, and in
# the other it has an estimate of the whole vector. Each gives a direction with a margin, and so a hint.

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

show_claim("hazan-megiddo")
show_claim("relative-error")
show_claim("optimistic-descent")

# %% [markdown]
# ## The idea
#
# Estimates within $\sigma \|c\|$ of $c$ fill a ball, and the tangents to that ball from the origin make an angle
# $\arcsin \sigma$ with $c$. So the estimate's direction has margin $\sqrt{1 - \sigma^2}$. Optimistic gradient
# descent uses the same estimate as a place, and its regret stays proportional to $\sigma \sqrt{T}$.
#
# ## Why this adversary
#
# The losses $(\sqrt{1 - \sigma^2}, \pm\sigma)$ share the estimate $(\sqrt{1 - \sigma^2}, 0)$, which lies on
# both tangents. They have the least margin that the model allows, and its largest error.
#
# ## The result

# %%
show_figure("notions-of-hint")
show_rates("hazan-megiddo")
show_rates("relative-error")
show_rates("optimistic-descent")

# %% [markdown]
# ## Without hints
#
# Against fair signs every learner expects to lose nothing, while the best action gains the length of a random
# walk. This is the $\sqrt{T}$ that the hints are meant to beat.

# %%
show_claim("no-hint-rate")
show_checks("no-hint-rate")

# %% [markdown]
# ## Limits
#
# All these games are on the disc. Three passages cannot be checked at all.

# %%
show_claim("ewoo-runtime")
show_claim("hint-appendices")
show_claim("uniformly-convex-losses")
