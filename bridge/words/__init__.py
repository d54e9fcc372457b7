"""Lists of ordinary office words and of names. Chinese has no spaces, so only a list can tell where a word ends."""

from functools import cache
from importlib.resources import files

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石"
    "金韦贾夏傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔常汤赖萧乔康易牛洪庞倪俞翟殷葛聂鲁岳齐柳"
    "張劉陳楊黃趙吳孫馬羅鄭謝許鄧韓馮葉蘇呂盧鍾"
)
_LONGEST_CHINESE_WORD = 4


@cache
def words_of(name: str) -> frozenset[str]:
    lines = files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def chinese_word_length(text: str, at: int) -> int:
    """Of the longest listed word that starts here, or 0."""
    known, longest = words_of("chinese"), min(_LONGEST_CHINESE_WORD, len(text) - at)
    return next((length for length in range(longest, 0, -1) if text[at : at + length] in known), 0)
