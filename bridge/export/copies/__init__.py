"""New sheets made of another sheet's rows, with its look: the parts of a split, filled templates and strips.

A copy is built up from what belongs to its own rows, rather than cut down from the whole. So it costs no more than its
size, and nothing that is not understood can travel with it.
"""
