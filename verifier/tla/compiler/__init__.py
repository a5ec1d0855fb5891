"""Compiles a specification to guarded commands by evaluating it over symbolic values.

Known values stay concrete and uncertain ones are merged by shape, as in Rosette (Torlak and Bodik, 2014);
a set is its possible members, each with a condition, as in Kodkod (Torlak and Jackson, 2007).
"""
