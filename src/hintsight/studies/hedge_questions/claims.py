"""How our answers to the Hedge paper's open questions are judged."""

import math

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Check, Rate, at_least, at_most, bound_holds, growth, long_enough
from hintsight.audit.claims import HEDGE_PAPER, Finding, claim
from hintsight.audit.curves import RegretCurve
from hintsight.checker.evidence import unbroken
from hintsight.study import Result, StudyResults

EVALUATED_TOLERANCE = 0.005  # under a third of what a factor √(ln T) adds to an exponent at T = 10¹²
BANDIT_TOLERANCE = 0.04  # half the way to the next rate, T^(3/4)
ROUNDING = 1e-9
FEW_PROPOSALS = 4  # two rounds of the sampler's two kinds
POSTER = "Open questions on the poster"
LOSSES = r"losses lie in $[0, M]$ and are $L$-Lipschitz"
OBLIVIOUS = "the adversary fixes its losses before the game"
CLOSED_FORMS = "hintsight.continuum.closed_forms"


def _above_floor(name: str, runs: list[Result], points: slice = slice(None)) -> Check:
    with np.errstate(divide="ignore"):
        least = min((run.curve.regret / run.floor)[points].min() for run in runs)
    return at_least(f"regret over the lower bound, {name}", least, 1 - ROUNDING)


@claim(
    "hedge-lower-bound",
    work=HEDGE_PAPER,
    location=POSTER,
    origin="known",
    title=r"No learner beats $\sqrt{nT}$ on the cube, so Hedge is within $\sqrt{\log T}$ of the best",
    statement=r"On $[0, 1]^n$, let $a = \min(L, M)$ and play $M/2 \pm a (s_i - 1/2)$, with fair signs and each "
    r"coordinate $i$ in turn. Every learner has the same expected regret. It is at least "
    r"$a n \sqrt{\lfloor T/n \rfloor / 8}$, and is asymptotic to $a \sqrt{nT/(2\pi)}$.",
    assumptions=[LOSSES, r"for the comparison with Hedge's bound, $L \geq M$"],
    code=[f"{CLOSED_FORMS}.fair_signs_regret", "hintsight.continuum.adversaries.cycled_signs"],
    proof="proof:hedge-lower-bound",
    theorem="prop:hedge-lower-bound",
    credit="The argument by fair signs is in the textbooks. Nothing here is new.",
)
def lower_bound(results: StudyResults) -> Finding:
    runs, enumerated, last = results.fair_signs, results.all_signs, results.fair_signs[-1].curve
    gap = max(abs(mean - enumerated.formula) for mean in enumerated.means.values())
    finals = [run.curve.regret[-1] for run in runs]
    in_dimension = rates.dependence("n", [run.dimension for run in runs], finals, last.horizon)
    return Finding(
        checks=[_above_floor("fair signs", runs)],
        controls=[_above_floor("signs that never change", [results.steady_signs], slice(-1, None))],
        premises=[
            at_most("real learners' mean regret over all signs, less the formula", gap, ROUNDING),
            bound_holds("Hedge's tuned bound lies above", (run.curve for run in runs)),
        ],
        rates=[
            *(
                growth(run.curve, f"fair signs, n = {run.dimension}", 0.5, EVALUATED_TOLERANCE, True)
                for run in runs
            ),
            Rate("fair signs, in n", in_dimension, 0.5, rates.DEPENDENCE_TOLERANCE),
        ],
        constants={"M": 1, "L": 1},
        evidence={
            "constant": finals[-1] / math.sqrt(runs[-1].dimension * last.horizon),
            "hedge_gap_over_root_log": 1 / last.final_ratio / math.sqrt(math.log(last.horizon)),
        },
    )


def _agrees(name: str, played: RegretCurve, formula: RegretCurve) -> Check:
    """In the longest game, the two must lie within their errors of each other."""
    (row,) = np.flatnonzero(formula.rounds == played.horizon)
    gap, errors = abs(played.regret[-1] - formula.regret[row]), played.error[-1] + formula.error[row]
    return at_most(f"played less evaluated regret, {name}", gap, errors)


