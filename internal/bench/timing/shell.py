"""Answers each line of JSON from python.go with one."""

import json
import sys
import time
import timeit

names = {}


def settle():
    """Waits while worker threads spin, since they would slow the next contestant."""
    for _ in range(200):
        before = time.process_time()
        time.sleep(0.002)
        if time.process_time() - before < 0.0005:
            return


def answer(verb, code, calls):
    if verb == "run":
        return exec(code, names)
    if verb == "evaluate":
        return eval(code, names)
    seconds = timeit.timeit(code, globals=names, number=calls)
    settle()
    return seconds


for line in sys.stdin.buffer:
    try:
        reply = {"Result": answer(*json.loads(line))}
    except Exception as error:
        reply = {"Raised": f"{type(error).__name__}: {error}"}
    print(json.dumps(reply), flush=True)
