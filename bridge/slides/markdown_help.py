"""What a model is told, on request, about the Markdown of a deck."""

SLIDES_HELP = """write_document with a .pptx path makes a deck, on the .pptx or .potx given as template, or a default.
For slides as a PDF, give a .pdf path and such a template, or else write the .pptx and use convert_file.
# makes the title slide, and the lines under it its subtitle. A later # is a section slide. Each ## is a slide.
On a slide: paragraphs, nested and numbered lists, **bold**, links, tables, ![](photo.png). Two ### make columns,
and three to six make cards. What follows a line that starts with Notes: is the speaker's notes. [TOC] lists the slides.
A list goes beside a chart, table or picture, and a sentence above it. What is too long shrinks or continues.
Never retype figures. Give queries, such as [{"name": "regions", "sql": "SELECT …"}], and name one in a fenced block:
```chart column regions
title: Optional
```
Kinds: column, bar (horizontal), stacked column, stacked bar, line, area, combo (the last series is a line), pie,
doughnut, scatter. The first column is the labels, and each number column a series.
A block ```table regions lists the result. A block ```figures totals shows big figures: each column of one row, or rows
of label, value and remark. Or write its lines yourself: Revenue | ¥{{revenue}} | up {{growth}}.
A block that names no query takes sql. Name columns with AS in the user's language, and round in the query.
{{column}} or {{query.column}} is a value, anywhere. A table row such as | {{region}} | {{sales}} | repeats."""
