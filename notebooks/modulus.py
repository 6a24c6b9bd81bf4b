# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The modulus of convexity of $L_p$ balls
#
# Every bound of the hint paper divides by the constant $C$ in $\delta(\epsilon) \geq C\epsilon^q$, so a wrong $C$
# would make every check of a bound wrong.
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

show_claim("lp-modulus-printed")

# %% [markdown]
# ## The idea
#
# $\delta(\epsilon)$ is the least depth of the midpoint of a chord of length $\epsilon$, both measured in the set's
# own norm. We read the printed equality as a lower bound, which is weaker and is all that the proofs need.
#
# ## Why this witness
#
# One chord that is too shallow refutes a lower bound. On the disc, a chord of length 1 and the centre make an
# equilateral triangle, so its midpoint has norm $\sqrt{3}/2$. The printed modulus would put it at the centre.
#
# For other $p$ we search all chords of the plane, and compare the shallowest with Hanner's formula. In more
# dimensions a local search from random starts is free to leave the coordinate planes.
#
# ## The result

# %%
show_figure("modulus")
show_checks("lp-modulus-printed")

# %% [markdown]
# ## The constants that we use

# %%
show_claim("lp-modulus")
show_checks("lp-modulus")

# %% [markdown]
# ## A rounder ball inside the $L_1$ ball
#
# One might escape Theorem 5.1 by playing on an inscribed $L_p$ ball. Theorem 3.3 then costs a multiple of
# $\ln T/(p-1)$, and the lost corners cost $(1 - d^{1/p - 1})T$. The best $p$ balances the two, at a multiple of
# $\sqrt{T \ln T}$. The corrected modulus changes that multiple, and not the rate.

# %%
show_claim("l1-proxy")
show_rates("l1-proxy")
show_checks("l1-proxy")

# %% [markdown]
# ## Limits
#
# A search finds chords, so it bounds $\delta$ from above. That is enough to refute the printed constant; the
# corrected one has only survived the search, on a grid of $p$ and $\epsilon$. The proxy's guarantee is a formula
# that we evaluate. Algorithm 1 plays it for one short horizon, at which the best $p$ is still far from 1.
