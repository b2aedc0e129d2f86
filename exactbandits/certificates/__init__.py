"""Evidence for results, and its export to Lean and SMT-LIB."""
