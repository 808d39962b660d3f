"""A method for study 2: the mix of training subjects that best fits the measured directions.

earmap sparse --methods hybrid --measurements 5 --plugin mine='python3 examples/from_measurements.py'
"""

import sys

import numpy as np

PENALTY: float = 0.3

problem = np.load(sys.argv[1])
spectra = problem["train_spectra_db"]  # [subject, ear, direction, frequency]
measured = problem["measured_spectra_db"]  # [1, ear, measured direction, frequency]
index = problem["measured_index"]

mean = spectra.mean(axis=0)
spectra -= mean
x = spectra[:, :, index].reshape(len(spectra), -1)
gram = x @ x.T
gram += PENALTY * gram.diagonal().mean() * np.eye(len(x))
weights = np.linalg.solve(gram, x @ (measured[0] - mean[:, index]).ravel())
np.savez(sys.argv[2], spectra_db=[mean + np.tensordot(weights, spectra, 1)])
