"""The families of loss functions, and their minima."""
