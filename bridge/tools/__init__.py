"""The tools that a model calls: thin functions that turn arguments into a plan.

To add one, write a function with `@tool` in any module here, and declare its traits as `bridge.traits` shows.
"""
