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
# $\eta_t t$ grows. We integrate it at every round and also draw actions from it, where the paper averages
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
# ## Two bounds that the poster leaves out
#
# Lemma 2 needs neither a uniform prior nor fatness. We play $\ell(s) = s_1$ against a prior that favours the worst
# point, and on the horn, and take in every round the least bound over 200 sets $\{s_1 \leq d\}$.

# %%
show_claim("icml-lemma-2")
show_checks("icml-lemma-2")

# %% [markdown]
# Theorems 1 and 2 state the bound for rates with a factor $\sqrt{\ln t}$, which the published experiment does not play.
# We play them against the funnel and against a small island. The control is the end $\alpha = 0$ of the stated range.

# %%
show_claim("icml-theorem-2")
show_checks("icml-theorem-2")

# %% [markdown]
# ## Limits
#
# The published slopes come from one sequence of losses, which we cannot recover, so they are compared with the mean
# over ours. The paper does not state the window of its fit. We chose the last 1,000 rounds to match its bound slopes,
# so their last digit is no independent evidence. These log-log slopes describe that window, and are not the
# asymptotic exponents.
