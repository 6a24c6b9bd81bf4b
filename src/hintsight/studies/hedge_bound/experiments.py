"""Hedge against the adversaries that force each term of its bound, and against benign ones."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from scipy.optimize import minimize_scalar

from hintsight.audit.checkpoints import checkpoints
from hintsight.continuum import adversaries, bounds, closed_forms
from hintsight.continuum.game import Outcome, Setting, play, stream
from hintsight.continuum.hedge import Hedge, HedgeDensities, Schedule, anytime, power, tuned
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Boxes, box, l_shape, unit_cube
from hintsight.geometry.horn import Horn
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Record

SCHEDULES: dict[str, Schedule] = {"anytime": anytime, "tuned": tuned}
TABLE_SCHEDULES: dict[str, Schedule] = {"table": power(1, 0.5), "theorem": anytime}
DOMAINS: dict[str, Callable[[int], Boxes]] = {"cube": unit_cube, "L shape": l_shape}
ISLAND_SHARES = (0.5, 1e-1, 1e-2, 1e-4, 1e-6, 1e-9, 1e-12)
ISLAND_RATE, ISLAND_ROUNDS = 0.05, 2000  # long enough to find the smallest island
MISTUNING = 4


def _doublings(horizon: int, up_to: int = 0) -> list[int]:
    """`horizon`, its halvings down to 100 rounds, and its doublings until they pass `up_to`."""
    halvings = [horizon >> k for k in range((horizon // 100).bit_length() - 1, 0, -1)]
    return halvings + [horizon << k for k in range((up_to // horizon).bit_length() + 1)]


def _rates(hedge: Hedge, setting: Setting) -> Array:
    return hedge.rates(setting, np.arange(1, setting.horizon + 2))


def _audit(hedge: Hedge, setting: Setting, losses_of: Callable[[slice], Losses], **others: float) -> Record:
    """One game: the regret's `curve` at the checkpoints, and the rest at the horizon.

    Each form of the bound, and each constant in `others`, gets its worst ratio over all rounds, with its error.
    """
    saved, curve, spent = checkpoints(setting.horizon), [], dict.fromkeys(("poster", "paper"), 0.0)
    highest = {name: np.full(2, -np.inf) for name in (*spent, *others)}
    for rounds, part in stream(setting, hedge, losses_of):
        rates = hedge.rates(setting, np.append(rounds, rounds[-1] + 1))
        limits = {name: np.array([bound]) for name, bound in others.items()}
        for form, basic_bound in (("poster", bounds.poster_basic_bound), ("paper", bounds.paper_basic_bound)):
            limits[form] = spent[form] + bounds.final_bound(setting, rates, form == "poster", rounds[0])
            spent[form] += basic_bound(setting.loss_bound, rates, 0)[-1]
        for name, limit in limits.items():
            highest[name] = np.maximum(highest[name], np.cumsum(part.worst_ratio(limit)))
        curve += part.regret[np.isin(rounds, saved)].tolist()
    record = {"curve": np.array(curve), "regret": part.regret[-1], "error": part.error[-1]}
    for name, (worst, at_most) in highest.items():
        record |= {f"{name}_bound": limits[name][-1], f"{name}_ratio": (worst, at_most - worst)}
    return record


def _at_horizon(record: Record) -> Record:
    return {name: value for name, value in record.items() if name != "curve"}


def _columns(rows: list[Record]) -> Record:
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _real_rates(schedule: Schedule, setting: Setting, rounds: Array) -> Array:
    return schedule(setting, rounds.ravel()).reshape(rounds.shape)


def _funnel_row(domain: Boxes, hedge: Hedge, rounds: int) -> Record:
    setting, losses_of = (
        Setting(domain, rounds, 1, adversaries.STEEPNESS),
        partial(adversaries.alternate_then_funnel, rounds),
    )
    return {"rounds": rounds} | _at_horizon(
        _audit(hedge, setting, losses_of, tuned=bounds.tuned_bound(setting))
    )


def _evaluated_row(dimension: int, schedule: Schedule, rounds: int) -> Record:
    setting = Setting(unit_cube(dimension), rounds, 1, adversaries.STEEPNESS)
    rates = partial(_real_rates, schedule, setting)
    regret, error = closed_forms.alternate_then_funnel_regret(dimension, rounds, rates)
    return {"rounds": rounds, "regret": regret, "error": error, "tuned_bound": bounds.tuned_bound(setting)}


def forced(games: list[tuple[str, int, str]], horizon: int, evaluated_horizon: int) -> Iterator[Record]:
    """Alternate, then funnel. The adversary needs the horizon, so each point is a game of its own."""
    for shape, dimension, name in games:
        domain, schedule = DOMAINS[shape](dimension), SCHEDULES[name]
        record = {"shape": shape, "dimension": dimension, "schedule": name}
        record |= _columns([_funnel_row(domain, Hedge(schedule), rounds) for rounds in _doublings(horizon)])
        if shape == "cube":
            horizons = _doublings(horizon, evaluated_horizon)
            record["evaluated"] = _columns(
                [_evaluated_row(dimension, schedule, rounds) for rounds in horizons]
            )
        yield record


def _mistuned(horizon: int) -> list[Record]:
    """A control: a rate far above the tuned one. Also the least that the poster's M²/2 can give."""
    setting = Setting(unit_cube(2), horizon, 1, adversaries.STEEPNESS)
    rates, reach = _rates(Hedge(tuned), setting), setting.lipschitz * setting.domain.diameter
    least = minimize_scalar(
        lambda scale: bounds.final_bound(setting, scale * rates, poster=True)[-1], bounds=(0.01, 10)
    ).fun
    row = _funnel_row(unit_cube(2), Hedge(MISTUNING * rates[0]), horizon)
    return [row | {"poster_over_tuned": (least - reach) / (row["tuned_bound"] - reach)}]


