"""What a model is told, on request, about the Markdown of a Word document."""

WORD_HELP = """write_document with a .docx or .pdf path. style is business, gb9704, or a .docx or .dotx to follow.
Of that file's words only its headers, footers and red issuer's mark are taken. Type the new document number.
# is the title, and ## to ##### the headings. Chinese running text is indented for you, so type no spaces.
Recognised on lines of their own: an addressee (各部门： or Dear …,), 附件：1.… with its further items, a closing
name with the date under it, 附件1 with its title (on a new page), 抄送：…, and 某某办公室 2025年3月1日印发.
Above the title, 某某局文件 is the red issuer's mark and 某发〔2025〕3号 the document number. In gb9704, type the
headings' numbers 一、（一）1.（1） or none at all; （一）标题。正文… runs a heading into its paragraph.
<center>…</center>, <right>…</right>, <noindent>…</noindent> and <signature>…</signature> go around one or more lines.
A line [TOC] is a table of contents, and \\newpage a page break. Settings go at the very top, each optional:
---
header: text
footer: text, in which {page} and {pages} are numbers
page_numbers: false
indent: true or false
letterhead: false
---
With sql, per_page puts several records on a page, with lines to cut along: 3 above one another, 10 as 2 by 5.
A record of a few short lines (a desk card, a badge) is centred and as large as fits, its # or bold line the largest."""
