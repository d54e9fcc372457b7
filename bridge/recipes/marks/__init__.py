"""Marking what in a step belongs to its period or to an input's name, so that a run can write another's."""
