import pickle
import subprocess
import sys
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from fractions import Fraction
from math import sqrt

import pytest

import rulewright
from rulewright import resources
from rulewright.probability import simulation, workers
from rulewright.probability.estimates import wilson

DUEL = "duel(Ada, Brute)"
CORE_ROLLS = {
    "inter-bandes": "strike(Knight, Bandit)",
    "jdr-express": "check(Duellist, physique)",
    "jdrh": "attack(Boxer, Thief)",
    "sharp": "check(Maud, might)",
    "tout-explose": "attempt(Rex, bonk)",
}


@pytest.fixture
def always_a_pool(monkeypatch):
    monkeypatch.setattr(simulation, "_POOL_SECONDS", 0)


def assert_agree(query, runs=20_000):
    exact, simulated = query.odds(), query.simulate(runs, seed=1, jobs=1)
    assert set(simulated.outcomes) <= set(exact.outcomes)
    assert len(simulated.outcomes) > 1
    pairs = [(chance, simulated.outcomes.get(value, 0)) for value, chance in exact.outcomes.items()]
    for chance, count in [*pairs, (exact.refused, simulated.refused)]:
        assert abs(count - runs * chance) <= 4.5 * sqrt(runs * chance * (1 - chance)) + 1


@pytest.mark.parametrize("name", [name for name in resources.bundled_rulesets() if "/" not in name])
def test_agrees_with_exact_odds_on_each_bundled_game(name):
    assert_agree(rulewright.load(name).query(CORE_ROLLS[name]), 5000)


@pytest.mark.parametrize(
    "text", ["4d6kh3", "2d6!", "check(Ada, might)", "draw omens + draw omens", "[1d2, 1d3]"]
)
def test_agrees_with_exact_odds(lantern, text):
    assert_agree(lantern.query(text))


def test_refusals_are_counted_apart_and_left_out_of_the_mean():
    rules = rulewright.loads(
        'action a() -> int:\n  let n = roll 1d4\n  require n > 1 else "a one"\n  return n'
    )
    assert_agree(rules.query("a()"))
    found = rules.query("a()").simulate(4001, seed=2)
    assert sum(found.outcomes.values()) + found.refused == found.runs == 4001
    assert found.refusals == ["a one"]
    low, high = found.mean_interval(0.999)
    assert low < 3 < high < low + Fraction(1, 8)


def test_one_seed_gives_one_result_wherever_it_runs(examples, always_a_pool):
    rules = rulewright.load(examples / "lantern-gritty.rules", options={"grit_max": "0"})
    query = rules.query(f"[1d1000, 1 if {DUEL} else 0, Ada.grit]")
    alone = query.simulate(1003, seed="x", jobs=1).outcomes
    assert query.simulate(1003, seed="x", jobs=2).outcomes == alone
    with ThreadPoolExecutor(3) as threads:
        assert query.simulate(1003, seed="x", executor=threads).outcomes == alone
    assert query.simulate(1003, seed="y", jobs=1).outcomes != alone


def test_runs_on_a_dask_cluster(lantern):
    from distributed import Client, LocalCluster

    query = lantern.query(DUEL)
    with (
        LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        ) as cluster,
        Client(cluster) as client,
    ):
        there = query.simulate(1000, seed=5, executor=client.get_executor(), jobs=2)
    assert there.to_json() == query.simulate(1000, seed=5, jobs=1).to_json()


def test_a_simulation_with_no_seed_can_be_had_again():
    query = rulewright.dice("1d1000")
    first = query.simulate(100)
    assert query.simulate(100, seed=first.seed).outcomes == first.outcomes
    assert query.simulate(100).outcomes != first.outcomes


def test_short_work_starts_no_process(monkeypatch):
    monkeypatch.setattr(workers, "Workers", None)
    assert rulewright.dice("2d6").simulate(1000, jobs=2).runs == 1000


def test_a_frozen_host_is_not_started_again(monkeypatch, always_a_pool):
    monkeypatch.setattr(workers, "Workers", None)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert rulewright.dice("2d6").simulate(1000, jobs=2).runs == 1000


