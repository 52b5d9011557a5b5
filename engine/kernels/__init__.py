"""All compiled code, a file a step. `layout` describes the arrays, and `jit` the ways to compile.

Fitting: binning, drawing, then growing (counting, scoring, choosing, partitioning), numbering and sizing.
Answering: routing, tallying and shapley.
Kernels are serial and release the GIL; callers thread across trees or blocks of rows. They do not check bounds.
"""
