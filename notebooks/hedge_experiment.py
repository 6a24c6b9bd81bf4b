# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The published experiment: Hedge on the S shape
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_table

show_claim("icml-table-2")

# %% [markdown]
# ## The idea
#
# A sum of convex quadratics is one quadratic, so Hedge's density is a Gaussian restricted to the S. It narrows as
# $\eta_t t$ grows. We integrate it exactly at every round and also draw actions from it, where the paper averages
# sampled runs.

# %%
show_figure("hedge-density")
show_figure("hedge-density-film")

# %% [markdown]
# ## Why these losses
#
# They are the paper's, which gives their form and the constants $M$ and $L$ but not their law. Ours follows the
# authors' public code: centres are uniform on the S, axes are turned at random, and eigenvalues are uniform up to the
# largest that $M$ and $L$ allow. Such losses are benign, so they show typical regret and force no bound. Once the
# Gaussian lies inside the S a round costs about $1/(\eta_t t)$, so the slope tends to $a - 1$.
#
# ## The result

# %%
show_table("icml-table-2-slopes")
show_figure("icml-figure-3")
show_checks("icml-table-2")

# %% [markdown]
# ## Limits
#
# The published slopes come from one sequence of losses, which we cannot recover, so they are compared with the mean
# over ours. The paper does not state the window of its fit; the last 1,000 rounds reproduce its bound slopes to the
# printed digits. These log-log slopes describe that window, and are not the asymptotic exponents.
