import { worded } from "@/i18n";

export const words = worded({
  en: {
    passphrase: "Passphrase",
    newPassphrase: "8 characters or more",
    whereKeysGo: {
      none: "Kept until Deskhand closes. To keep keys for next time, set a passphrase.",
      locked: "Your keys are locked. One that you type now is kept until Deskhand closes.",
      open: "Kept in Deskhand's folder, under your passphrase.",
    },
    set: "Set",
    unlock: "Unlock",
    isLocked: "Enter your passphrase to use your saved keys.",
    forgotten: "Forgotten it?",
    startOver: "Start over",
    startOverTitle: "Start over without your saved keys?",
    startOverHint: "You will have to enter each key again. Chats and settings stay as they are.",
  },
  zh: {
    passphrase: "口令",
    newPassphrase: "自己设定，至少 8 个字符",
    whereKeysGo: {
      none: "密钥仅保留到 Deskhand 关闭。设置口令后会加密保存，下次无需重填。",
      locked: "密钥已锁定。解锁之前，新输入的密钥仅保留到 Deskhand 关闭。",
      open: "保存在 Deskhand 的文件夹中，受你的口令保护。",
    },
    set: "设定",
    unlock: "解锁",
    isLocked: "输入口令，即可使用已保存的密钥。",
    forgotten: "忘记口令？",
    startOver: "重新开始",
    startOverTitle: "放弃已保存的密钥，重新开始？",
    startOverHint: "你需要重新输入各个密钥。对话和设置保持不变。",
  },
});
