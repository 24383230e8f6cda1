"""Every read and write of the gradebook.

This goes to the tables directly where the class's size matters. Loading one of nbgrader's objects
also totals its scores, by queries that slow down as the class grows.
"""
