"""Models as pictures, rules, SQL and files."""
