# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Hedge on a continuum: fatness is enough
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

show_claim("hedge-final")

# %% [markdown]
# ## The idea
#
# Against a density $x$, Hedge pays about $M^2\eta/8$ a round for following the losses, and once $\psi(x)/\eta$
# for not having started at $x$. A point has infinite entropy $\psi$, so compare with the uniform density on a small
# set around the best point instead. Fatness supplies one: shrink the point's convex part by $1/t$. Its entropy is at
# most $B = n \ln t + \ln(1/v)$, and over all $t$ rounds it loses at most $LD$ more than the point.
#
# ## Why this adversary
#
# Random slopes of mean zero cost every learner the same regret, of the order $\sqrt{T}$, and leave most of the bound
# unused. Our adversary forces each of its terms in turn.
#
# For 98% of the rounds a steep step
# alternates with its mirror image: the density always leans the wrong way, and its losses have nearly the largest
# variance that $[0, 1]$ allows. Then a narrow funnel favours one corner, and Hedge pays the logarithm of the funnel's
# volume, over $\eta$, to find it. For $v$, the best points form an island with that share of the volume.
#
# ## The result
#
# The exponents are those of the regret divided by $\sqrt{\ln T}$, so $1/2$ means $\sqrt{T \ln T}$.

# %%
show_figure("hedge-final")
show_checks("hedge-final")
show_rates("hedge-final")

# %% [markdown]
# ## What is lost without fatness
#
# The horn has width $e^{2 - 2/x}$, so the points within $d$ of its tip have entropy about $2/d$, not $n \ln(1/d)$.
# Against $\ell(s) = s_1$ the density sits near $x = \sqrt{2/(\eta_t t)}$, and the regret grows as $T^{3/4}$ up to a
# logarithm. It is still sublinear, as Corollary 1 of the full paper allows, but no $v > 0$ gives a valid bound.

# %%
show_figure("hedge-fatness")

# %% [markdown]
# ## The basic bound and its tuning
#
# The largest $R(x) - \psi(x)/\eta$ over all densities $x$ is the learner's loss less a soft minimum of the cumulative
# loss, which this adversary has in closed form. So the basic bound is checked against every density at once.

# %%
show_claim("hedge-basic")
show_checks("hedge-basic")
show_claim("hedge-tuned")

# %% [markdown]
# ## The rate in the table
#
# With $\eta_t = 1/\sqrt{t}$ the bound's term $B/\eta_t$ is $\sqrt{t} \ln t$, and a loss that arrives late makes Hedge
# pay it. A fixed loss hides this, because the early rates are large and find the best point cheaply. No finite game
# can contradict an $O(\cdot)$, so the refutation is the derivation below, and the games check the derivation.

# %%
show_claim("hedge-table-rate")
show_figure("hedge-table-rate")
show_checks("hedge-table-rate")

# %% [markdown]
# ## Limits
#
# Points beyond the played horizon are evaluated from closed forms, which are checked against the games on cubes. The
# forcing adversary knows the horizon, so its curve joins separate games. That Hedge pays $\sqrt{T \log T}$ does not
# show that every learner must.
