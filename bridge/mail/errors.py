"""Why a mail could not be read."""

from bridge.errors import Invalid, Refused


class DamagedMail(Invalid):
    en = "{name} is damaged, incomplete or not a mail. Save it from the mail program again."
    zh = "{name} 已损坏、不完整或不是邮件。请从邮件程序中重新保存。"


class MailTooLarge(Refused):
    en = "{name} is over the limit of {limit} for one mail. Save what you need of it from the mail program."
    zh = "{name} 超过了单封邮件 {limit} 的上限。请在邮件程序中另存需要的部分。"
