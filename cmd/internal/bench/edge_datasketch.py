"""Times MinHashLSH on ready MinHashes, and writes each column's number of candidates followed by them."""

import gc
import sys
import time
from array import array

import numpy
from datasketch import LeanMinHash, MinHashLSH

source, target, permutations, runs = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
rows = numpy.fromfile(source, dtype=numpy.uint32).reshape(-1, permutations)
sketches = [LeanMinHash(seed=1, hashvalues=row) for row in rows]
gc.disable()  # the collector would only slow it down
best = float("inf")
for _ in range(runs):
    index, found = MinHashLSH(threshold=0.5, num_perm=permutations), None
    began = time.perf_counter()
    for column, sketch in enumerate(sketches):
        index.insert(column, sketch, check_duplication=False)
    found = [index.query(sketch) for sketch in sketches]
    best = min(best, time.perf_counter() - began)
with open(target, "wb") as file:
    for candidates in found:
        array("I", [len(candidates), *candidates]).tofile(file)
print(best)
