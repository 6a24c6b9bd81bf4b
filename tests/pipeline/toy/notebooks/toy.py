# %% [markdown]
# # A toy

# %%
from hintsight.notebook import show_claim, show_figure, show_table

show_claim("root")
show_figure("curves")
show_table("names")
