"""A mail as passages: its headers, its attachments by name, and then its body."""

from collections.abc import Iterator

from bridge.job import Job
from bridge.language import Text, size, some
from bridge.mail.message import Body, Mail, shown_time
from bridge.mail.reading import read_mail, what_is_absent
from bridge.old_formats.bodies import html_passages, rtf_passages
from bridge.passages.document import Document, Location, Passage
from bridge.passages.text import one_line
from bridge.workspace.attachments import BODY_PICTURES, files_of
from bridge.workspace.folder import Place


def read_mail_text(file: Place, job: Job) -> Document:
    mail = read_mail(file.path, str(file))
    sizes = {name: len(attachment.content) for name, attachment in files_of(mail).items()}
    pictures = [name for name in sizes if name.startswith(f"{BODY_PICTURES}/")]
    attached = {name: length for name, length in sizes.items() if name not in pictures}
    lines = _headers(mail, attached)
    passages = [Passage(one_line(text), Location(line=line)) for line, text in enumerate(lines, 1)]
    tables = 0
    for body in mail.bodies:
        earlier = tables
        for text, at, level in _passages(body, str(file), job):
            location = Location(line=len(passages) + 1, table=at.table and earlier + at.table, row=at.row)
            passages.append(Passage(text, location, level))
            tables = max(tables, location.table)
    return Document(passages, [*what_is_absent(mail), *_how_to_open(file, list(attached), pictures)])


def _headers(mail: Mail, attached: dict[str, int]) -> Iterator[str]:
    headers = {name: text for name, text in mail.headers.items() if name != "Subject"}
    headers |= {"Date": shown_time(mail.date) if mail.date else "", "Subject": mail.subject} | mail.meeting
    yield from (f"{name}: {text}" for name, text in headers.items() if text)
    yield from (f"Attachment: {name} ({size(length)})" for name, length in attached.items())


def _passages(body: Body, name: str, job: Job) -> list[Passage]:
    if body.kind == "html":
        return html_passages(body.text, name, job)
    if body.kind == "rtf":
        return rtf_passages(body.text.encode("latin-1"), name, job)
    return [Passage(text, Location()) for line in body.text.splitlines() if (text := one_line(line))]


def _how_to_open(file: Place, attached: list[str], pictures: list[str]) -> Iterator[Text]:
    if attached:
        first = f"{file}/{attached[0]}"
        en = f"Any tool reads an attachment by a path such as {first}, and copy_file saves it."
        yield Text(en, f"附件可以按 {first} 这样的路径读取或另存。")
    if pictures:
        names = some(f"{file}/{name}" for name in pictures)
        en = f"Not read: what is pictured in the body, often only a logo. read_file opens each: {names.en}."
        yield Text(en, f"未读取正文中的图片（多为签名标志）：{names.zh}。")
