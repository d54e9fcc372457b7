export const keys = {
  passphrase: { en: "Passphrase", zh: "口令" },
  newPassphrase: { en: "8 characters or more", zh: "自己设定，至少 8 个字符" },
  whereKeysGo: {
    none: {
      en: "Kept until Deskhand closes. To keep keys for next time, set a passphrase.",
      zh: "密钥仅保留到 Deskhand 关闭。设置口令后会加密保存，下次无需重填。",
    },
    locked: {
      en: "Your keys are locked. One that you type now is kept until Deskhand closes.",
      zh: "密钥已锁定。解锁之前，新输入的密钥仅保留到 Deskhand 关闭。",
    },
    open: {
      en: "Kept in Deskhand's folder, under your passphrase.",
      zh: "保存在 Deskhand 的文件夹中，受你的口令保护。",
    },
  },
  set: { en: "Set", zh: "设定" },
  unlock: { en: "Unlock", zh: "解锁" },
  isLocked: { en: "Enter your passphrase to use your saved keys.", zh: "输入口令，即可使用已保存的密钥。" },
  forgotten: { en: "Forgotten it?", zh: "忘记口令？" },
  startOver: { en: "Start over", zh: "重新开始" },
  startOverTitle: { en: "Start over without your saved keys?", zh: "放弃已保存的密钥，重新开始？" },
  startOverHint: {
    en: "You will have to enter each key again. Chats and settings stay as they are.",
    zh: "你需要重新输入各个密钥。对话和设置保持不变。",
  },
};
