# %% [markdown]
# # A toy

# %%
import matplotlib.pyplot as plt

from hintsight.notebook import show_claim, show_figure, show_table

show_claim("root")
show_figure("curves")
show_table("names")

# %%
print("before", end=" ")
print("the plot")
plt.plot([1, 2])
plt.show()
print("after")
object()

# %%
plt.plot([2, 1])
