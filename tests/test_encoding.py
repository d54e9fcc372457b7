import pytest

from bridge.encoding import detect_encoding

PLAIN_ROWS = "id,name\r\n" + "1,abc\r\n" * 500


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("BMI,weight\n22,70\n", "ascii"),
        ("MZ Ltd,5\n", "ascii"),
        ("BM编号,姓名\n1,张三\n", "utf-8"),
        ("ID3编号,姓名,部门\n1,张三,财务部\n", "gbk"),
        ("a,b\n1,2\n\x1a", "ascii"),
        (PLAIN_ROWS + "2,张三\r\n3,李四\r\n4,王五", "gbk"),
        (PLAIN_ROWS + "2,Müller\r\n3,Café\r\n", "cp1252"),
        (PLAIN_ROWS + "2,张三\r\n", "utf-16"),
        (PLAIN_ROWS + "2,张三\r\n", "utf-16-le"),
        (PLAIN_ROWS + "2,padded\0\0\r\n3,\x1b[31mred\x1b[0m\r\n\f", "ascii"),
        (PLAIN_ROWS + "2,pad\0ded\r\n3,张三\r\n", "utf-8"),
        ("a,b\n1,2\n\n3,4\n" * 9, "utf-16-le"),
        ("a,b\n1,2\n\n3,4\n" * 9, "utf-16-be"),
        ("", "ascii"),
    ],
    ids=lambda value: ascii(value[-12:]),
)
def test_ordinary_text_reads_back_as_it_was_written(text, encoding):
    data = text.encode(encoding)
    assert data.decode(detect_encoding(data)) == text


@pytest.mark.parametrize("start", [b"BM", b"MZ", b"\x89PNG\r\n\x1a\n"])
def test_a_real_binary_file_is_no_text(start):
    assert detect_encoding(start + bytes(range(256)) * 4) is None
