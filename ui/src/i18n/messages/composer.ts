export const composer = {
  message: { en: "Message", zh: "消息" },
  placeholder: { en: "Ask in plain words. Type @ to pick a file.", zh: "直接说要做什么，输入 @ 可选择文件。" },
  send: { en: "Send", zh: "发送" },
  stop: { en: "Stop", zh: "停止" },
  attach: { en: "Attach files", zh: "添加附件" },
  remove: (name: string) => ({ en: `Remove ${name}`, zh: `移除 ${name}` }),
  noFiles: { en: "No file has that name.", zh: "没有这个名称的文件。" },
  dropHere: { en: "Drop files to attach them", zh: "松开即可添加为附件" },
  copyInTitle: { en: "Copy into the workspace?", zh: "复制到工作文件夹？" },
  copyInHint: (folder: string) => ({
    en: `Deskhand works only inside ${folder}. The originals stay where they are.`,
    zh: `Deskhand 只处理“${folder}”中的文件。原文件会留在原处。`,
  }),
  copyIn: { en: "Copy in", zh: "复制进来" },
};
