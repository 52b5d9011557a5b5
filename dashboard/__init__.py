"""Everything that a person sees: the Streamlit app and the command line."""
