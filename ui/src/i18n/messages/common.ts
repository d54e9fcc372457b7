export const common = {
  cancel: { en: "Cancel", zh: "取消" },
  close: { en: "Close", zh: "关闭" },
  save: { en: "Save", zh: "保存" },
  copy: { en: "Copy", zh: "复制" },
  copied: { en: "Copied", zh: "已复制" },
  browse: { en: "Browse…", zh: "浏览…" },
  change: { en: "Change…", zh: "更改…" },
};
