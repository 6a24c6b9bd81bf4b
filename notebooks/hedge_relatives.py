# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Hedge's relatives: convex losses, covers and other regularisers
#
# The poster places Hedge on a continuum beside three neighbours: the learners of online convex optimisation,
# Hedge on a finite cover, and dual averaging.
#
# ## Convex and exp-concave losses
#
# ### The statements

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates

show_claim("hedge-table-convex")
show_claim("hedge-table-expconcave")

# %% [markdown]
# ### The idea
#
# A convex loss lies above its tangent, so the gradient at one point speaks for the whole set. An exp-concave
# loss gives more: the mean of Hedge's density loses at most $-\Delta \ln Z/\alpha$, where $Z$ is the normaliser.
# That sum telescopes, and the regret is about the logarithm of one over the volume of the density's peak.
# This learner is EWOO, and the class that plays it here is the one inside the hint paper's Algorithm 1.
# On log-wealth losses it is Cover's universal portfolio, whose finite sum checks our integrals.
#
# ### Why these adversaries
#
# Against slopes that alternate in sign, each step of gradient descent is a step the wrong way, and costs about
# $\eta_t/2$. Follow-the-Leader jumps from end to end, and pays a constant every round. A loss with two valleys
# shows what convexity was for, and why Hedge on a continuum is needed without it.
#
# If one asset always wins, the peak sits at a vertex of the simplex, with a volume of order $t^{-n}$. That should
# force the bound's own slope, $n \ln t$. If the assets take turns, the peak is inside, with a volume of order
# $t^{-n/2}$. The poster's game charges the mean loss of a draw, and not the loss of the mean, so we play both:
# the series named Hedge draw, and those named EWOO play the mean. Online Newton Step and
# Follow-the-Approximate-Leader are there for comparison. They see only gradients, and assume the worst-case
# curvature $\beta = \min(1/(4LD), \alpha)/2$, which is small on these markets.
#
# ### The result

# %%
show_figure("hedge-relatives-table")
show_rates("hedge-table-convex")
show_checks("hedge-table-convex")
show_rates("hedge-table-expconcave")
show_checks("hedge-table-expconcave")

# %% [markdown]
# ## Learning on a cover
#
# ### The statement as printed

# %%
show_claim("hedge-cover-printed")
show_checks("hedge-cover-printed")

# %% [markdown]
# ### The idea, and why this adversary
#
# The first two terms bound the regret against the best cell's point. The best point of $S$ may be better than
# that in every round, and a fixed slope makes it so. Other points for the cells would not help: the distance
# to a point between them is a loss that does the same. With the factor $T$ restored, the cells must shrink as
# $d_T = 1/\sqrt{T}$, so there are $T^{n/2}$ of them.
#
# ### The corrected statement, and the poster's conclusion

# %%
show_claim("hedge-cover")
show_figure("hedge-cover")
show_checks("hedge-cover")

# %% [markdown]
# The regrets are those against the adversary that forces Hedge's own bound: alternate, then open a funnel in a
# corner. They come from formulas, since the larger covers cannot be built, and the formulas are checked against
# played games in up to three dimensions.
#
# Work is counted, not timed. The cover evaluates the loss in every cell. The continuum adds up the loss's
# coefficients and draws one action by exact rejection, at one evaluation a proposal. Its quadratics are the full
# paper's, on the unit ball; no cover of the ball has fewer than the cube's $d_T^{-n}$ cells. The funnel is the
# control: a sampler that knows nothing of its shape must find the corner by luck, at an expected cost of $1/Z$.
#
# ## Dual averaging
#
# ### The statement

# %%
show_claim("dual-averaging")

# %% [markdown]
# ### The idea, and why this adversary
#
# With $\psi = (\|x\|_p^2 - 1)/(2(p-1))$ the density is proportional to $(\nu - \eta L)_+^{1/(p-1)}$, and tends to
# Hedge's as $p \to 1$. The entropy charges $n \ln(1/d)$ for concentrating within a distance $d$. A $p$-norm charges
# $d^{-g}$, with $g = 2n(p-1)/p$, so the best bound grows as $t^{(1+g)/(2+g)}$. A fixed slope into a corner makes
# the learner pay for that reluctance, and alternating slopes make it pay for its rate.
#
# ### The result

# %%
show_figure("dual-averaging")
show_rates("dual-averaging")
show_checks("dual-averaging")

# %% [markdown]
# ## Limits
#
# The games are in up to three dimensions. Theorem 3 is checked with the uniform density on the best point's shrunken
# convex set, as in the full paper's own example; the best density could give a smaller bound. The count of work
# leaves out two eigendecompositions of order $n$ a round, and is for one sampler on two families of losses. It does
# not say when sampling is easy, which the poster leaves open.

# %%
show_claim("hedge-open-questions")