def _no_logarithm(name: str, curve: RegretCurve) -> Check:
    """Over the last ten doublings before T = 10¹², a factor √(ln T) grows by 15%."""
    levels = curve.regret / np.sqrt(curve.rounds)
    return at_most(f"growth of regret/√T over ten doublings, {name}", levels[-1] / levels[-11], 1.01)


@claim(
    "perturbed-leader",
    work=HEDGE_PAPER,
    location="Section 7 of the full paper",
    origin="known",
    title="The perturbed leader needs neither the logarithm nor fatness",
    statement=r"Play the point that minimises the losses so far less $\sigma \cdot s$, where the $\sigma_i$ are "
    r"exponential with mean $1/\eta$. On any compact $S \subset \mathbb{R}^n$, the expected regret is at most "
    r"$4 n L^2 W \eta T + W/\eta$, where $W$ adds up the sides of the box around $S$. At the best rate that is "
    r"$4 L W \sqrt{nT}$.",
    assumptions=[r"losses are $L$-Lipschitz", OBLIVIOUS],
    covers=["Section 7"],
    code=[
        f"hintsight.continuum.perturbed_leader.{name}"
        for name in ("PerturbedLeader", "expected_regret_bound")
    ],
    proof="proof:perturbed-leader",
    theorem="prop:perturbed-leader",
    credit="The learner, its rate and the idea of the proof are Suggala and Netrapalli's (ALT 2020), who also allow "
    "approximate minimisers. Only the constant 4, for their 125, is ours.",
)
def perturbed(results: StudyResults) -> Finding:
    games = {"the funnel": results.leader_in_funnel, "the horn": results.leader_on_horn}
    played = bound_holds("played", [results.leader_on_line, *(game.mean for game in games.values())])
    evaluated = bound_holds(
        "evaluated", [results.leader_on_slope, *(game.formula for game in games.values())]
    )
    fits = [
        growth(game.formula, f"{name}, evaluated", 0.5, EVALUATED_TOLERANCE, True)
        for name, game in games.items()
    ]
    hedge = results.hedge_in_funnel
    return Finding(
        checks=[
            played,
            evaluated,
            unbroken("searched", results.leader_searched),
            *(_no_logarithm(name, game.formula) for name, game in games.items()),
            long_enough(results.settings.horizon),
        ],
        controls=[
            bound_holds("a leader without perturbations", [results.unperturbed]),
            _no_logarithm("Hedge in the funnel", hedge),
            _no_logarithm("Hedge on the horn", results.hedge_on_horn),
        ],
        premises=[_agrees(name, game.mean, game.formula) for name, game in games.items()],
        rates=[*fits, growth(hedge, "Hedge in the funnel, evaluated")],
        constants={"M": 1},
    )


@claim(
    "hedge-horn",
    work=HEDGE_PAPER,
    location="Section 7 of the full paper",
    origin="ours",
    title=r"Without fatness Hedge still learns, but from a uniform prior on the horn its regret grows as $T^{2/3}$",
    statement=r"If $S$ is compact and the closure of its interior, Hedge with $\eta_t = 1/\sqrt{t}$ has sublinear "
    r"regret, fat or not. On the horn of width $e^{2 - 2/x}$, its best rate gives $O(T^{2/3})$, and for each $T$ "
    r"one sequence of losses forces $\Omega(T^{2/3})$ at any rates that never rise. On $[0, 1]$ the same losses force "
    r"$\Omega(\sqrt{T \log T})$.",
    assumptions=[LOSSES, "the prior is uniform and the rates never rise"],
    covers=["Section 7"],
    code=[
        "hintsight.geometry.horn.Horn",
        "hintsight.continuum.adversaries.alternate_then_slope",
        f"{CLOSED_FORMS}.horn_integrals",
    ],
    proof="proof:hedge-horn",
    theorem="prop:hedge-horn",
    credit="That Hedge learns without fatness follows from the paper's own Lemma 2. The horn and the two lower bounds "
    "are ours, and we claim no priority.",
)
def horn(results: StudyResults) -> Finding:
    least, on_box = results.hedge_on_horn, results.hedge_on_box
    forced = growth(least, "the horn, at the best rate", 2 / 3, EVALUATED_TOLERANCE, decisive=True)
    fat = growth(on_box, "the box around it, at the best rate", 2 / 3, EVALUATED_TOLERANCE)
    allowed = Rate(
        "Lemma 2's bound", rates.exponent(least.rounds, np.asarray(least.bound)), 2 / 3, EVALUATED_TOLERANCE
    )
    return Finding(
        checks=[forced.check, allowed.check],
        controls=[fat.check],
        premises=[
            _agrees("the horn", results.horn_games, least),
            bound_holds("Lemma 2's bound lies above", [least]),
        ],
        rates=[forced, allowed],
        constants={"M": 1, "L": 1},
    )


