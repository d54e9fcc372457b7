"""Word, Excel and PowerPoint files as PDF.

office2pdf lays the pages out. It is given a print copy, in which all that it is known to get wrong is spelled out and
nothing hidden is left, and its PDF is then searched for that copy's words and figures.
"""
