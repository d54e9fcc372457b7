"""Why a formula was left without a result. Each completes a sentence that begins with the formula's cell."""

from bridge.notes import Phrase, Quote, phrase


class GaveUp(Exception):
    """No formula gets a result."""

    def __init__(self, cause: Phrase) -> None:
        self.cause = cause


MALFORMED = phrase("is not a formula that Deskhand can read", "的公式无法解析")
OTHER_WORKBOOK = phrase("reads another workbook", "引用了其他工作簿")
WHAT_IF_TABLE = phrase("is a what-if data table", "是模拟运算表")
ARRAY_OF_RANGES = phrase(
    "gives OFFSET or INDIRECT an array, in a way that the engine gets wrong",
    "向 OFFSET 或 INDIRECT 传入了数组，计算引擎对这种写法会算错",
)
ROUNDS_AS_SHOWN = phrase(
    "is in a workbook that is set to “precision as displayed”", "所在的工作簿设置了“将精度设为所显示的精度”"
)
CIRCULAR = phrase("is part of a circular reference", "存在循环引用")
DEPENDS_ON_REGION = phrase(
    "reads dates that are stored as text, which Excel takes differently in each region",
    "读取了以文本存储的日期，其结果随电脑的区域设置而不同",
)
DATES_FROM_1904 = phrase(
    "reads a date as text, in a workbook whose dates count from 1904", "以文本读取日期，而工作簿使用 1904 日期系统"
)
NOT_REPRODUCED = phrase(
    "had a stored result that the engine did not reproduce. It may be out of date, or from a PC in another region",
    "原有的结果与计算引擎算出的不一致，可能已过时，或来自区域设置不同的电脑",
)
NEVER_SETTLES = phrase("spills differently each time that it is calculated", "每次计算的溢出范围都不同")
ENGINE_FAILED = phrase("made the engine fail", "使计算引擎出错")


def unknown_function(name: str) -> Phrase:
    return phrase(
        "uses {name}, which is not one of Excel's functions. It may be a macro or an add-in",
        "用到的 {name} 不是 Excel 的函数，可能来自宏或加载项",
        name=Quote(name, "text"),
    )


def needs_excel(function: str) -> Phrase:
    return phrase(f"uses {function}, which only Excel can answer", f"用到的 {function} 只能由 Excel 计算")


def beyond_the_engine(function: str) -> Phrase:
    return phrase(f"uses {function} in a way that the engine gets wrong", f"对 {function} 的这种用法，计算引擎会算错")


def too_slow(seconds: int) -> Phrase:
    return phrase("would take over {seconds} seconds", "的计算超过 {seconds} 秒", seconds=seconds)


def too_large(cells: int) -> Phrase:
    return phrase("would need over {cells:,} cells", "涉及的单元格超过 {cells:,} 个", cells=cells)
