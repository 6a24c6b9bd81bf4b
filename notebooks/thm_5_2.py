# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Theorem 5.2: on the Euclidean ball, a hint does not beat the logarithm
#
# ## The statement

# %%
from hintsight.notebook import show_checks, show_claim, show_figure, show_rates, show_table

show_claim("thm-5.2")

# %% [markdown]
# ## The idea
#
# On a ball each direction has its own minimiser, so the game is trivial only if the losses lie on one ray.
# Otherwise the learner has to estimate the direction of the mean loss. After $t$ rounds its estimate has variance
# of order $1/t$, the ball's curvature turns that into a loss of the same order, and these add up to $\ln T$.
#
# ## Why this adversary
#
# Take $c = (\alpha, \pm s)$ with $s^2 = 1 - \alpha^2$. Independent signs of a known bias leave nothing to estimate,
# and force only a constant. So we draw the bias $b$ once from a Beta prior, and hide it. The best response plays
# against the posterior mean, and its expected regret is a finite sum that bounds every learner's worst case from
# below. With $h(b)$ the norm of the mean loss, its slope in $\ln T$ should tend to the prior's mean of
# $h''(b)\,b(1-b)/2$.
#
# Backward induction gives the value of the game itself. It must lie between this Bayes regret and the worst case of
# Follow-the-Leader over all $2^T$ sequences, whose slope should be $s^2/(2\alpha)$.
#
# ## The result

# %%
show_figure("thm-5-2-values")
show_rates("thm-5.2")
show_checks("thm-5.2")

# %% [markdown]
# No learner should end below the value against the minimax adversary, and the minimax player should end on it.

# %%
show_table("thm-5-2-learners")

# %% [markdown]
# ## Limits
#
# The value's slope approaches its limit very slowly, so we assert no figure for it, and a comparison of families
# can take the curve for a small power of $T$. The evidence for exactly $\log T$ is the two curves that enclose it.
# Two losses in a plane suffice for a lower bound, but say nothing of how it depends on the dimension.
# Our copy of the paper lacks the appendix with the proof, so the prior is our choice.
