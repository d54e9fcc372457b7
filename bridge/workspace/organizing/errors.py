from bridge.errors import Invalid, NotFound, Refused


class NothingMatches(NotFound):
    en = (
        "Nothing matches {pattern}. A glob takes the files of one folder; **/ looks in its subfolders too, "
        "and a final / takes folders instead. List the folder to see what is there."
    )
    zh = (
        "没有与 {pattern} 匹配的内容。通配符只匹配一个文件夹中的文件；加 **/ 可包含子文件夹，"
        "以 / 结尾则匹配文件夹。请列出文件夹查看其中的内容。"
    )


class NoDestination(Invalid):
    en = "To {action} {source}, give a destination."
    zh = "对 {source} 执行 {action} 需要指定目标位置。"


class OptionMisplaced(Invalid):
    en = "{action} takes no {option}. Leave it out, or choose another action."
    zh = "{action} 不接受 {option}。请去掉它，或改用其他操作。"


class UnknownPlaceholder(Invalid):
    en = "A destination can't hold {placeholder}. Use {known}."
    zh = "目标位置中不能使用 {placeholder}。可用的有 {known}。"


class Collisions(Invalid):
    en = (
        "Nothing was changed, because names would collide ({total:,} in all): {examples}. Choose another destination "
        "(a final / means into a folder), move what is in the way in an earlier step, "
        "or set keep_both to number the names."
    )
    zh = (
        "有 {total:,} 处重名，因此未作任何改动：{examples}。请另选目标位置（以 / 结尾表示放入文件夹），"
        "或在前面的步骤中移走同名项，或设置 keep_both 自动编号。"
    )


class CollisionInArchive(Invalid):
    en = "{first} and {second} would both be {name} in {path}. Zip their folders, or set keep_both to number the names."
    zh = "{first} 与 {second} 在 {path} 中都叫 {name}。请改为压缩它们所在的文件夹，或设置 keep_both 自动编号。"


class FolderIntoItself(Invalid):
    en = "The folder {path} can't go into or onto itself. Choose another destination, or take its files with a glob."
    zh = "不能把文件夹 {path} 放入它自身。请另选目标位置，或用通配符选取其中的文件。"


class NotAZip(Invalid):
    en = "{path} is not a zip archive. Name one that is, or unpack this with another program."
    zh = "{path} 不是 zip 压缩包。请指定 zip 文件，或用其他程序解压。"


class OtherArchive(Invalid):
    en = "{path} is a {kind} archive, and only zip can be unpacked here. Use 7-Zip or WinRAR, or ask for a zip."
    zh = "{path} 是 {kind} 压缩包，这里只能解压 zip。请用 7-Zip 或 WinRAR 解压，或请对方改发 zip。"


class ArchiveLocked(Invalid):
    en = "{path} is protected by a password. Unpack it into the workspace with another program."
    zh = "{path} 设有密码。请用其他程序把它解压到工作文件夹。"


class ArchiveDamaged(Invalid):
    en = "{path} is damaged, incomplete or one part of a split archive, so nothing was changed. Get a new copy."
    zh = "{path} 已损坏、不完整或只是分卷之一，因此未作任何改动。请重新获取该文件。"


class UnusualCompression(Invalid):
    en = "{path} is compressed by a method other than Deflate, the usual one. Unpack it with another program."
    zh = "{path} 使用的不是常见的 Deflate 压缩方式。请用其他程序解压。"


class ArchiveEscapes(Refused):
    en = "{path} holds {member!r}, which would land outside its folder, so it is not unpacked. Ask for a new archive."
    zh = "{path} 中的 {member!r} 会写到目标文件夹之外，因此不予解压。请让对方重新打包。"


class ArchiveTooLarge(Refused):
    en = (
        "With {path}, this plan would unpack more than its limit of {limit}. "
        "Unpack fewer archives at a time or, if you trust this one, use another program."
    )
    zh = "算上 {path}，解压的内容将超过单次上限（{limit}）。请分批解压；如果信任该文件，也可改用其他程序。"


class NamesUnreadable(Invalid):
    en = "The names in {path} can't be read as {encoding}. Give the step an encoding, such as gbk, big5 or cp850."
    zh = "无法以 {encoding} 读取 {path} 中的文件名。请为该步骤指明 encoding，例如 gbk、big5 或 cp850。"
