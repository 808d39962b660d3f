"""The peer of earmap embed. usage: sklearn_isomap.py POINTS.csv K DIMS OUT.npy; prints the seconds of the fit alone."""
import sys
import time

import numpy as np
from sklearn.manifold import Isomap

points = np.loadtxt(sys.argv[1], delimiter=",")
start = time.perf_counter()
coordinates = Isomap(n_neighbors=int(sys.argv[2]), n_components=int(sys.argv[3]), n_jobs=-1).fit_transform(points)
print(time.perf_counter() - start)
np.save(sys.argv[4], coordinates)
