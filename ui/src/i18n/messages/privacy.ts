import type { Text } from "@/bridge/protocol";

export const privacy = {
  title: { en: "Private mode", zh: "隐私模式" },
  isOn: { en: "Private", zh: "隐私模式" },
  isOff: { en: "Private mode is off", zh: "隐私模式未开启" },
  masking: { en: "Masking", zh: "脱敏" },
  switch: { en: "Replace personal data with tokens before it is sent", zh: "发送前用代号替换个人信息" },
  offline: {
    en: "The offline model sends nothing from this PC, so nothing is masked for it.",
    zh: "离线模型不会把任何内容发出本机，因此无需脱敏。",
  },
  later: { en: "A change applies from your next message.", zh: "更改从下一条消息起生效。" },
  marked: { en: "Also mask", zh: "其他脱敏列" },
  markedExample: { en: "salary, bonus, address", zh: "工资，奖金，住址" },
  markedHint: {
    en: "Columns whose heading holds one of these words. Put commas between them.",
    zh: "列名中含有这些词的列也会脱敏。多个词用逗号分隔。",
  },
  columns: { en: "Columns", zh: "表格的列" },
  looking: { en: "Looking through the folder's tables…", zh: "正在查看文件夹中的表格…" },
  columnsHint: {
    en: "A switch holds in every table, and masking also takes in longer headings with the same words. A sent column may still show tokens, where a cell looks personal.",
    zh: "开关对所有表格生效；设为脱敏时，列名中含有这些字的列也会脱敏。发送的列中，像个人信息的单元格仍会换成代号。",
  },
  noColumns: {
    en: "There is no table here yet. Columns can also be named in the settings.",
    zh: "这里还没有表格。也可以在设置中填写列名。",
  },
  notAllTables: {
    en: "The folder has more tables than are listed. The same rules hold for them.",
    zh: "文件夹中还有未列出的表格，规则同样适用。",
  },
  alike: (others: number) => ({
    en: others ? `and ${others} more like it` : "",
    zh: others ? `及另外 ${others} 张同样的表` : "",
  }),
  isSent: { en: "Sent", zh: "发送" },
  isMasked: { en: "Masked", zh: "脱敏" },
  reasons: {
    marked: { en: "Your choice", zh: "你的选择" },
    chosen: { en: "Your choice", zh: "你的选择" },
    personal: { en: "Identifies people", zh: "可识别个人" },
    sensitive: { en: "Pay or other private details", zh: "工资等敏感信息" },
    derived: { en: "Comes from a masked column", zh: "来自脱敏的列" },
    unknown: { en: "Text that may be personal", zh: "可能涉及个人的文字" },
    figures: { en: "Numbers or dates", zh: "数字或日期" },
    category: { en: "A category", zh: "分类" },
    ordinary: { en: "Ordinary words only", zh: "只有常用词" },
  },
  maskMore: { en: "Select or type more words to mask", zh: "选中或输入其他需要脱敏的词" },
  mask: { en: "Mask", zh: "脱敏" },
  unmask: { en: "Don't mask this", zh: "取消脱敏" },
  previous: { en: "Previous file", zh: "上一个文件" },
  next: { en: "Next file", zh: "下一个文件" },
  sent: { en: "What was sent", zh: "已发送的内容" },
  noneSent: {
    en: "This chat has sent nothing in private mode. Requests made while it is off are not kept.",
    zh: "此对话没有在隐私模式下发送过请求。未开启时的请求不会记录。",
  },
  request: (number: number) => ({ en: `Request ${number}`, zh: `第 ${number} 次请求` }),
  whole: { en: "The whole request, as JSON", zh: "完整请求（JSON）" },
  roles: {
    system: { en: "Instructions", zh: "系统指令" },
    user: { en: "You", zh: "你" },
    assistant: { en: "Model", zh: "模型" },
    tool: { en: "Result", zh: "结果" },
  } as Record<string, Text>,
  limits: {
    en: "A document's text is shown to you before it is sent, and pictures are not sent. A name that you type can be missed if it is in no table here.",
    zh: "文档的文字会先给你过目再发送，图片不会发送。你输入的姓名如果不在这里的任何表格中，可能无法识别。",
  },
};
