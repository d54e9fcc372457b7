"""A mail as passages: its headers, its attachments by name, and then its body."""

from collections.abc import Iterator

from bridge.job import Job
from bridge.language import Text, size, some
from bridge.mail.message import Body, Mail, shown_time
from bridge.mail.reading import read_mail, what_is_absent
from bridge.old_formats.bodies import html_passages, rtf_passages
from bridge.passages.document import Document, Location, Passage
from bridge.passages.text import one_line
from bridge.workspace.attachments import attached_files, files_of
from bridge.workspace.folder import Place


def read_mail_text(file: Place, job: Job) -> Document:
    mail = read_mail(file.path, str(file))
    passages = [Passage(one_line(text), Location(line=line)) for line, text in enumerate(header_lines(mail), 1)]
    tables = 0
    for body in mail.bodies:
        earlier = tables
        for text, at, level in _passages(body, str(file), job):
            location = Location(line=len(passages) + 1, table=at.table and earlier + at.table, row=at.row)
            passages.append(Passage(text, location, level))
            tables = max(tables, location.table)
    return Document(passages, [*what_is_absent(mail), *_how_to_open(file, mail)])


def header_lines(mail: Mail) -> Iterator[str]:
    headers = {name: text for name, text in mail.headers.items() if name != "Subject"}
    headers |= {"Date": shown_time(mail.date) if mail.date else "", "Subject": mail.subject} | mail.meeting
    yield from (f"{name}: {text}" for name, text in headers.items() if text)
    yield from (f"Attachment: {name} ({size(len(each.content))})" for name, each in attached_files(mail).items())


def _passages(body: Body, name: str, job: Job) -> list[Passage]:
    if body.kind == "html":
        return html_passages(body.text, name, job)
    if body.kind == "rtf":
        return rtf_passages(body.text.encode("latin-1"), name, job)
    return [Passage(text, Location()) for line in body.text.splitlines() if (text := one_line(line))]


def _how_to_open(file: Place, mail: Mail) -> Iterator[Text]:
    if attached := list(attached_files(mail)):
        first = f"{file}/{attached[0]}"
        en = f"Any tool reads an attachment by a path such as {first}. To save all, organize_files can copy {file}/*."
        yield Text(en, f"附件可以按 {first} 这样的路径读取或另存。")
    if pictures := [name for name in files_of(mail) if name not in attached]:
        names = some(f"{file}/{name}" for name in pictures)
        en = f"Not read: what is pictured in the body, often only a logo. read_file opens each: {names.en}."
        yield Text(en, f"未读取正文中的图片（多为签名标志）：{names.zh}。")
