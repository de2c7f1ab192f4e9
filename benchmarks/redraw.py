"""How long the TUI takes from a key to the next step on screen, at 160 × 48.

release.py runs this under both versions. It prints each case with its median, in seconds.
"""

import asyncio
import statistics
import time

import numpy as np

import kmtrace
from kmtrace.tui.app import KmtraceApp
from kmtrace.tui.screens.replay import ReplayScreen

STEPS = 20


async def redraw_times(trace: kmtrace.Trace, first: int) -> list[float]:
    app, times = KmtraceApp(lambda app: app.replay_trace(trace, position=first)), []
    async with app.run_test(size=(160, 48)) as pilot:
        while not isinstance(app.screen, ReplayScreen):
            await pilot.pause(0.1)
        for way in [1] * STEPS + [-1] * STEPS:
            await pilot.pause()
            drawn, started = asyncio.Event(), time.perf_counter()
            app.screen.action_step(way)
            app.screen.call_next(app.screen.call_after_refresh, drawn.set)
            await drawn.wait()
            app.screen._compositor.render_strips()  # a headless app may leave the cells unpainted
            times.append(time.perf_counter() - started)
    return times


def main() -> None:
    points = np.random.default_rng(0).normal(size=(10_000, 200))
    linkage = kmtrace.trace_hierarchy(points[:2000], "average")
    cases = {
        "k-means, 10,000 × 200, k = 50": (kmtrace.trace_kmeans(points, k=50, max_iter=15), 0),
        "linkage of 2,000, middle": (linkage, 1000),
    }
    for name, case in cases.items():
        print(name, statistics.median(asyncio.run(redraw_times(*case))), sep="\t")


if __name__ == "__main__":
    main()
