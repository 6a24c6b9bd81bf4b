"""The numerical example of the full Hedge paper: its Table 2 and Figure 3."""
