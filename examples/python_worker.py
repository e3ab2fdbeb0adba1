#!/usr/bin/env python3
"""A worker in another language: Python's generators on the round trip, the tree and the fringe.

    make bench WORKERS=examples/python_worker.py WORKLOADS=pingpong,tree,fringe

docs/protocol.md describes the requests, the replies and these jobs.
"""
from __future__ import annotations

import os
import platform
import resource
import sys
import time
from functools import partial
from itertools import zip_longest
from typing import Callable, Generator, Iterator

WORD = (1 << 64) - 1
TREE_NODES = 65535
KEYS_IN_COMMON = 16  # in fringe/early

# Does so many units, and returns the answer. Its input was built before the clock started.
Job = Callable[[int], int]


def add_one() -> Generator[int, int, None]:
    ball = yield 0
    while True:
        ball = yield ball + 1


def pingpong() -> Job:
    partner = add_one()
    next(partner)

    def round_trips(count: int) -> int:
        send, ball = partner.send, 0
        for _ in range(count):
            ball = send(ball) + 2
        return ball
    return round_trips


class Node:
    __slots__ = ("key", "left", "right")
    key: int
    left: Node | None
    right: Node | None


def build_tree(balanced: bool, changed_key: int = 0) -> Node:
    random = 2003

    def build(first: int, count: int) -> Node:
        nonlocal random
        random = (random * 1664525 + 1013904223) % (1 << 32)
        left = count // 2 if balanced else random * count >> 32
        key, right = first + left, count - left - 1
        root = Node()
        root.key = key + TREE_NODES if key == changed_key else key
        root.left = build(first, left) if left else None
        root.right = build(key + 1, right) if right else None
        return root
    return build(1, TREE_NODES)


def keys_under(at: Node | None) -> Iterator[int]:
    while at:
        if at.left:
            yield from keys_under(at.left)
        yield at.key
        at = at.right


def tree(balanced: bool) -> Job:
    root = build_tree(balanced)

    def walks(count: int) -> int:
        answer = 0
        for _ in range(count // TREE_NODES):
            for key in keys_under(root):
                answer = (answer * 3 + key) & WORD
        return answer
    return walks


def keys_in_common(first: Node, second: Node) -> int:
    matched = 0
    for one, other in zip_longest(keys_under(first), keys_under(second)):
        if one != other:
            break
        matched += 1
    return matched


def fringe(equal: bool) -> Job:
    first = build_tree(True)
    second = build_tree(False, 0 if equal else KEYS_IN_COMMON + 1)

    def comparisons(count: int) -> int:
        passes = count // TREE_NODES if equal else count
        return sum(keys_in_common(first, second) for _ in range(passes))
    return comparisons


CASES: dict[str, Callable[[], Job]] = {
    "pingpong/bare": pingpong,
    "tree/balanced": partial(tree, balanced=True),
    "tree/random": partial(tree, balanced=False),
    "fringe/equal": partial(fringe, equal=True),
    "fringe/early": partial(fringe, equal=False),
}

IMPOSSIBLE = {
    "tree/plain": "cannot run a body that is plain C",
    "xml/pull": "cannot yield through expat's frames",
}


def reply(record: dict[str, object]) -> None:
    print("".join(f"{key}={value}\n" for key, value in record.items()))


def describe() -> None:
    interpreter = f"{platform.python_implementation()} {platform.python_version()}"
    reply({"protocol": 1})
    for case in [*CASES, *IMPOSSIBLE]:
        reply({"entry": case, "strategy": "python", "role": "coroutines", "colour": "3c7d22",
               "about": f"Python's generators, in {interpreter}",
               "limits": "is Python; every caller of a yield must be a generator",
               "status": "n/a" if case in IMPOSSIBLE else "ok",
               "reason": IMPOSSIBLE.get(case, "")})


def context_switches() -> int:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_nvcsw + usage.ru_nivcsw


def sample(case: str, asked: dict[str, str]) -> None:
    if case not in CASES:
        reply({"status": "failed", "reason": f"python does not enter {case}"})
        return
    if "COROBENCH_CPU" in os.environ:
        os.sched_setaffinity(0, {int(os.environ["COROBENCH_CPU"])})
    job = CASES[case]()
    warm_up_answer, count = job(int(asked.get("warm-up", 0))), int(asked["count"])

    # The wall clock is innermost, since the others are system calls.
    switches, cpu, wall = context_switches(), time.process_time_ns(), time.monotonic_ns()
    answer = job(count)
    reply({"ns": time.monotonic_ns() - wall, "cpu-ns": time.process_time_ns() - cpu,
           "context-switches": context_switches() - switches,
           "answer": answer, "warm-up-answer": warm_up_answer})


def main(words: list[str]) -> None:
    if words == ["describe"]:
        describe()
    elif len(words) > 2 and words[0] == "sample":
        sample(words[1], dict(word.partition("=")[::2] for word in words[2:]))
    else:
        sys.exit(f"this is a worker of corobench: run `make bench WORKERS={sys.argv[0]}`")


if __name__ == "__main__":
    main(sys.argv[1:])
