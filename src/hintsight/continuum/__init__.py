"""Online learning on a continuum.

The game is in `game`, with its `assumptions`, `adversaries` and Hedge's `bounds`.
The learners are `hedge`, `cover` (Hedge on a grid), `dual_averaging`, `perturbed_leader`, `bandit`, `ewoo` and
`point_learners` (the leader, gradient descent, Online Newton Step and the approximate leader).
The families of losses and their minima are in `losses/`, but for users' `functions` and `portfolios`.
Everything that integrates a density or draws from one is in `integrals/`.
"""
