"""One reader a file format. Each gives `Cells`."""
