"""Storm's side of the long duel: a model written by hand, built and solved in exact arithmetic."""

from fractions import Fraction
from tempfile import NamedTemporaryFile

import stopwatch
import stormpy


def blow(health):
    """d20 + 5 reaches 15 eleven times in twenty, for 1d8 + 3."""
    hits = [f"11/160: ({health}'=max(0, {health}-{n})) & (turn'=!turn)" for n in range(4, 12)]
    return " + ".join(["9/20: (turn'=!turn)", *hits])


def duel(health):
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
        with NamedTemporaryFile("w", suffix=".pm") as file:
            file.write(model)
            file.flush()
            program = stormpy.parse_prism_program(file.name)
        goal = stormpy.parse_properties("P=? [F second=0]", program)
        chain = stormpy.build_model[stormpy.Rational](program, goal)
        solved = stormpy.model_checking(chain, goal[0], only_initial_states=True)
        return solved.get_value(chain.initial_states[0])

    return work


def answer(chance):
    wins = Fraction(str(chance))
    return stopwatch.in_hex([(False, 1 - wins), (True, wins)])


if __name__ == "__main__":
    stopwatch.main(globals(), answer)