def _random_affine(domain: Boxes, rng: np.random.Generator, rows: slice) -> Losses:
    return adversaries.random_affine(domain, rows.stop - rows.start, rng)


def benign(horizon: int, runs: list[int], seed: int) -> Iterator[Record]:
    """Independent random affine losses in the plane, shared between the domains."""
    for shape, run in product(DOMAINS, runs):
        domain, rng = DOMAINS[shape](2), generator(seed, "random affine", run)
        record = _audit(Hedge(anytime), Setting(domain, horizon, 1, 1), partial(_random_affine, domain, rng))
        yield _at_horizon(record) | {
            "shape": shape,
            "rounds": checkpoints(horizon),
            "regret": record["curve"],
        }


def _islands() -> Iterator[Record]:
    """The best points form a component with a small share of the volume."""
    hedge, losses = Hedge(ISLAND_RATE), adversaries.favour_island(ISLAND_ROUNDS)
    for share in ISLAND_SHARES:
        domain = adversaries.island(2, share)
        setting, around = (
            Setting(shape, ISLAND_ROUNDS, 1, 1) for shape in (domain, box(domain.lower, domain.upper))
        )
        as_if_convex = bounds.final_bound(around, _rates(hedge, around))[-1]
        row = {"rate": ISLAND_RATE, "rounds": ISLAND_ROUNDS, "fatness": domain.fatness}
        yield row | _at_horizon(_audit(hedge, setting, losses.__getitem__, convex=as_if_convex))


def _horn(horizon: int) -> list[Record]:
    """ℓ(s) = s₁ favours the horn's tip. The box around it gets the same losses and rates, and lends its bound."""
    around, saved, records = box(Horn().lower, Horn().upper), checkpoints(horizon), []
    convex = Setting(around, horizon, 1, 1)
    hedge = Hedge(lambda _, rounds: anytime(convex, rounds))
    bound = bounds.final_bound(convex, _rates(hedge, convex))
    for shape, domain in (("horn", Horn()), ("box", around)):
        outcome = play(domain, hedge, adversaries.late_slope(2, horizon), loss_bound=1, lipschitz=1)
        curves = {"regret": outcome.regret, "error": outcome.error, "bound": bound}
        records.append(
            {"shape": shape, "rounds": saved, "ratio": outcome.worst_ratio(bound)}
            | {name: curve[saved - 1] for name, curve in curves.items()}
        )
    return records


def _steps(hedge: Hedge, outcome: Outcome, losses: Losses) -> Record:
    """The proof's steps at each checkpoint, for y uniform on the best point's convex set shrunk by 1/t."""
    setting, totals, paid, rows = outcome.setting, losses.cumulative(), np.cumsum(outcome.incurred), []
    domain, rates = setting.domain, _rates(hedge, setting)
    assert isinstance(domain, Boxes)
    for t in checkpoints(setting.horizon)[1:]:
        total = totals[t - 1 : t]
        _, (best,), (point,) = total.minimum(domain)
        part = next(part for part in domain.convex_parts if box(*part).contains(point))
        shrunk = box(*(point + (part - point) / t))
        (mean,), _ = HedgeDensities(shrunk, total.scaled(0)).expect(total)
        entropy = np.log(domain.volume / shrunk.volume)
        rows.append(
            {
                "entropy_step": entropy / bounds.complexity(setting, t),
                "distance_step": (mean - best) / (setting.lipschitz * t * shrunk.diameter),
                "diameter_step": t * shrunk.diameter / domain.diameter,
                "regret_step": (paid[t - 1] - mean)
                / bounds.paper_basic_bound(1, rates[: t + 1], entropy)[-1],
            }
        )
    return {name: column.max() for name, column in _columns(rows).items()}


