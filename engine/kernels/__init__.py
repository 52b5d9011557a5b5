"""All compiled code: count, score, partition, route.

Kernels are serial and release the GIL; callers thread across trees or blocks of rows. They do not check bounds.
Kernels that call each other share a file, because numba's cache notices changes only to a function's own file.
For the same reason, delete the `__pycache__` folder here after changing `layout.py`.
"""
