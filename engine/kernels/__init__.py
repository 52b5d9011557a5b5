"""All compiled code: count, score, partition, route.

Kernels are serial and release the GIL; callers thread across trees or blocks of rows. They do not check bounds.
"""
