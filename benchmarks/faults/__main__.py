"""Kills, shortages, damage and mishaps: python -m benchmarks.faults [--kills 200] [--seed N]"""

import argparse
import contextlib
import multiprocessing
import statistics
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from benchmarks.faults import damage, mishaps, shortages
from benchmarks.faults.kills import PHASES, Killer
from benchmarks.faults.rig import Rig
from benchmarks.report import print_table

_ON_A_SMALL_DISK = (shortages.disk_full, shortages.no_room_to_rewrite)
TROUBLES = {
    trouble.__name__: trouble
    for trouble in (
        *(shortages.redis_full, *_ON_A_SMALL_DISK),
        *(damage.bad_model, damage.bad_lines, damage.bad_rnn, damage.key_added),
        *(mishaps.deadly_job, mishaps.deadly_events, mishaps.deadly_training),
        *(mishaps.stop_signals, mishaps.late_requests, mishaps.sudden_end),
    )
}
_MOST_FAILURES = 5  # for each rig


def kill_in(phases, seed, server):
    """Go on until a kill has landed inside each. Gives all the kills, what was broken, and how many blobs lapsed."""
    kills, broken, lapsed, phases = [], [], 0, list(phases)
    while phases and len(broken) < _MOST_FAILURES:
        with Rig(server) as rig:
            victim = None
            try:
                killer = Killer(rig, f"{seed} {len(broken)}")
                while phases:
                    kills.append(killer.kill(phases[-1], victim := killer.choose_victim(phases[-1])))
                    print(kills[-1], file=sys.stderr, flush=True)
                    if kills[-1].inside:
                        phases.pop()
                lapsed += killer.promises.check_at_last()
            except Exception as error:
                broken.append(f"{victim} in {phases.pop() if phases else 'the last check'}: {_explain(error, rig)}")
    return kills, broken, lapsed


def undergo(name, server):
    trouble = TROUBLES[name]
    with shortages.small_disk() if trouble in _ON_A_SMALL_DISK else contextlib.nullcontext() as disk:
        if trouble in _ON_A_SMALL_DISK and not disk:
            return trouble.__doc__, "Not tried: it needs the right to mount a tmpfs"
        with Rig(server, disk, encrypted=trouble is not damage.key_added) as rig:
            try:
                return trouble.__doc__, trouble(rig)
            except Exception as error:
                return trouble.__doc__, f"FAILED: {_explain(error, rig)}"


def _explain(error, rig):
    print(traceback.format_exc(), rig.log[-6000:], file=sys.stderr, flush=True)
    return f"{type(error).__name__}: {error}"


def print_kills(kills, by):
    def row(name, some):
        times, replies = [kill.seconds for kill in some], Counter(kill.reply and "refused" for kill in some)
        counts = (len(some), sum(kill.inside for kill in some), replies[""], replies["refused"], replies[None])
        return [name, *map(str, counts), f"{statistics.median(times):.1f} s", f"{max(times):.1f} s"]

    names = sorted({getattr(kill, by) for kill in kills})
    rows = [row(name, [kill for kill in kills if getattr(kill, by) == name]) for name in names]
    header = [by.title(), "Kills", "Inside the phase", "Succeeded", "Refused", "No reply", "Median recovery", "Longest"]
    print_table(header, [*rows, row("All", kills)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="that must land inside their phase")
    parser.add_argument("--seed", type=int, default=0, help="of victims and delays; the machine's timing still varies")
    parser.add_argument("--troubles", nargs="*", choices=TROUBLES, default=TROUBLES, help="by default, all")
    parser.add_argument("--rigs", type=int, default=3, help="installations at a time, each of which mostly waits")
    parser.add_argument("--server", help="a redis-server or valkey-server, if not the one on PATH")
    given = parser.parse_args()
    phases = [list(PHASES)[number % len(PHASES)] for number in range(given.kills)]
    shares = [phases[n * len(phases) // given.rigs : (n + 1) * len(phases) // given.rigs] for n in range(given.rigs)]
    # Only a forked child can find the functions of a package's `__main__`.
    with ProcessPoolExecutor(given.rigs, multiprocessing.get_context("fork")) as pool:
        killing = [pool.submit(kill_in, share, f"{given.seed} {n}", given.server) for n, share in enumerate(shares)]
        troubles = [pool.submit(undergo, name, given.server) for name in given.troubles]
        kills, broken, lapsed = zip(*(one.result() for one in killing), strict=True)
        kills, broken = ([one for some in lists for one in some] for lists in (kills, broken))
        if kills:
            print_kills(kills, "phase")
            print_kills(kills, "victim")
            refusals = Counter(kill.reply for kill in kills if kill.reply)
            print_table(["Refusal", "Times"], [(text, str(times)) for text, times in refusals.items()])
        print(f"Promises broken: {len(broken)}. Leftover blobs that lapsed: {sum(lapsed)}.", *broken, "", sep="\n")
        print_table(["Fault", "What happened"], (one.result() for one in troubles))
    return bool(broken) or any(one.result()[1].startswith("FAILED") for one in troubles)


if __name__ == "__main__":
    sys.exit(main())