def test_a_host_needs_no_main_guard(tmp_path):
    script = tmp_path / "host.py"
    script.write_text(
        "import sys, rulewright\n"
        "from rulewright.probability import simulation\n"
        "simulation._POOL_SECONDS = 0\n"
        "print('began', flush=True)\n"
        "print(rulewright.dice('2d6').simulate(5000, jobs=2).runs)\n"
        "print('rulewright.probability.workers' in sys.modules)\n"
    )
    done = subprocess.run([sys.executable, "-W", "error", script], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["began", "5000", "True"], "")


def test_an_error_in_a_worker_keeps_its_place(always_a_pool):
    query, errors = rulewright.dice("1 / (1d3000 - 1)"), []
    for jobs in (1, 2):
        with pytest.raises(rulewright.RulewrightError, match="divides by zero") as caught:
            query.simulate(20_000, seed=3, jobs=jobs)
        errors.append(str(caught.value))
    assert errors[0] == errors[1]
    assert "<query>:1:1" in errors[1]


def test_a_worker_that_dies_is_an_error_and_no_hang():
    with workers.Workers(1) as pool, pytest.raises(rulewright.RulewrightError, match="jobs"):
        pool.submit(sys.exit, 0).result()


class Idle(Executor):
    """Does only the first task that it is given."""

    def __init__(self):
        self.futures = []

    def submit(self, call, *arguments):
        future = Future()
        if not self.futures:
            future.set_result(call(*arguments))
        self.futures.append(future)
        return future


def test_work_in_flight_is_bounded_and_cancelled_by_ctrl_c():
    def interrupt(so_far):
        assert 0 < so_far.runs < 10**12
        raise KeyboardInterrupt

    executor = Idle()
    with pytest.raises(KeyboardInterrupt):
        rulewright.dice("2d6").simulate(10**12, executor=executor, jobs=4, progress=interrupt)
    assert 4 <= len(executor.futures) <= 16
    assert all(future.done() for future in executor.futures)


def test_progress_is_shown_snapshots():
    seen = []
    rulewright.dice("2d6").simulate(5000, jobs=1, progress=seen.append)
    assert len(seen) > 1
    assert seen[-1].runs == 5000
    assert all(sum(part.outcomes.values()) == part.runs for part in seen)


def test_endless_different_outcomes_do_not_fill_memory():
    query = rulewright.dice("1d1000000000", limits=rulewright.Limits(odds_states=500))
    with pytest.raises(rulewright.LimitError, match="500 different outcomes"):
        query.simulate(10**9, jobs=1)


def test_a_query_too_deep_to_send_is_played_here(monkeypatch):
    def too_deep(value):
        raise RecursionError

    monkeypatch.setattr(pickle, "dumps", too_deep)
    assert rulewright.dice("2d6").simulate(100, executor=Idle()).runs == 100


def test_wilson_interval():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)


def test_intervals_hold_the_truth_about_as_often_as_they_say():
    runs = [rulewright.dice("2d6").simulate(300, seed=seed, jobs=1) for seed in range(200)]
    chances = sum(low <= 1 / 6 <= high for low, high in (run.interval(7) for run in runs))
    means = sum(low <= 7 <= high for low, high in (run.mean_interval() for run in runs))
    assert 180 <= chances <= 198
    assert 180 <= means <= 198


def test_outcomes_too_large_for_a_float():
    document = rulewright.dice(f"1d2 * {10**400}").simulate(50, seed=1).to_json()
    assert 10**400 < int(document["mean"]) < int(document["mean_interval"][1]) < 3 * 10**400


@pytest.mark.parametrize(
    "arguments",
    [{"runs": 0}, {"runs": 1.5}, {"runs": True}, {"jobs": 0}, {"seed": 1.5}, {"executor": 3}],
)
def test_wrong_arguments_are_named(arguments):
    with pytest.raises(rulewright.RulewrightError, match=next(iter(arguments))):
        rulewright.dice("2d6").simulate(**arguments)


def test_errors_survive_pickling_whatever_their_signatures():
    with pytest.raises(rulewright.CheckError) as caught:
        rulewright.loads("stat a = b")
    limit = rulewright.LimitError("steps", "too long", "Do less.")
    limit.chain = ("in `go`",)
    for error in (caught.value, limit, rulewright.LossError(["a"]), rulewright.Refused("no")):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), copy.args, str(copy)) == (type(error), error.args, str(error))
        assert vars(copy).keys() == vars(error).keys()
        assert (copy.code, copy.hint, copy.chain) == (error.code, error.hint, error.chain)
