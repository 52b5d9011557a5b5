"""All compiled code, a file a step. `layout` describes the arrays, and `jit` has the decorators.

Fitting: binning, drawing, then growing (counting, splitter, choosing, partitioning), numbering and sizing.
Predicting: routing, tallying and shapley.
Kernels are serial and release the GIL; callers thread across trees or blocks of rows. They do not check bounds.
"""
