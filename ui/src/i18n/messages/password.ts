export const password = {
  title: { en: "This file needs a password", zh: "此文件需要密码" },
  field: { en: "Password", zh: "密码" },
  show: { en: "Show the password", zh: "显示密码" },
  wrong: { en: "That password is wrong. Try again.", zh: "密码不正确，请重试。" },
  capsLock: { en: "Caps Lock is on.", zh: "大写锁定已打开。" },
  inputMethod: { en: "To use an input method, show the password.", zh: "如需输入中文，请先点眼睛图标显示密码。" },
  promise: {
    en: "The model never sees the password. It is not saved, and is forgotten when Deskhand closes.",
    zh: "模型看不到密码。密码不会保存，关闭 Deskhand 后即清除。",
  },
  open: { en: "Open", zh: "打开" },
  skip: { en: "Skip", zh: "跳过" },
  stop: { en: "Stop", zh: "停止" },
};
