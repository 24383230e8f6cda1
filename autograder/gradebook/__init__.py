"""Holds every read and write of the gradebook.

It goes to the tables directly where the class's size matters. Loading one of nbgrader's objects
also totals its scores, by queries that slow down as the class grows.
"""
