"""Runs one side of one case in this process, and prints what it measured as JSON.

A case is a function that prepares, off the clock, and gives back the work to be timed. The work's
result then goes through the side's `answer`, off the clock again, to be compared with the other's.
The time is this process's CPU time, unless the work has a `clock` of its own.
"""

import gc
import json
import resource
import sys
import time


def peak_megabytes():
    try:
        # Linux's `ru_maxrss` starts from the size of the parent process.
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if "VmHWM" in line) * 1024 / 1e6
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def main(cases, answer):
    name, *arguments = sys.argv[1:]
    work = cases[name](*arguments)
    gc.collect()
    clock = getattr(work, "clock", time.process_time)
    start = clock()
    result = work()
    seconds = clock() - start
    peak = peak_megabytes()
    print(json.dumps({"seconds": seconds, "megabytes": peak, "answer": answer(result)}))


def key(outcome):
    """A label stays as it is, and true and false are 1 and 0."""
    return outcome if isinstance(outcome, str) else str(int(outcome))


def counts(counter):
    return {key(value): count for value, count in counter.items()}


def in_hex(chances):
    """Fractions for JSON. Python refuses to print very long numbers in decimal."""
    return {
        key(value): [hex(chance.numerator), hex(chance.denominator)]
        for value, chance in chances
        if chance
    }
