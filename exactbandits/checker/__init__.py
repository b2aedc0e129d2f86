"""Check certificates without trusting a solver. Standard library only: the folder runs alone when copied.

Read it in this order: verdict, rejection, reading, algebra, then the rules in programs, policies, credal and bandits.
"""