def _basic(horizon: int, seed: int) -> list[Record]:
    """The basic bound against every density at once, and the steps from it to the final bound."""
    records, losses = [], adversaries.alternate_then_funnel(horizon)
    for schedule in SCHEDULES:
        hedge = Hedge(SCHEDULES[schedule])
        outcome = play(unit_cube(2), hedge, losses, loss_bound=1, lipschitz=adversaries.STEEPNESS)
        rates, paid = _rates(hedge, outcome.setting), np.cumsum(outcome.incurred)
        record = {"adversary": "funnel", "schedule": schedule} | _steps(hedge, outcome, losses)
        for form, basic_bound, used in (
            ("paper", bounds.paper_basic_bound, rates[:-1]),
            ("poster", bounds.poster_basic_bound, rates[1:]),
        ):
            # The largest R(x) − ψ(x)/η of any density x, which the sum of the rates must cover.
            excess = paid - closed_forms.alternate_then_funnel_soft_minima(2, used)
            record[f"{form}_ratio"] = replace(outcome, regret=excess).worst_ratio(basic_bound(1, rates, 0))
        records.append(record)
    affine = adversaries.random_affine(l_shape(), horizon, generator(seed, "random affine", 0))
    outcome = play(l_shape(), Hedge(), affine, loss_bound=1)
    return [*records, {"adversary": "random", "schedule": "anytime"} | _steps(Hedge(), outcome, affine)]


def _unstated_assumptions() -> list[Record]:
    """The poster's basic bound without each of the two assumptions that it leaves out."""
    long_line, hedge = box(0, 10), Hedge(0.1)
    idle = play(long_line, hedge, adversaries.late_slope(1, 100, quiet_rounds=100), loss_bound=1)
    # Against plain Lebesgue measure, the uniform density has the entropy −ln λ(S).
    lebesgue = bounds.poster_basic_bound(1, _rates(hedge, idle.setting), -np.log(long_line.volume))

    horizon = 1000
    hedge = Hedge(lambda _, rounds: np.where(rounds > horizon, 1, 1e-6))
    rising = play(unit_cube(1), hedge, adversaries.late_slope(1, horizon), loss_bound=1)
    # The rival is uniform on [0, 1/T]: it pays ½ in all, and its entropy is ln T.
    late = bounds.poster_basic_bound(1, _rates(hedge, rising.setting), np.log(horizon))
    return [
        {"dropped": "unit volume", "regret": idle.regret[-1], "error": idle.error[-1], "bound": lebesgue[-1]},
        {
            "dropped": "falling rates",
            "regret": rising.regret[-1] - 0.5,
            "error": rising.error[-1],
            "bound": late[-1],
        },
    ]


def late_slope(rounds: int, quiet_rounds: int, schedule: str) -> list[Record]:
    """One game on [0, 1]: zero losses, then ℓ(s) = s."""
    record = _audit(
        Hedge(TABLE_SCHEDULES[schedule]),
        Setting(unit_cube(1), rounds, 1, 1),
        lambda rows: adversaries.late_slope(1, rows.stop - rows.start, quiet_rounds - rows.start),
    )
    over_claimed_rate = record["regret"] / np.sqrt(rounds * np.log(max(rounds, 2)))
    return [
        {"rounds": rounds, "quiet_rounds": quiet_rounds, "over_claimed_rate": over_claimed_rate}
        | _at_horizon(record)
    ]


def table_rate(horizon: int, evaluated_horizon: int) -> Iterator[Record]:
    """The slope, late or throughout, against the table's rate and the theorem's."""
    for schedule, adversary, quiet_tenths in (
        ("table", "late", 9),
        ("table", "fixed", 0),
        ("theorem", "late", 9),
    ):
        rates = partial(_real_rates, TABLE_SCHEDULES[schedule], Setting(unit_cube(1), 1, 1, 1))
        played, evaluated = [], []
        for rounds in _doublings(horizon, evaluated_horizon):
            quiet = rounds * quiet_tenths // 10
            regret, error = closed_forms.late_slope_regret(rounds, quiet, rates)
            floor = closed_forms.late_slope_floor(rounds, quiet)
            evaluated.append({"rounds": rounds, "regret": regret, "error": error, "floor": floor})
            if rounds <= horizon:
                played += late_slope(rounds, quiet, schedule)
        labels = {"schedule": schedule, "adversary": adversary}
        yield labels | _columns(played) | {"evaluated": _columns(evaluated)}


def short_games(horizon: int, seed: int) -> Iterator[Record]:
    """Several cheap experiments in one process; `kind` says which."""
    experiments = {
        "island": _islands(),
        "horn": _horn(horizon),
        "mistuned": _mistuned(max(horizon, 2)),
        "basic": _basic(max(horizon, 2), seed),
        "unstated": _unstated_assumptions(),
    }
    return ({"kind": kind} | record for kind, records in experiments.items() for record in records)
