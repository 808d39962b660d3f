"""A method for study 1: ridge regression from each ear's body measurements to its spectra.

earmap run --conditions ridge --plugin mine='python3 examples/from_anthropometry.py'
"""

import sys

import numpy as np

PENALTY: float = 200.0

problem = np.load(sys.argv[1])
spectra = problem["train_spectra_db"]  # [subject, ear, direction, frequency]
body = problem["train_anthropometry"]  # [subject, ear, measurement], NaN where one is missing
known = np.ma.masked_invalid(body)
centre, spread = known.mean(axis=0).filled(0), known.std(axis=0).filled(0) + 1e-9
train = np.nan_to_num((body - centre) / spread)
test = np.nan_to_num((problem["test_anthropometry"] - centre) / spread).clip(-3, 3)

mean = spectra.mean(axis=0)
answer = np.empty((len(test), *mean.shape), np.float32)
for ear in range(2):
    x = train[:, ear]
    weights = test[:, ear] @ np.linalg.solve(x.T @ x + PENALTY * np.eye(x.shape[1]), x.T)
    answer[:, ear] = mean[ear] + np.tensordot(weights, spectra[:, ear] - mean[ear], 1)
np.savez(sys.argv[2], spectra_db=answer)
