"""Storm's side: models written by hand, built and solved."""

from fractions import Fraction
from tempfile import NamedTemporaryFile

import stopwatch
import stormpy


def blow(health):
    """d20 + 5 reaches 15 eleven times in twenty, for 1d8 + 3."""
    hits = [f"11/160: ({health}'=max(0, {health}-{n})) & (turn'=!turn)" for n in range(4, 12)]
    return " + ".join(["9/20: (turn'=!turn)", *hits])


def parsed(model):
    with NamedTemporaryFile("w", suffix=".pm") as file:
        file.write(model)
        file.flush()
        return stormpy.parse_prism_program(file.name)


def duel(health):
    """In exact arithmetic."""
    model = f"""dtmc
    module duel
      first: [0..{health}] init {health};
      second: [0..{health}] init {health};
      turn: bool init true;
      [] first>0 & second>0 & turn -> {blow("second")};
      [] first>0 & second>0 & !turn -> {blow("first")};
      [] first=0 | second=0 -> true;
    endmodule
    """

    def work():
        program = parsed(model)
        goal = stormpy.parse_properties("P=? [F second=0]", program)
        chain = stormpy.build_model[stormpy.Rational](program, goal)
        solved = stormpy.model_checking(chain, goal[0], only_initial_states=True)
        return solved.get_value(chain.initial_states[0])

    return work


def pig(goal):
    """Ann chooses, and Bob holds at 20. In floats, by a sound method, to within 1e-10."""

    def throw(score):
        faces = [f"1/6: (points'=min({goal}-{score}, points+{face}))" for face in range(2, 7)]
        return " + ".join(["1/6: (points'=0) & (turn'=!turn)", *faces])

    playing = f"(turn ? ann : bob) + points < {goal}"
    model = f"""mdp
    module pig
      ann: [0..{goal}] init 0;
      bob: [0..{goal}] init 0;
      points: [0..{goal}] init 0;
      turn: bool init true;
      [] {playing} & turn -> {throw("ann")};
      [] {playing} & turn & points>0 -> (ann'=ann+points) & (points'=0) & (turn'=false);
      [] {playing} & !turn & points<20 -> {throw("bob")};
      [] {playing} & !turn & points>=20 -> (bob'=bob+points) & (points'=0) & (turn'=true);
      [] !({playing}) -> true;
    endmodule
    """

    def work():
        program = parsed(model)
        wins = stormpy.parse_properties(f"Pmax=? [F turn & ann+points>={goal}]", program)
        game = stormpy.build_model(program, wins)
        method = stormpy.Environment()
        method.solver().force_soundness = True
        method.solver().min_max().precision = stormpy.Rational("1/10000000000")
        solved = stormpy.model_checking(game, wins[0], only_initial_states=True, environment=method)
        return solved.get_value(game.initial_states[0])

    return work


def answer(chance):
    wins = Fraction(str(chance))
    return stopwatch.in_hex([(False, 1 - wins), (True, wins)])


if __name__ == "__main__":
    stopwatch.main(globals(), answer)