@claim(
    "hedge-bandit",
    work=HEDGE_PAPER,
    location=f"{POSTER}; Section 7 of the full paper",
    origin="known",
    title=r"With bandit feedback and no cover, Hedge has regret $O(T^{2/3} \log^{1/3} T)$ on an interval",
    statement=r"Draw a centre from Hedge's density, play a uniform point of the window of width $w$ around it, and see "
    r"only that point's loss. With importance weights, the expected regret on $[0, 1]$ is at most "
    r"$\eta M^2 T/(2w) + \ln(1/w)/\eta + L w T$. The best $w$ and $\eta$ give $O(T^{2/3} \log^{1/3} T)$.",
    assumptions=[LOSSES, OBLIVIOUS],
    covers=["Section 7"],
    code=[f"hintsight.continuum.bandit.{name}" for name in ("BanditHedge", "expected_regret_bound")],
    proof="proof:hedge-bandit",
    theorem="prop:hedge-bandit",
    credit=r"Krishnamurthy, Langford, Slivkins and Zhang (COLT 2019) have this learner, which smooths over a window, "
    r"and its rate $T^{2/3}$ for Lipschitz losses. Kleinberg (NIPS 2004) has that rate with a cover. We only write "
    "out the case of an interval.",
)
def bandit(results: StudyResults) -> Finding:
    slope = results.bandit_on_slope
    holds, rounds = bound_holds("the mean run", [slope.mean, results.bandit_on_valleys]), slope.mean.rounds
    fit = rates.exponent(rounds, slope.finals / np.log(np.maximum(rounds, 2)) ** (1 / 3))
    return Finding(
        checks=[holds, unbroken("searched", results.bandit_searched), long_enough(slope.mean.horizon)],
        controls=[bound_holds("without importance weights", [results.bandit_unweighted])],
        rates=[
            Rate("a fixed slope, over the cube root of ln T", fit, 2 / 3, BANDIT_TOLERANCE, decisive=True)
        ],
        constants={"M": 1, "L": 1},
    )


@claim(
    "hedge-sampling",
    work=HEDGE_PAPER,
    location=f"{POSTER}; Remark 2 of the full paper",
    origin="known",
    title="On convex quadratics Hedge is easy to sample, but in general it is not",
    statement="On convex quadratics, Hedge's density is a Gaussian restricted to $S$. Once it is concentrated inside "
    "$S$, rejection draws an exact action from a few proposals. For general Lipschitz losses that can only be "
    r"evaluated, a hidden funnel makes any exact sampler take an expected number of evaluations that is exponential "
    r"in $n$, over a game long enough that $(t - 1) \eta_t \geq 5n$.",
    assumptions=[
        "for the quadratics, $S$ holds a ball of radius $r$ around the Gaussian's centre, and enough rounds have "
        "passed that no direction has a variance above $r^2/(2n)$; our counts include the rounds before that"
    ],
    covers=["Remark 2"],
    code=[f"hintsight.continuum.draw_costs.{name}" for name in ("counted_proposals", "funnel_proposals")],
    proof="proof:hedge-sampling",
    theorem="prop:hedge-sampling",
    credit="The easy case is the paper's own Remark 2, and hiding a small cube is a standard argument. We only add "
    "the constants.",
)
def sampling(results: StudyResults) -> Finding:
    most = max((run.on_quadratics for run in results.draws), key=lambda proposals: proposals.mean)
    example, largest = results.draws_on_s_shape, results.draws[-1]
    return Finding(
        checks=[
            at_most("proposals a draw, the paper's example", example.mean, FEW_PROPOSALS, example.error),
            at_most("proposals a draw, quadratics on balls", most.mean, FEW_PROPOSALS, most.error),
        ],
        controls=[at_most("proposals a draw, uniform ones in a funnel", largest.in_funnel, FEW_PROPOSALS)],
    )
