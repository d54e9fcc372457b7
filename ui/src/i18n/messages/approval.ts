export const approval = {
  allow: { en: "Allow", zh: "允许" },
  deny: { en: "Deny", zh: "拒绝" },
  keep_both: { en: "Keep both", zh: "保留两者" },
  unconfined: { en: "Run unconfined", zh: "不隔离运行" },
  unconfinedHint: {
    en: "With all your rights and the network. What it does outside this folder can't be undone.",
    zh: "拥有你的全部权限并可联网。它在此文件夹之外所做的改动无法撤销。",
  },
  reason: { en: "Reason to deny (optional)", zh: "拒绝的理由（可不填）" },
};
