"""A notice as people type it, and what a paragraph finally looks like, worked out without Deskhand."""

import docx
import pypdfium2 as pdfium
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from lxml import etree

from tests.support.word import add_runs, add_table

TITLE = "关于做好2025年国庆节期间安全生产工作的通知"
OPENING = "国庆节将至，为切实做好节日期间的安全生产工作，防止各类事故发生，根据市政府的统一部署，现将有关事项通知如下。"
RUN_IN = "（一）加强组织领导。各单位主要负责人要亲自部署、带队检查，把责任落实到每个岗位和每名职工。"
NOTICE = f"""临江市应急管理局文件

临应急发〔2025〕18号

# {TITLE}

各区应急管理局，各有关单位：

{OPENING}

## 一、总体要求

{RUN_IN}

### （二）开展隐患排查

1. 检查消防设施和疏散通道，发现问题的要**立即整改**，不能立即整改的要制定方案。
2. 检查特种设备的运行记录。

## 二、值班安排

| 日期 | 带班领导 | 值班电话 |
|---|---|---|
| 10月1日 | 王建国 | 8866-1201 |
| 10月2日 | 李秀英 | 8866-1202 |

请于9月28日前将值班表报送我局办公室。

特此通知。

附件：
1. 安全检查项目清单
2. 国庆节值班表

临江市应急管理局
2025年9月20日

（此件公开发布）

附件1

# 安全检查项目清单

消防设施、疏散通道和特种设备。

抄送：市政府办公室，市消防救援支队。
临江市应急管理局办公室 2025年9月21日印发
"""
TYPED_NOTICE = [
    " " * 14 + TITLE,
    "",
    "各区应急管理局，各有关单位：",
    f"　　{OPENING}",
    "",
    "    一、总体要求",
    f"　　{RUN_IN}",
    "\t（二）开展隐患排查",
    "　　1.重点场所",
    "　　（1）检查消防设施和疏散通道；",
    "　　（2）检查特种设备的运行记录。",
    "二、值班安排",
    "　　请于9月28日前将值班表报送我局办公室。",
    "　　特此通知。",
    "",
    "　　附件：1.安全检查项目清单",
    "　　　　　2.国庆节值班表",
    "",
    "",
    " " * 50 + "临江市应急管理局",
    " " * 52 + "2025年9月20日",
    "",
]


def typed_notice():
    """With no styles: spaces for indents, empty lines for spacing, and fonts as they were pasted."""
    document = docx.Document()
    for at, text in enumerate(TYPED_NOTICE):
        paragraph = add_runs(document.add_paragraph(), text[:3], text[3:7], text[7:])
        for run in paragraph.runs:
            set_font(run, "微软雅黑" if at % 3 else "宋体", 12)
        if "9月28日" in text:
            paragraph.runs[1].bold = True
            add_table(document, [["日期", "带班领导"], ["10月1日", "王建国"]])
    return document


def by_hand():
    """A company's old notice, whose look is in no style."""
    document = docx.Document()
    [section] = document.sections
    section.page_width, section.page_height, section.left_margin = Mm(210), Mm(297), Mm(33)
    section.header.paragraphs[0].text = "远山科技有限公司"
    document.core_properties.author = "老秘书"
    for text, font, size in (
        ("关于旧仓库搬迁的通知", "华文中宋", 20),
        ("", "宋体", 10),
        ("各部门：", "华文仿宋", 14),
        ("　　旧仓库将于下月搬迁，请各部门提前清点物资，并把清单交给行政部。", "华文仿宋", 14),
        ("　　一、搬迁时间", "微软雅黑", 15),
        ("　　搬迁自六月一日开始，预计持续两周，其间暂停一切出入库业务。", "华文仿宋", 14),
    ):
        paragraph = document.add_paragraph()
        paragraph.paragraph_format.line_spacing = Pt(26)
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER if size == 20 else None
        set_font(paragraph.add_run(text), font, size)
    document.add_comment(paragraph.runs, "旧批注", author="老秘书")
    table = add_table(document, [["旧物资", "旧数量"], ["旧货架", "12"]])
    for cell in table.rows[0].cells:
        shading = cell._tc.makeelement(qn("w:shd"), {qn("w:val"): "clear", qn("w:fill"): "FFE699"})
        cell._tc.get_or_add_tcPr().append(shading)
    return document


def set_font(run, name, size):
    run.font.name, run.font.size = name, Pt(size)
    run._r.rPr.rFonts.set(qn("w:eastAsia"), name)


def paragraph_with(document, words):
    return next(paragraph for paragraph in document.paragraphs if words in paragraph.text)


def setting(paragraph, path):
    """Its own, or the nearest style's, such as w:ind/@w:firstLine."""
    return _first([paragraph._p, *_with_bases(paragraph.style)], f"w:pPr/{path}")


def font_of(paragraph, words=""):
    """The Chinese font and the size in points of the run that has these words."""
    run = next(run for run in paragraph.runs if run.text.strip() and words in run.text)
    defaults = paragraph.part.styles.element.xpath("w:docDefaults/w:rPrDefault")
    holders = [run._r, *_with_bases(run.style), *_with_bases(paragraph.style), *defaults]
    return _first(holders, "w:rPr/w:rFonts/@w:eastAsia"), int(_first(holders, "w:rPr/w:sz/@w:val")) / 2


def _with_bases(style):
    return [style.element, *_with_bases(style.base_style)] if style is not None else []


def _first(holders, path):
    namespaces = {"w": qn("w:p")[1:].partition("}")[0]}
    return next((found[0] for each in holders if (found := etree.XPath(path, namespaces=namespaces)(each))), None)


def pages_of(pdf):
    """The text of each, without white space."""
    with pdfium.PdfDocument(pdf) as pages:
        return ["".join(page.get_textpage().get_text_range().split()) for page in pages]
