"""Portfolios at a stock market's size, beside a bare NumPy loop and `universal-portfolios` if it is installed.

Our side is the whole game, with the best portfolio and the error of every day. The baselines find the wealth alone.
"""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
from harness import Case, Work

from hintsight import api
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator

NEWTON_DAYS = 1000  # for the peer, which solves a quadratic program every day


def market(days: int, assets: int) -> Array:
    return generator(0, "market").lognormal(3e-4, 0.02, (days, assets))


def game(name: str, returns: Array) -> Work:
    days, assets = returns.shape
    domain = api.Simplex(assets - 1)
    learner = api.ewoo(domain, 1) if name == "universal portfolio" else api.OnlineNewtonStep(domain, 1, 1)
    title = f"{name}, {assets} assets, {days:,} days"
    return Work(title, lambda: api.play(domain, learner, api.log_wealth(returns)), days)


def numpy_loop(returns: Array) -> None:
    portfolios = generator(0, "portfolios").dirichlet(np.ones(returns.shape[1]), 10_000)
    wealth = np.ones(len(portfolios))
    for day in returns:
        wealth *= portfolios @ day / (wealth @ portfolios @ day)


def cases() -> Iterator[Case]:
    for days, assets in (2000, 3), (5650, 36), (20_000, 100):
        returns = market(days, assets)
        universal = game("universal portfolio", returns)
        yield Case(universal, Work("NumPy, 10,000 fixed points", partial(numpy_loop, returns[:2000]), 2000))
        if find_spec("universal") and assets < 100:
            import pandas as pd
            from universal.algos import ONS, UP

            prices = pd.DataFrame(returns.cumprod(axis=0))
            yield Case(universal, Work("universal-portfolios", partial(UP().run, prices), days), target=2)
            peer = Work("universal-portfolios", partial(ONS().run, prices[:NEWTON_DAYS]), NEWTON_DAYS)
            yield Case(game("Online Newton Step", returns), peer, target=5)
