"""One reader a file format. Each gives `Cells`."""

# How every label, help text and message names what can be read.
FORMATS = "CSV or other text, Excel, ODS, HTML, Parquet, JSON, ARFF, SPSS, Stata or SAS"
PACKINGS = "zip, gzip, bzip2 or xz"
FORMATS_HELP = f"{FORMATS}, as it is or packed with {PACKINGS}."
