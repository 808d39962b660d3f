/* HDF5 lies under both netCDF and matio, and only one thread at a time may be in any of them. */
#pragma once

void hdf5_lock(void);
void hdf5_unlock(void);
