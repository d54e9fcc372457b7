export const header = {
  toggleSidebar: { en: "Show or hide chats", zh: "显示或隐藏对话列表" },
  changeWorkspace: { en: "Change the workspace", zh: "更换工作文件夹" },
  changeModel: { en: "Change the model", zh: "更换模型" },
  noModel: { en: "No model chosen", zh: "未选择模型" },
  clearContext: { en: "Clear the context", zh: "清除上下文" },
  contextCleared: {
    en: "Context cleared. The model sees nothing above this line.",
    zh: "已清除上下文，模型看不到此线以上的内容。",
  },
};
