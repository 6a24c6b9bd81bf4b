# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The learners side by side, and yours among them
#
# ## The question
#
# The theorems bound the worst case. They do not say which learner to use. Here every learner meets the same
# rounds, on the disc unless the configuration says otherwise. To add yours, name its file under `learners` in
# `config/config.yaml`.
#
# ## The idea
#
# A random run's seed depends on its number and not on the learner. So regrets can be subtracted run by run,
# and the luck that two learners share cancels from the interval.
#
# ## Why these adversaries
#
# - *Alternating* keeps one hint and swings the loss to either side of it, which forces Theorem 4.2's rate.
# - *Mirror* swings the hint against the loss, which forces Theorem 3.3's rate, and misleads a learner that
#   only opposes the hint.
# - *Greedy* keeps one hint, sees each action, and picks the loss within the margin that adds most regret. It is
#   the same rule for all, but its losses differ between learners.
# - *Random* draws one of four hints and a loss at the margin from it. A learner that uses the hints can beat
#   every fixed action here, and have negative regret.
#
# ## The result
#
# `hint` is Algorithm 1, `hint-set` Algorithm 2, `ftl` Follow-the-Leader, `ogd` gradient descent without hints,
# and `naive` the extreme point against the hint.

# %%
from hintsight.notebook import show_figure, show_table

show_figure("comparison")
show_table("comparison")

# %%
show_table("comparison-pairs")

# %% [markdown]
# ## Limits
#
# Four adversaries are not the worst case: a learner that wins here may have linear regret elsewhere. Built-in
# learners are told $\alpha$ and $G$ where they need them, and yours is not. Each interval stands alone, with no
# correction for their number. No verdict depends on this page.
